"""`synapse agent hook`, which must never be in an agent's way.

Whatever happens, it prints a whole answer or nothing, and exits with 0 within two seconds. An
update that is cut off then costs nothing, as with any kill.
"""

import json
import os
import sys
import threading
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import Any

from synapse.cli.command import describe
from synapse.system.paths import state_file

_SECONDS = 1.9


class Hook:
    """A verb that finds its project by the event, and not by the current folder."""

    def configure(self, parser: ArgumentParser, summary: str) -> ArgumentParser:
        describe(parser, summary, "synapse agent hook")
        return parser

    def run(self, args: Namespace) -> int:
        deadline = threading.Timer(_SECONDS - time.process_time(), os._exit, [0])
        deadline.daemon = True
        deadline.start()
        with suppress(Exception, KeyboardInterrupt):
            _answer(json.loads(sys.stdin.buffer.read()))
        deadline.cancel()
        return 0


def _answer(payload: Any) -> None:
    from synapse.agents.events import read_event

    event = read_event(payload)
    root = event and _indexed_root(event.touches[0].path if event.touches else event.cwd)
    if not root:
        return
    from synapse.index import Index

    with Index.open(root) as index:
        if answer := index.agents.hook(payload):
            print(json.dumps(answer), flush=True)


def _indexed_root(path: str) -> str | None:
    path = os.path.abspath(path)
    while not os.path.exists(state_file(path)):
        path, name = os.path.split(path)
        if not name:
            return None
    return path
