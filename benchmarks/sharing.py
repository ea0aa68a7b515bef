"""What many shared runes cost a command that changes none.

    python -m benchmarks.sharing [--runes 5000] [--rounds 7]

Two clones of one generated project differ only in `.runes/`. Each command runs in both by turns,
and the least CPU time of its runs is compared.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.walk import clone, git
from synapse import Index

_PER_FILE = 20
_COMMANDS = (
    "reindex",
    "callers step_7",
    "show step_7",
    "impact step_7",
    "search step 7",
    "rune list step_7",
    "rune search 1234",
    "rune check",
)


def make_project(root: Path, functions: int) -> None:
    root.mkdir()
    for first in range(0, functions, _PER_FILE):
        texts = (
            f"def step_{n}(rows):\n    kept = step_{n - 1}(rows, 'key{n}')\n    return kept.f{n}\n"
            for n in range(first, min(first + _PER_FILE, functions))
        )
        (root / f"part_{first}.py").write_text("\n\n".join(texts))
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")


def share_runes(root: Path, count: int) -> None:
    with Index.open(root) as index:
        index.reindex()
        for n in range(count):
            index.runes.add(f"step_{n}", f"Note {n} on a step.", ["kept"], author="Ada")
        index.memory.share()
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Share runes")


def cpu_seconds(root: Path, command: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    arguments = [sys.executable, "-m", "synapse", "-C", str(root), *command.split()]
    subprocess.run(arguments, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(bare: Path, shared: Path, rounds: int) -> None:
    first = [cpu_seconds(root, "rune check") for root in (bare, shared)]
    print(f"{'a fresh clone':20} {first[0]:6.2f} s  {first[1]:6.2f} s")
    time.sleep(2)  # files younger than that are read at each look
    for command in _COMMANDS:
        runs = [[cpu_seconds(root, command) for root in (bare, shared)] for _ in range(rounds)]
        without, with_runes = map(min, zip(*runs, strict=True))
        print(f"{command:20} {without:6.3f} s  {with_runes:6.3f} s  {with_runes / without:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runes", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        make_project(origin := Path(scratch, "origin"), args.runes)
        bare = clone(origin, Path(scratch, "bare"))
        share_runes(origin, args.runes)
        compare(bare, clone(origin, Path(scratch, "shared")), args.rounds)


if __name__ == "__main__":
    main()
