"""Commands that go on running: the watcher and the two servers."""

import os
import signal
import sys
import threading
import time
from argparse import Namespace
from contextlib import suppress

from synapse.cli.command import argument, command
from synapse.cli.output import print_json, say, warn
from synapse.index import Index
from synapse.model.phrases import count
from synapse.model.records import Report
from synapse.system.terminal import is_closed_pipe

POLL = argument("--poll", action="store_true", help="look for changes, where no events arrive")


@command(
    POLL,
    argument("--json", action="store_true", help="print one JSON object for each update"),
    example="synapse watch",
    creates=True,
)
def watch(index: Index, args: Namespace) -> None:
    """Print a line for each update, until interrupted or until nobody reads them."""
    first, pipe_closed = True, threading.Event()

    def tell(report: Report) -> None:
        nonlocal first
        if not first and report.mode == "unchanged":
            return
        try:
            if args.json:
                print_json(report)
            elif first:
                totals = count(report.symbols.total, "symbol"), count(report.files.total, "file")
                say(f"Watching {index.root}: {' in '.join(totals)}. Ctrl-C stops.")
            else:
                say(f"{time.strftime('%H:%M:%S')}  {_summary(report)}")
            sys.stdout.flush()
        except OSError as error:
            if not is_closed_pipe(error):
                raise
            pipe_closed.set()
        first = False

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        index.watch(tell, poll=args.poll)
        while not pipe_closed.wait(1):  # on Windows, Ctrl-C does not end a wait
            pass


@command(
    POLL,
    argument("--stdio", action="store_true", help="accepted for clients that always pass it"),
    example="synapse lsp",
    creates=True,
)
def lsp(index: Index, args: Namespace) -> int:
    """Serve an editor on standard input and output."""
    from synapse.lsp import serve

    return serve(os.fspath(index.root), poll=args.poll)


@command(
    argument("--read-only", action="store_true", help="offer no tool that writes, and log nothing"),
    POLL,
    example="synapse -C ~/code/shop mcp",
    creates=True,
)
def mcp(index: Index, args: Namespace) -> None:
    """Serve an agent on standard input and output."""
    from synapse.mcp import serve

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the SDK would wait for another line of input
    serve(os.fspath(index.root), warn, read_only=args.read_only, poll=args.poll)


def _summary(report: Report) -> str:
    symbols = report.symbols
    counts = {
        "added": symbols.added,
        "removed": symbols.removed,
        "changed": symbols.changed,
        "shifted": symbols.shifted,
    }
    told = ", ".join(f"{number:,} {verb}" for verb, number in counts.items() if number)
    return f"{report.reason}; symbols: {told or 'none differ'} ({report.seconds:.2f} s)"
