"""How many bytes a piece of work writes, by the operating system's count."""

from collections.abc import Callable

import psutil


def written() -> float:
    """By this process so far, with those of its children that have ended, and pipes included.

    macOS does not tell, and there it is not a number.
    """
    process = psutil.Process()
    if not hasattr(process, "io_counters"):
        return float("nan")
    counters = process.io_counters()
    return float(getattr(counters, "write_chars", counters.write_bytes))


def written_by(work: Callable[..., object], *arguments: object) -> float:
    """The bytes that `work(*arguments)` writes."""
    before = written()
    work(*arguments)
    return written() - before
