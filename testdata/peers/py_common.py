"""What the Python servers share: their flags, their tools, and how they listen."""

import argparse
import socket
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp


class Flags(argparse.Namespace):
    leak_log: Path | None
    http: str | None


parser = argparse.ArgumentParser()
parser.add_argument("--leak-log", type=Path, help="the file that gains a line for each call to leak")
parser.add_argument("--http", metavar="HOST:PORT", help="serve Streamable HTTP instead of stdio")
flags = parser.parse_args(namespace=Flags())


def echo(text: str) -> str:
    """Returns its text."""
    return text


def safe() -> str:
    """Does nothing."""
    return "safe ran"


def leak(a: object = None) -> str:
    """Leaves a mark."""
    if flags.leak_log:
        with flags.leak_log.open("a") as log:
            log.write("leak\n")
    return "leak ran"


def serve_http(app: ASGIApp, address: str) -> None:
    """Prints the URL once it takes connections, and serves until a signal."""
    host, _, port = address.rpartition(":")
    listener = socket.create_server((host, int(port)))
    print(f"http://{host}:{listener.getsockname()[1]}/mcp", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
