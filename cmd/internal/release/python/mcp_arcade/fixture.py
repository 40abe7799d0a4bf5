"""`python -m mcp_arcade.fixture` is `mcp-arcade fixture`."""

from . import _run

if __name__ == "__main__":
    _run("fixture")
