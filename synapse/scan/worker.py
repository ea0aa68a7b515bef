"""The inside of a worker process: it answers batches of jobs until its parent goes."""

import faulthandler
import gc
import os
import signal
import sqlite3
import sys

from msgspec import msgpack

from synapse.model.children import receive, send
from synapse.scan.extraction import Extract, extract
from synapse.scan.resolution import Context, Resolve, Resolver

Job = Extract | Context | Resolve
TIMED_OUT = 1  # the exit status of the watchdog
NO_CATALOG = 3

_COLLECT_AFTER = 200_000  # allocations; the default spends a third of the time collecting


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    gc.set_threshold(_COLLECT_AFTER, 20, 100)
    sys.setrecursionlimit(10_000)
    requests, answers = sys.stdin.buffer, open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)  # what a grammar prints must not pass for an answer
    decoder = msgpack.Decoder(list[Job])
    resolver: Resolver | None = None
    send(answers, b"")
    while (batch := receive(requests)) is not None:
        for job in decoder.decode(batch):
            if isinstance(job, Extract):
                # A watchdog outside the interpreter, since a hung grammar never lets Python run.
                faulthandler.dump_traceback_later(job.limits.parse_seconds, exit=True)
                answer = msgpack.encode(extract(job))
                faulthandler.cancel_dump_traceback_later()
            elif isinstance(job, Resolve):
                assert resolver
                answer = msgpack.encode(resolver.resolve(job.path))
            else:
                if resolver:
                    resolver.close()
                try:
                    resolver, answer = Resolver(job) if job.catalog else None, b""
                except sqlite3.Error:
                    os._exit(NO_CATALOG)
            send(answers, answer)
    os._exit(0)
