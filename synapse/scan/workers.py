"""A pool of worker processes. Grammars run only there, so a crash or a hang costs one file."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING, TypeVar

from msgspec import msgpack

from synapse.facts.file import Resolution
from synapse.facts.packed import Packed, PackedPreface
from synapse.facts.signatures import Shapes
from synapse.model.errors import SynapseError
from synapse.scan.extraction import Extract, extract, skipped
from synapse.scan.loans import ReadPreface
from synapse.scan.resolution import Context, Resolve, failed, timed_out
from synapse.scan.shapes import ReadShapes
from synapse.scan.worker import Job
from synapse.system import children

if TYPE_CHECKING:
    from concurrent.futures import Executor

J = TypeVar("J", Extract, Resolve, ReadShapes, ReadPreface)
_BATCH_BYTES = 120_000
_BATCH_FILES = 24
_PACKED, _RESOLUTION = msgpack.Decoder(Packed), msgpack.Decoder(Resolution)
_PREFACE = msgpack.Decoder(PackedPreface)


class Workers:
    """Starts processes as work needs them, and keeps one for the next small job.

    Threads may share it: each run takes processes of its own. Results come in any order.
    """

    def __init__(self) -> None:
        self._idle: list[_Process] = []
        self._lock = threading.Lock()

    def warm(self, count: int) -> None:
        """Start processes now, so that they are ready when the work is."""
        with self._lock:
            self._idle += [_Process() for _ in range(count - len(self._idle))]

    def extract(
        self, work: Iterable[Extract], jobs: int | None = None, executor: "Executor | None" = None
    ) -> Generator[Packed, None, None]:
        batches = _batches(sorted(work, key=lambda job: -len(job.data)))
        if executor:
            yield from _extract_on(executor, batches)
            return
        for job, answer in self._run(batches, None, jobs):
            if isinstance(answer, bytes):
                yield _PACKED.decode(answer)
            elif answer == children.TIMED_OUT:
                limit = f"limits.parse_seconds, which is {job.limits.parse_seconds}"
                yield skipped(job, "timeout", f"parsing took over {limit}")
            else:
                yield skipped(job, "crashed", f"the parser crashed, with status {answer}")

    def resolve(
        self, context: Context, paths: Sequence[str], jobs: int | None = None
    ) -> Generator[tuple[str, Resolution], None, None]:
        """Neighbours in `paths` go to one process, which then loads what they share only once."""
        work = [Resolve(path) for path in paths]
        batches = [work[at : at + _BATCH_FILES] for at in range(0, len(work), _BATCH_FILES)]
        for job, answer in self._run(batches, context, jobs):
            if isinstance(answer, bytes):
                yield job.path, _RESOLUTION.decode(answer)
            elif answer == children.TIMED_OUT:
                yield job.path, timed_out(context.limits)
            else:
                yield job.path, failed(f"the resolver crashed, with status {answer}")

    def read_shapes(self, work: Sequence[ReadShapes]) -> list[Shapes]:
        """In the order of `work`. Of a file that brings its process down, nothing is read."""
        done = self._run([[job] for job in work], None, 1)
        return [
            msgpack.decode(answer, type=Shapes) if isinstance(answer, bytes) else Shapes()
            for _, answer in done
        ]

    def read_prefaces(
        self, work: list[Extract], jobs: int | None = None
    ) -> list[tuple[Extract, PackedPreface]]:
        """In path order. A file that brings its process down has an empty one."""
        batches = [list(map(ReadPreface, batch)) for batch in _batches(work)]
        read = [
            (job.file, _PREFACE.decode(answer) if isinstance(answer, bytes) else PackedPreface())
            for job, answer in self._run(batches, None, jobs)
        ]
        return sorted(read, key=lambda pair: pair[0].path)

    def trim(self, keep: int = 1) -> None:
        """Stop the idle processes but for `keep`, and those that a large job has made grow."""
        with self._lock:
            idle = self._idle
            self._idle = [process for process in idle if process.batches < 500][:keep]
            stopping = [process for process in idle if process not in self._idle]
        for process in stopping:
            process.stop()

    def close(self) -> None:
        self.trim(0)

    def _run(
        self, batches: list[list[J]], context: Context | None, jobs: int | None
    ) -> Generator[tuple[J, bytes | int], None, None]:
        """Each job with its answer, or with the exit status of the process that it brought down."""
        count, pending = min(jobs or default_jobs(), len(batches)), deque(batches)
        left = sum(map(len, batches))
        del batches  # a batch is freed as soon as it is done
        with self._lock:
            taken, self._idle = self._idle[:count], self._idle[count:]
        taken += [_Process() for _ in range(count - len(taken))]
        results: SimpleQueue[tuple[J, bytes | int] | BaseException] = SimpleQueue()
        # The two ends of the queue are apart in the project, and each process keeps to one.
        ends = pending.popleft, pending.pop if context else pending.popleft
        threads = [
            threading.Thread(target=_feed, args=(p, ends[n % 2], context, results.put), daemon=True)
            for n, p in enumerate(taken)
        ]
        for thread in threads:
            thread.start()
        try:
            while left:
                result = results.get()
                if isinstance(result, BaseException):
                    raise result
                left -= 1
                yield result
        finally:
            interrupted: list[_Process] = taken if left else []
            for process in interrupted:
                process.abandon()
            for thread in threads:
                thread.join()
            for process in interrupted:
                process.stop()
            with self._lock:
                self._idle += [] if interrupted else taken


def default_jobs() -> int:
    """How many worker processes to use, going by the cores that this process may run on."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


