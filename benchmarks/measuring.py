"""Timing commands and calls, and what the machine is."""

import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

SYNAPSE = str(Path(sys.executable).with_name("synapse"))


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def run(command: Sequence[str], root: Path, env: Mapping[str, str] | None = None) -> float:
    """The wall time of a whole command."""
    return seconds(
        lambda: subprocess.run(
            command, cwd=root, env=env, check=True, input=b"", capture_output=True
        )
    )


def run_watched(command: Sequence[str], root: Path) -> tuple[float, int]:
    """The wall time, and the peak of the resident bytes of all its processes together."""
    began, peak = time.perf_counter(), 0
    with psutil.Popen(
        command, cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as top:
        while top.poll() is None:
            with suppress(psutil.Error):
                family = [top, *top.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.1)
    if top.returncode:
        raise subprocess.CalledProcessError(top.returncode, command)
    return time.perf_counter() - began, peak


def median_ms(times: Iterable[float]) -> float:
    return statistics.median(times) * 1000


def hardware() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
