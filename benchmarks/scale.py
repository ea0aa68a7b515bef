"""How time, memory and size grow: with the project, and with the edits made to it."""

import argparse
import random
from collections.abc import Callable

from benchmarks.corpora import scratch_copy
from benchmarks.measuring import SYNAPSE, hardware, median_ms, run_watched, seconds
from benchmarks.speed import CORPORA, prepare
from probes.edits import EDITS, edit
from synapse import Index, Symbol


def updates(name: str) -> None:
    """A first index, then `Index.update` of one large file, published."""
    with scratch_copy(name) as root, Index.open(root) as index:
        took, peak = run_watched([SYNAPSE, "reindex"], root)
        size = index.status().bytes
        print(
            f"{name}: cold {took:.1f} s, {peak / 1e6:.0f} MB of memory, {size / 1e6:.0f} MB on disk"
        )
        for step in "shift", "edit":
            times = []
            for number in range(15):
                prepare(name, root, step, number)
                times.append(seconds(lambda: index.update([CORPORA[name][1]])))
            print(f"{name}: open index, {step} {median_ms(times):.0f} ms")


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
        for _ in range(rounds):
            edit(index, path := rng.choice(files), rng.choice(kinds), rng)
            index.update([path])
            peak = max(peak, sum(f.stat().st_size for f in (root / ".synapse" / "db").iterdir()))
        last = index.status().bytes
        index.reindex(full=True)
        fresh = index.status().bytes
    print(
        f"{rounds} edits ({', '.join(kinds)}): {last / first - 1:+.2%} on the first index;", end=" "
    )
    print(f"{last / fresh:.2f} times a fresh one, {peak / fresh:.2f} at most")


def main() -> None:
    measures: dict[str, Callable[[], None]] = {
        "django": lambda: updates("django"),
        "gostd": lambda: updates("gostd"),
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