class _Process:
    """One worker, started anew whenever it has died."""

    def __init__(self) -> None:
        self.batches = 0
        self._abandoned = self._greeted = False
        self._start()

    def ask(self, jobs: Sequence[Job]) -> Iterator[bytes]:
        """The answers in order. They stop short if the process dies."""
        stdin, stdout = self._child.stdin, self._child.stdout
        assert stdin and stdout
        if not self._greeted and children.receive(stdout) is None:
            raise SynapseError("a worker process could not start; is Synapse installed whole?")
        self._greeted = True
        self.batches += 1
        with suppress(OSError):
            children.send(stdin, msgpack.encode(jobs))
        for _ in jobs:
            if (answer := children.receive(stdout)) is None:
                return
            yield answer

    def restart(self) -> int:
        """Replace a process that died. Gives its exit status."""
        status = self._child.wait()
        self.stop()
        if self._abandoned:
            raise SynapseError("the work was abandoned")
        self._start()
        return status

    def abandon(self) -> None:
        self._abandoned = True
        self._child.kill()

    def stop(self) -> None:
        children.stop(self._child)

    def _start(self) -> None:
        self._child = children.start("synapse.scan.worker")
        self._greeted = False
        self.batches = 0


def _feed(
    process: _Process,
    take: Callable[[], list[J]],
    context: Context | None,
    report: Callable[[tuple[J, bytes | int] | BaseException], None],
) -> None:
    def prepare() -> None:
        if context and not list(process.ask([context])):
            process.restart()
            if not list(process.ask([context])):
                raise FileNotFoundError(context.catalog[-1])

    try:
        prepare()
        while True:
            try:
                batch = deque(take())
            except IndexError:
                break
            suspect = None
            while batch:
                for answer in process.ask(list(batch)):
                    report((batch.popleft(), answer))
                if batch:
                    status = process.restart()
                    prepare()
                    # The death may have had another cause, so a job gets a second process.
                    if batch[0] is suspect or status == children.TIMED_OUT:
                        report((batch.popleft(), status))
                    else:
                        suspect = batch[0]
        if context:
            list(process.ask([Context(())]))
    except BaseException as error:
        report(error)


def _batches(jobs: list[Extract]) -> list[list[Extract]]:
    batches: list[list[Extract]] = []
    size = _BATCH_BYTES
    for job in jobs:
        if size >= _BATCH_BYTES:
            batches.append([])
            size = 0
        batches[-1].append(job)
        size += len(job.data) + 1000
    return batches


def _extract_on(executor: "Executor", batches: list[list[Extract]]) -> Iterator[Packed]:
    from concurrent.futures import as_completed

    futures = [executor.submit(_extract_batch, msgpack.encode(batch)) for batch in batches]
    try:
        for future in as_completed(futures):
            try:
                answers = future.result()
            except Exception as error:
                raise SynapseError(f"the executor failed: {error!r}") from error
            yield from map(_PACKED.decode, answers)
    finally:
        for future in futures:
            future.cancel()


def _extract_batch(batch: bytes) -> list[bytes]:
    return [msgpack.encode(extract(job)) for job in msgpack.decode(batch, type=list[Extract])]
