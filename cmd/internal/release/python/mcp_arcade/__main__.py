"""`python -m mcp_arcade` is `mcp-arcade`."""

import sys

from . import _run

if __name__ == "__main__":
    _run(*sys.argv[1:])
