"""Precision and recall of lineage from one release of a real package to a later one.

Each older release is indexed, replaced by the newer one and indexed again. The steps that the
index recorded are then held against `lineage_labels.json`, which docs/lineage.md describes.
"""

import argparse
import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from msgspec import Struct, json

from benchmarks.corpora import corpus, scratch_copy
from synapse import Index, Symbol
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS


class Releases(Struct):
    """A symbol that is not listed kept its id or was deleted.

    `seen` releases were looked at while the matcher was written. `unscored` symbols were split or
    merged, and have no single successor.
    """

    old: str
    new: str
    seen: bool
    became: dict[str, str]
    unscored: list[str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", help="only those whose spec holds one of these")
    parser.add_argument("--verbose", action="store_true", help="list each miss and wrong step")
    args = parser.parse_args()
    labels = Path(__file__).with_name("lineage_labels.json").read_bytes()
    totals: dict[str, Counter[str]] = {"seen": Counter(), "unseen": Counter(), "all": Counter()}
    for releases in json.decode(labels, type=list[Releases]):
        if args.packages and not any(name in releases.old for name in args.packages):
            continue
        tally: Counter[str] = Counter()
        for symbol_id, right, found in _outcomes(releases):
            moved, made = right is not None, found is not None
            tally.update(true=int(moved), made=int(made), right=int(made and found == right))
            if args.verbose and (moved or made) and found != right:
                print(f"  {symbol_id} -> {found}, not {right}")
        _report(releases.old, tally)
        totals["seen" if releases.seen else "unseen"] += tally
        totals["all"] += tally
    for name, tally in totals.items():
        _report(name, tally)


def _outcomes(releases: Releases) -> Iterator[tuple[str, str | None, str | None]]:
    """Each old symbol's id, the id that it moved to if any, and the one that lineage gave."""
    with scratch_copy(releases.old) as root, Index.open(root) as index:
        index.reindex()
        symbols = [row for row in index.export() if isinstance(row, Symbol)]
        for entry in root.iterdir():
            if entry.name != ".synapse":
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        shutil.copytree(corpus(releases.new), root, dirs_exist_ok=True)
        index.reindex()
        with closing(sqlite3.connect(root / ".synapse" / "memory.db")) as db:
            steps = dict(db.execute("SELECT old_id, new_id FROM lineage_steps"))
    for symbol in symbols:
        scored = symbol.id not in releases.unscored and "/tests/" not in symbol.file
        if scored and symbol.kind in FUNCTION_KINDS | TYPE_KINDS:
            yield symbol.id, releases.became.get(symbol.id), steps.get(symbol.id)


def _report(name: str, tally: Counter[str]) -> None:
    right, made, true = tally["right"], tally["made"], tally["true"]
    precision, recall = right / (made or 1), right / (true or 1)
    print(f"{name:<36} precision {precision:.3f} of {made:<4} recall {recall:.3f} of {true}")


if __name__ == "__main__":
    main()
