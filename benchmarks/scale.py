"""How time, memory and size grow: with the project, and with the edits made to it."""

import argparse
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.corpora import scratch_copy
from benchmarks.measuring import SYNAPSE, hardware, run, run_watched, seconds
from benchmarks.speed import CORPORA, commit
from probes.edits import EDITS, edit
from synapse import Index, Symbol


def first_index(name: str) -> None:
    """A first index, a second in a new worktree with 20 files edited, and a server's."""
    with scratch_copy(name) as root, tempfile.TemporaryDirectory() as other:
        commit(root)
        took, peak = run_watched([SYNAPSE, "reindex"], root)
        size = _size(root)
        print(f"{name}: {took:.1f} s, {peak / 1e6:.0f} MB of memory, {size / 1e6:.0f} MB on disk")
        run(["git", "worktree", "add", "-b", "other", other], root)
        for file in sorted(Path(other).rglob(CORPORA[name][0][1]))[:20]:
            file.write_bytes(b"\n" + file.read_bytes())
        second = run([SYNAPSE, "reindex"], Path(other))
        print(f"{name}: a new worktree {second:.2f} s, {second / took:.2f} of that")
    with scratch_copy(name) as root, Index.open(root) as index:
        answering = seconds(lambda: index.watch().catch_up())
        loading = seconds(index.close)
        print(f"{name}: a server answers after {answering:.1f} s; its graph {loading:.1f} s later")


def copies() -> None:
    figures = []
    for count in 1, 10:
        with scratch_copy("django", count) as root:
            figures.append(run_watched([SYNAPSE, "reindex"], root))
    (time1, peak1), (time10, peak10) = figures
    print(f"ten Djangos: {time10:.1f} s, {time10 / time1:.1f} times one's time;", end=" ")
    print(f"{peak10 / 1e6:.0f} MB, {peak10 / peak1:.1f} times its memory")


def growth(kinds: tuple[str, ...], rounds: int = 1000) -> None:
    rng = random.Random(1)
    with scratch_copy("django") as root, Index.open(root) as index:
        index.reindex()
        functions = (s for s in index.export() if isinstance(s, Symbol) and s.kind == "method")
        files = sorted({symbol.file for symbol in functions})
        first = peak = index.status().bytes
        for number in range(1, rounds + 1):
            edit(index, path := rng.choice(files), rng.choice(kinds), rng)
            index.update([path])
            if number % 10 == 0:  # the graph's file is written, as in a pause
                index.reindex()
            peak = max(peak, _size(root))
        last = index.status().bytes
        index.reindex(full=True)
        fresh = index.status().bytes
    print(
        f"{rounds} edits ({', '.join(kinds)}): {last / first - 1:+.2%} on the first index;", end=" "
    )
    print(f"{last / fresh:.2f} times a fresh one, {peak / fresh:.2f} at most")


def _size(root: Path) -> int:
    return sum(file.stat().st_size for file in (root / ".synapse" / "db").iterdir())


def main() -> None:
    measures: dict[str, Callable[[], None]] = {
        "django": lambda: first_index("django"),
        "gostd": lambda: first_index("gostd"),
        "copies": copies,
        "shifts": lambda: growth(("shift",)),
        "edits": lambda: growth(EDITS),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=measures, action="append", help="default: all")
    chosen = parser.parse_args().only or measures
    print(hardware())
    for name in chosen:
        measures[name]()


if __name__ == "__main__":
    main()
