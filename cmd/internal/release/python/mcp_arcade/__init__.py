"""Keeps `python -m mcp_arcade` working. MCP Arcade is one binary, and has no Python API."""

import os
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import NoReturn


def _binary() -> Path:
    name = "mcp-arcade.exe" if sys.platform == "win32" else "mcp-arcade"
    recorded = [Path(str(file.locate())) for file in metadata.files("mcp-arcade") or [] if file.name == name]
    # `pip install --target` moves the scripts after it has recorded them.
    for path in [Path(__file__).parent.parent / "bin" / name, *recorded]:
        if path.is_file():
            return path.resolve()
    sys.exit(f"mcp-arcade: the package has lost its program, {name}; install mcp-arcade again")


def _run(*args: str) -> NoReturn:
    argv = [str(_binary()), *args]
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches the child by itself.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(argv))
    os.execv(argv[0], argv)
