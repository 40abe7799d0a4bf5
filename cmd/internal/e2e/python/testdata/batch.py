"""Runs the installed mcp-arcade once for each argument, a JSON list of words, and prints the exit statuses.

The tool takes longer to import than to play a bout, so one process serves them all.
"""

import json
import sys
from contextlib import redirect_stdout
from importlib.metadata import entry_points


def status_of(words: list[str]) -> object:
    sys.argv = ["mcp-arcade", *words]
    try:
        with redirect_stdout(sys.stderr):
            return entry_points(group="console_scripts")["mcp-arcade"].load()() or 0
    except SystemExit as end:
        return end.code or 0


print(json.dumps([status_of(json.loads(words)) for words in sys.argv[1:]]))
