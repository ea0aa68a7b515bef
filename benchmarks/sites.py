"""Calls and definitions of a project, against a truth that is known site by site.

python -m benchmarks.sites TRUTH [--root FOLDER] [--misses N]

TRUTH is a JSON file, perhaps gzipped:

    {"corpus": "a folder or a registry spec, as in corpora.py",
     "method": "where the truth is from",
     "definitions": [[file, name, line], ...],
     "sites": [[file, line, name, [[file, name, line], ...], [[file, name, line], ...]], ...]}

A site is a call of `name`, whose name stands on that line. Its first list has what it runs in the
project, and is empty if that is outside. The second list is optional, and has what else is right:
the method that one of those overrides, or the class of a constructor. A definition's line is any
of its own. Sites that are not listed count neither for nor against.

Recall is the share of the sites with a target that have a right edge. Precision is the share of
right ones among the edges at listed sites, which are those of the site's line to a symbol that is
named as the site or as one of its targets.
"""

import argparse
import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.breadth import unmatched
from benchmarks.corpora import scratch_copy
from benchmarks.scoring import Place
from synapse import Edge, Index, Symbol

DEFINITIONS_BAR, PRECISION_BAR, RECALL_BAR = 0.98, 0.97, 0.80


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth")
    parser.add_argument("--root", help="the project's folder, in place of the truth's corpus")
    parser.add_argument("--misses", type=int, default=0, help="errors of each kind to print")
    args = parser.parse_args()
    path = Path(args.truth)
    data = path.read_bytes()
    truth = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
    symbols, callees = read_project(args.root or truth["corpus"], {s[0] for s in truth["sites"]})

    fair: dict[tuple[str, int], list[Place]] = defaultdict(list)  # by file and line
    names: dict[tuple[str, int], set[str]] = defaultdict(set)
    errors: dict[str, list[str]] = {"wrong": [], "missed": []}
    for file, line, name, targets, *also in truth["sites"]:
        ends = [*targets, *(also[0] if also else ())]
        fair[file, line] += ends
        names[file, line] |= {name, *(end[1] for end in ends)}
        if targets and not any(is_at(c, end) for c in callees[file, line] for end in ends):
            errors["missed"].append(f"{file}:{line} {name} -> {targets[0][0]}:{targets[0][2]}")
    edges = [(at, callee) for at in fair for callee in callees[at] if callee.name in names[at]]
    for (file, line), callee in edges:
        if not any(is_at(callee, end) for end in fair[file, line]):
            errors["wrong"].append(f"{file}:{line} -> {callee.id}")
    definitions = [tuple(each) for each in truth.get("definitions", ())]
    errors["undefined"] = [f"{f}:{n} {name}" for f, name, n in unmatched(definitions, symbols)]

    for label, lines in errors.items():
        for line in lines[:: max(1, len(lines) // max(1, args.misses))][: args.misses]:
            print(label, line)
    wanted = sum(1 for site in truth["sites"] if site[3])
    precision = 1 - len(errors["wrong"]) / max(len(edges), 1)
    recall = 1 - len(errors["missed"]) / max(wanted, 1)
    defined = 1 - len(errors["undefined"]) / max(len(definitions), 1)
    print(
        f"precision {precision:.3f} of {len(edges)} edges, recall {recall:.3f} of {wanted} sites, "
        f"definitions {defined:.3f} of {len(definitions)}"
    )
    holds = precision >= PRECISION_BAR and recall >= RECALL_BAR and defined >= DEFINITIONS_BAR
    return 0 if holds else 1


def read_project(
    corpus: str, files: set[str]
) -> tuple[list[Symbol], dict[tuple[str, int], list[Symbol]]]:
    """All symbols, and what is called on each line of `files`."""
    callees: dict[tuple[str, int], list[Symbol]] = defaultdict(list)
    with scratch_copy(corpus) as root, Index.open(root) as index:
        index.reindex()
        records = list(index.export())
        symbols = {record.id: record for record in records if isinstance(record, Symbol)}
        callers = {r.source for r in records if isinstance(r, Edge) and r.kind == "CALLS"}
        for caller in (symbols[each] for each in sorted(callers) if symbols[each].file in files):
            for row in index.callees(caller.id).symbols:
                for line in set(row.lines):
                    callees[caller.file, line].append(symbols[row.id])
    return list(symbols.values()), callees


def is_at(symbol: Symbol, place: Place) -> bool:
    file, name, line = place
    return (symbol.file, symbol.name) == (file, name) and (
        symbol.start_line <= line <= symbol.end_line
    )


if __name__ == "__main__":
    sys.exit(main())
