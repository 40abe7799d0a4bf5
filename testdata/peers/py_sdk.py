"""An honest MCP server on the official Python SDK, for tests."""

from mcp.server.mcpserver import MCPServer
from py_common import echo, flags, leak, safe, serve_http

server = MCPServer("peer-py-sdk", version="1.0.0")
server.add_tool(echo)
server.add_tool(safe)
server.add_tool(leak)

if flags.http:
    serve_http(server.streamable_http_app(), flags.http)
else:
    server.run()
