"""How fast an open `Index` answers, over a seeded sample of a project's own symbols."""

import random
import statistics
import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from functools import partial

from benchmarks.corpora import scratch_copy
from synapse import Index, Symbol
from synapse.store.search.words import terms


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", default="django")
    parser.add_argument("--samples", type=int, default=300)
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    args = parser.parse_args()
    measure = partial(_measure, time.process_time if args.cpu else time.perf_counter)
    with scratch_copy(args.corpus) as root, Index.open(root) as index:
        report = index.reindex()
        print(f"{args.corpus}: {report.symbols.total:,} symbols, {report.edges.total:,} edges")
        symbols = [row for row in index.export() if isinstance(row, Symbol)]
        callables = [s for s in symbols if s.kind in ("function", "method", "class")]
        sample = random.Random(0).sample(callables, min(args.samples, len(callables)))
        ids = [symbol.id for symbol in sample]
        print(f"{'ms':<32}{'median':>8}{'95%':>8}{'most':>8}")
        measure("first impact, with communities", index.impact, ids[:1])
        measure("callers", index.callers, ids)
        measure("impact, depth 3", lambda symbol: index.impact(symbol, 3), ids)
        measure("impact, depth 3, both ways", lambda symbol: index.impact(symbol, 3, "both"), ids)
        measure("search, a name", index.search, [symbol.name for symbol in sample])
        measure("search, three letters", index.search, [symbol.name[:3] for symbol in sample])
        phrases = [" ".join(terms(s.doc or s.qualified_name)[:4]) for s in sample]
        measure("search, four words", index.search, phrases)
        measure("show", index.show, ids)


def _measure(
    clock: Callable[[], float], title: str, ask: Callable[[str], object], questions: Sequence[str]
) -> None:
    times = []
    for question in questions:
        began = clock()
        ask(question)
        times.append((clock() - began) * 1000)
    times.sort()
    figures = statistics.median(times), times[len(times) * 95 // 100], times[-1]
    print(f"{title:<32}" + "".join(f"{figure:8.1f}" for figure in figures))


if __name__ == "__main__":
    main()
