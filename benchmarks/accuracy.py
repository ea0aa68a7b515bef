"""Precision and recall of CALLS edges against what each language's compiler resolves.

`truth/` holds the call targets that pyright 1.1.414 gives for flask, TypeScript 5.9.3 for rxjs,
go/types 1.26 for gin, rust-analyzer 1.96 for regex, javac 17 for jshell, Roslyn for pythonnet, and
libclang 18.1.1 for libuv and libsass. The exit status is 1 below any bar.
"""

import argparse
import gzip
import json
import sys
from pathlib import Path

from benchmarks.corpora import scratch_copy
from benchmarks.scoring import Truth, judge, place
from synapse import Edge, Index, Symbol

BARS = {
    "flask": (0.99, 0.96),
    "rxjs": (0.97, 0.90),
    "gin": (0.99, 0.97),
    "regex": (0.96, 0.88),
    "jshell": (0.995, 0.995),
    "pythonnet": (0.995, 0.995),
    "libuv": (0.995, 0.985),
    "libsass": (0.97, 0.90),
}
DEFINITIONS_BAR = 0.99


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=BARS, action="append", help="default: all")
    parser.add_argument("--misses", type=int, default=0, help="errors of each kind to print")
    args = parser.parse_args()
    held = [score(name, args.misses) for name in args.corpus or BARS]
    return 0 if all(held) else 1


def score(name: str, misses: int) -> bool:
    data = (Path(__file__).parent / "truth" / f"{name}.json.gz").read_bytes()
    truth = Truth(json.loads(gzip.decompress(data)))
    with scratch_copy(name) as root, Index.open(root) as index:
        index.reindex()
        records = list(index.export())
    places = {
        s.id: place(s.file, s.name, 0 if s.kind == "module" else s.start_line)
        for s in records
        if isinstance(s, Symbol)
    }
    calls = (r for r in records if isinstance(r, Edge) and r.kind == "CALLS")
    right, wrong, missed, _ = judge(truth, [(places[e.source], places[e.target]) for e in calls])
    for label, pairs in ("wrong", wrong), ("missed", missed):
        for pair in sorted(pairs)[:misses]:
            print(label, " -> ".join(f"{file}:{line} {own}" for file, own, line in pair))
    known = {(d.same, d.name) for d in truth.defs}
    analysed = (at for at in places.values() if truth.analysed(*at))
    definitions = len({(d.same, d.name) for at in analysed if (d := truth.find(*at))}) / len(known)
    precision, recall = (len(right) / len(right | errors) for errors in (wrong, missed))
    print(f"{name}: precision {precision:.3f}, recall {recall:.3f}, definitions {definitions:.3f}")
    return precision >= BARS[name][0] and recall >= BARS[name][1] and definitions >= DEFINITIONS_BAR


if __name__ == "__main__":
    sys.exit(main())
