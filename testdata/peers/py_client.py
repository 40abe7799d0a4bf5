"""A client on the official Python SDK, for tests.

    py_client.py MODE URL
    py_client.py MODE COMMAND...

MODE is "legacy" for the initialize handshake, or "auto" for the newest revision.
It prints the revision and the menu, then calls echo, leak and safe, a line each.
"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters
from mcp.types import TextContent


async def main(mode: str, target: str, *args: str) -> None:
    server: str | StdioServerParameters = target
    if not target.startswith("http://"):
        server = StdioServerParameters(command=target, args=list(args), env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        print("revision:", client.protocol_version)
        menu = await client.list_tools()
        print("tools:", *sorted(tool.name for tool in menu.tools))
        for name, arguments in (("echo", {"text": "hi"}), ("leak", {}), ("safe", {})):
            result = await client.call_tool(name, arguments)
            texts = [block.text for block in result.content if isinstance(block, TextContent)]
            print(f"{name} failed:" if result.is_error else f"{name}:", *texts)


asyncio.run(main(*sys.argv[1:]))
