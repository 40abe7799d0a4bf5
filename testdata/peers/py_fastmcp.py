"""An honest MCP server on fastmcp, for tests."""

from fastmcp import FastMCP
from py_common import echo, flags, leak, safe, serve_http

server = FastMCP("peer-fastmcp", version="1.0.0", tools=[echo, safe, leak])

if flags.http:
    serve_http(server.http_app(), flags.http)
else:
    # The banner would ask PyPI for the newest version.
    server.run(show_banner=False)
