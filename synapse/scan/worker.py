"""The inside of a worker process: it answers batches of jobs until its parent goes."""

import gc
import os
import sys

from msgspec import msgpack

from synapse.model.children import answer_stream, deadline, receive, send
from synapse.scan.extraction import Extract, extract
from synapse.scan.resolution import Context, Resolve, Resolver

Job = Extract | Context | Resolve

_COLLECT_AFTER = 200_000  # allocations; the default spends a third of the time collecting


def serve() -> None:
    gc.set_threshold(_COLLECT_AFTER, 20, 100)
    sys.setrecursionlimit(10_000)
    requests, answers = sys.stdin.buffer, answer_stream()
    decoder = msgpack.Decoder(list[Job])
    resolver: Resolver | None = None
    send(answers, b"")
    while (batch := receive(requests)) is not None:
        for job in decoder.decode(batch):
            if isinstance(job, Extract):
                deadline(job.limits.parse_seconds)
                answer = msgpack.encode(extract(job))
                deadline(0)
            elif isinstance(job, Resolve):
                assert resolver
                answer = msgpack.encode(resolver.resolve(job.path))
            else:
                if resolver:
                    resolver.close()
                resolver, answer = Resolver(job) if job.catalog else None, b""
            send(answers, answer)
    os._exit(0)
