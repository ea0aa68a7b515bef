"""Runes through a real history: do all come home after old commits are checked out and left?

    python -m benchmarks.walk REPOSITORY [--runes 300] [--stops 12] [--back N] [--verbose]

It works in a clone. Runes go on random functions, methods and types at the newest commit, the walk
visits commits from all over the history in a random order, and then returns.

With `--back`, runes are instead shared that many commits ago, the commits since are replayed on top
as by colleagues without Synapse, and a fresh clone of the result is held against a work tree that
saw every commit.
"""

import argparse
import random
import subprocess
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from synapse import Index, Rune, Symbol
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS


def git(folder: Path, *arguments: str) -> list[str]:
    identity = "-c", "user.name=Walk", "-c", "user.email=walk@example.com", "-c", "safe.directory=*"
    command = ["git", *identity, *arguments]
    return subprocess.run(
        command, cwd=folder, check=True, capture_output=True, text=True
    ).stdout.split()


def clone(source: Path, target: Path) -> Path:
    git(source, "clone", "-q", ".", str(target))
    return target


def is_whole(root: Path, commit: str) -> bool:
    """Whether the clone has all the files of a commit."""
    listed = git(root, "rev-list", "--objects", "--no-walk", "--missing=print", commit)
    return not any(word.startswith("?") for word in listed)


def write_runes(index: Index, count: int) -> None:
    """Each has its symbol's id for a text."""
    index.reindex()
    kinds = FUNCTION_KINDS | TYPE_KINDS
    ids = [row.id for row in index.export() if isinstance(row, Symbol) and row.kind in kinds]
    for symbol_id in random.Random(1).sample(ids, min(count, len(ids))):
        index.runes.add(symbol_id, symbol_id, author="Walk")


def places(index: Index) -> dict[str, Rune]:
    index.reindex()
    return {rune.text: rune for rune in index.runes.list()}


def walk(root: Path, runes: int, stops: int, verbose: bool) -> bool:
    commits = git(root, "rev-list", "--first-parent", "HEAD")
    (branch,) = git(root, "rev-parse", "--abbrev-ref", "HEAD")
    with Index.open(root) as index:
        write_runes(index, runes)
        shuffled = random.Random(2).sample(commits, len(commits))
        for commit in islice((each for each in shuffled if is_whole(root, each)), stops):
            git(root, "checkout", "-qf", commit)
            began, found = time.monotonic(), places(index).values()
            statuses = dict(Counter(rune.status for rune in found))
            print(f"{commits.index(commit):5} back: {statuses}, {time.monotonic() - began:.1f} s")
            for rune in found if verbose else ():
                if (
                    rune.status == "current"
                    and rune.symbol.split(":")[1] != rune.text.split(":")[1]
                ):
                    print(f"      {rune.text} is current on {rune.symbol}")
        git(root, "checkout", "-qf", branch)
        found = places(index).values()
    astray = [rune for rune in found if (rune.symbol, rune.status) != (rune.text, "current")]
    for rune in astray:
        print(f"{rune.text} is {rune.status} on {rune.symbol}")
    print(f"{len(found) - len(astray)} of {len(found)} runes are home")
    return not astray


def replay(root: Path, runes: int, back: int, verbose: bool) -> None:
    first, *later = git(root, "rev-list", "--first-parent", f"-{back + 1}", "HEAD")[::-1]
    git(root, "checkout", "-qB", "replayed", first)
    with Index.open(root) as index:
        write_runes(index, runes)
        index.memory.share()
        git(root, "add", "-f", ".runes")
        git(root, "commit", "-qm", "Share runes")
        for commit in later:
            git(root, "restore", "--staged", "--worktree", f"--source={commit}", ":!.runes")
            git(root, "commit", "-q", "--allow-empty", "-m", commit)
            index.reindex()
        followed = places(index)
    with Index.open(clone(root, root.with_name("fresh"))) as index:
        began, fresh = time.monotonic(), places(index)
    agreeing = 0
    for text, rune in followed.items():
        other = fresh[text]
        if (rune.line and rune.symbol) == (other.line and other.symbol):
            agreeing += 1
        elif verbose:
            print(f"{text}\n  {rune.status} {rune.symbol}\n  fresh: {other.status} {other.symbol}")
    moved = sum(rune.line is not None and rune.symbol != text for text, rune in followed.items())
    print(f"{moved} runes moved; {dict(Counter(rune.status for rune in fresh.values()))}")
    print(
        f"a fresh clone agrees on {agreeing} of {len(followed)}, {time.monotonic() - began:.1f} s"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--runes", type=int, default=300)
    parser.add_argument("--stops", type=int, default=12)
    parser.add_argument("--back", type=int, default=0)
    parser.add_argument("--verbose", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = clone(args.repository, Path(scratch, "walked"))
        if args.back:
            replay(root, args.runes, args.back, args.verbose)
            return 0
        return 0 if walk(root, args.runes, args.stops, args.verbose) else 1


if __name__ == "__main__":
    raise SystemExit(main())
