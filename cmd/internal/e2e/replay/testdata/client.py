"""Makes one call with the official Python SDK, in the newest era that the server speaks.

client.py TOOL ARGUMENTS URL
client.py TOOL ARGUMENTS COMMAND...
"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main(tool: str, arguments: str, target: str, *args: str) -> None:
    server: str | StdioServerParameters = target
    if not target.startswith("http://"):
        server = StdioServerParameters(command=target, args=list(args), env=dict(os.environ))
    async with Client(server, mode="auto") as client:
        await client.list_tools()
        result = await client.call_tool(tool, json.loads(arguments))
        print(result.content)


asyncio.run(main(*sys.argv[1:]))
