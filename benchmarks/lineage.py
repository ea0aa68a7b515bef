"""Precision and recall of lineage on real code: from release to release, and over single commits.

The older code is indexed, replaced by the newer and indexed again. The steps that the index
recorded are then held against labels, which docs/lineage.md describes.

Pairs that are named `git:OWNER/NAME@REVISION` need a clone of that GitHub repository, as the folder
`NAME` under `--clones`. Of those, the files that differ are indexed, without tests and examples.
"""

import argparse
import re
import shutil
import sqlite3
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, json

from benchmarks.corpora import corpus
from synapse import Index, Symbol
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS

_LABELLED = re.compile(r".*\.(?:py|ts|go|rs|java)")
_UNLABELLED = re.compile(r"(?:^|/)(?:tests?|_?examples?)/|_test\.go")


class Pair(Struct):
    """A symbol that is not listed kept its id or was deleted.

    `seen` pairs were looked at while the matcher was written. `unscored` symbols were split or
    merged, and have no single successor.
    """

    old: str
    new: str
    seen: bool
    became: dict[str, str]
    unscored: list[str]


class Outcome(NamedTuple):
    """An old symbol's id, the id that it moved to if any, and the one that lineage gave."""

    symbol_id: str
    right: str | None
    found: str | None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", help="only those whose spec holds one of these")
    parser.add_argument("--commits", action="store_true", help="score commits, not releases")
    parser.add_argument("--clones", type=Path, help="the folder that holds the repositories")
    parser.add_argument("--verbose", action="store_true", help="list the errors in seen pairs")
    args = parser.parse_args()
    labels = "lineage_commit_labels.json" if args.commits else "lineage_labels.json"
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pair in json.decode(Path(__file__).with_name(labels).read_bytes(), type=list[Pair]):
        if args.packages and not any(name in pair.old for name in args.packages):
            continue
        if pair.old.startswith("git:") and not args.clones:
            print(f"{pair.old:<44} needs --clones")
            continue
        tally: Counter[str] = Counter()
        for symbol_id, right, found in _outcomes(pair, args.clones):
            tally.update(true=int(right is not None), made=int(found is not None))
            if found and found == right:
                tally["right"] += 1
            if args.verbose and pair.seen and found != right:
                print(f"  {symbol_id} -> {found}, not {right}")
        _report(pair.old, tally)
        totals["seen" if pair.seen else "held out"] += tally
        totals["all"] += tally
    for name, tally in sorted(totals.items(), reverse=True):
        _report(name, tally)


def _outcomes(pair: Pair, clones: Path) -> Iterator[Outcome]:
    with tempfile.TemporaryDirectory(prefix="synapse-") as scratch:
        root = Path(scratch).resolve()
        with Index.open(root) as index:
            _fill(root, pair.old, pair.new, clones)
            index.reindex()
            symbols = [row for row in index.export() if isinstance(row, Symbol)]
            _fill(root, pair.new, pair.old, clones)
            index.reindex()
        with closing(sqlite3.connect(root / ".synapse" / "memory.db")) as db:
            steps = dict(db.execute("SELECT old_id, new_id FROM lineage_steps"))
    for symbol in symbols:
        scored = symbol.id not in pair.unscored and "/tests/" not in symbol.file
        if scored and symbol.kind in FUNCTION_KINDS | TYPE_KINDS:
            yield Outcome(symbol.id, pair.became.get(symbol.id), steps.get(symbol.id))


def _fill(root: Path, spec: str, other: str, clones: Path) -> None:
    """Make `root` hold the code of `spec`, which is paired with `other`."""
    for entry in root.iterdir():
        if entry.is_file():
            entry.unlink()
        elif entry.name != ".synapse":
            shutil.rmtree(entry)
    if not spec.startswith("git:"):
        shutil.copytree(corpus(spec), root, dirs_exist_ok=True)
        return
    repository, _, revision = spec.partition("@")
    git = ["git", "-C", str(clones / repository.rpartition("/")[2])]
    differing = ["diff-tree", "-r", "--name-only", "--diff-filter=AM", other.partition("@")[2]]
    for path in subprocess.check_output([*git, *differing, revision], text=True).splitlines():
        if _LABELLED.fullmatch(path) and not _UNLABELLED.search(path):
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(subprocess.check_output([*git, "show", f"{revision}:{path}"]))


def _report(name: str, tally: Counter[str]) -> None:
    right, made, true = tally["right"], tally["made"], tally["true"]
    precision, recall = right / (made or 1), right / (true or 1)
    print(f"{name:<44} precision {precision:.3f} of {made:<4} recall {recall:.3f} of {true}")


if __name__ == "__main__":
    main()
