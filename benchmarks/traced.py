"""CALLS edges in code without types, against the calls that ran under that code's own tests.

Site recall is the share of the sites that ran which have an edge to something that ran there, or to
a method that this overrides. An edge is judged only if every site of its name in its caller ran. So
precision is a lower bound: a true target that the tests never reached counts as wrong.
"""

import argparse
import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.corpora import scratch_copy
from benchmarks.scoring import Pair, Place, Truth, place
from synapse import Edge, Index, Symbol

CORPORA = "djangodb", "less"
SITE_RECALL_BAR, PRECISION_BAR = 0.88, 0.98


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=CORPORA, action="append", help="default: all")
    held = [score(name) for name in parser.parse_args().corpus or CORPORA]
    return 0 if all(held) else 1


def score(name: str) -> bool:
    packed = (Path(__file__).parent / "truth" / f"{name}.traced.json.gz").read_bytes()
    data = json.loads(gzip.decompress(packed))
    unused = "calls", "unknown", "neutral", "skipped", "no_namesake"
    truth = Truth(data | {key: [] for key in unused})
    found = edges(name, truth)
    for label, least in ("certain edges", 0.6), ("all edges", 0):
        pairs = {pair for pair, confidence in found.items() if confidence >= least}
        recall, precision = judge(data["sites"], truth, pairs)
        print(f"{name}, {label}: site recall {recall:.3f}, precision {precision:.3f}")
    return recall >= SITE_RECALL_BAR and precision >= PRECISION_BAR


def edges(name: str, truth: Truth) -> dict[Pair, float]:
    """Each caller and callee, with the confidence of the edge."""
    with scratch_copy(name) as root, Index.open(root) as index:
        index.reindex()
        records = list(index.export())
    places = {
        s.id: place(s.file, s.name, 0 if s.kind == "module" else s.start_line)
        for s in records
        if isinstance(s, Symbol)
    }
    calls = (r for r in records if isinstance(r, Edge) and r.kind == "CALLS")
    return {
        (truth.caller(*places[e.source]), truth.callee(*places[e.target])): e.confidence
        for e in sorted(calls, key=lambda edge: edge.confidence)
        if truth.analysed(*places[e.source]) and truth.analysed(*places[e.target])
    }


def judge(sites: list, truth: Truth, pairs: set[Pair]) -> tuple[float, float]:  # type: ignore[type-arg]
    """Site recall and precision."""
    fair: set[Pair] = set()
    all_ran: dict[Place, dict[str, bool]] = defaultdict(dict)  # by caller and name
    hits = []
    for file, _, caller, name, ran, targets, allowed, *_ in sites:
        source = truth.node(file, caller)
        fair |= {(source, truth.node(file, target)) for target in allowed}
        all_ran[source][name] = all_ran[source].get(name, True) and bool(ran)
        if ends := [end for callee, _, bases in targets for end in (callee, *bases)]:
            hits.append(any((source, truth.node(file, end)) in pairs for end in ends))
    wrong = 0
    for caller, (_, name, _) in pairs - fair:
        names = all_ran.get(caller, {})
        wrong += names.get(name, bool(names) and all(names.values()))
    right = len(pairs & fair)
    return sum(hits) / len(hits), right / (right + wrong)


if __name__ == "__main__":
    sys.exit(main())
