"""The inside of a worker process: it answers batches of jobs until its parent goes."""

import gc
import os
import sys
from importlib import import_module

from msgspec import msgpack

from synapse.scan.extraction import Extract, extract
from synapse.scan.loans import ReadPreface, read_preface
from synapse.scan.resolution import Context, Kept, Resolve, Resolver
from synapse.scan.shapes import ReadShapes, read_shapes
from synapse.system.children import answer_stream, deadline, receive, send

Job = Extract | Context | Resolve | ReadShapes | ReadPreface

_SOON_NEEDED = ("synapse.languages.walker", "synapse.resolve", "bs4", "zstandard")
_COLLECT_AFTER = 200_000  # allocations; the default spends a third of the time collecting


def serve() -> None:
    """Answer jobs on standard input until it closes."""
    gc.set_threshold(_COLLECT_AFTER, 20, 100)
    sys.setrecursionlimit(10_000)
    requests, answers = sys.stdin.buffer, answer_stream()
    decoder = msgpack.Decoder(list[Job])
    resolver: Resolver | None = None
    kept: Kept | None = None
    # bs4 is there to decode. Its optional CSS selectors would be half of the time to import it.
    sys.modules["soupsieve"] = None  # type: ignore[assignment]
    for module in _SOON_NEEDED:  # the parent is still looking at the files
        import_module(module)
    gc.freeze()
    send(answers, b"")
    while (batch := receive(requests)) is not None:
        for job in decoder.decode(batch):
            if isinstance(job, Extract):
                deadline(job.limits.parse_seconds)
                answer = msgpack.encode(extract(job))
                deadline(0)
            elif isinstance(job, ReadShapes):
                deadline(job.limits.parse_seconds)
                answer = msgpack.encode(read_shapes(job))
                deadline(0)
            elif isinstance(job, ReadPreface):
                deadline(job.file.limits.parse_seconds)
                answer = msgpack.encode(read_preface(job))
                deadline(0)
            elif isinstance(job, Resolve):
                assert resolver
                deadline(resolver.limits.resolve_seconds)
                answer = msgpack.encode(resolver.resolve(job.path))
                deadline(0)
            else:
                if resolver:
                    kept = resolver.close()
                resolver, answer = Resolver(job, kept) if job.catalog else None, b""
            send(answers, answer)
    os._exit(0)
