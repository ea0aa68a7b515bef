"""Make N commits in a scratch clone of a repository, reindex after each, and report the bytes.

"Save wrote" is what the update wrote, and "graph wrote" what it took to make the graph's file
current, which a watcher does only when the saves pause.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from probes.edits import EDITS, edit
from probes.written import written_by
from synapse import Index, Symbol, SynapseError


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", metavar="REPO", type=Path, help="a git repository, left untouched")
    parser.add_argument("commits", metavar="N", type=int)
    parser.add_argument("--edit", choices=EDITS, action="append", help="default: all kinds")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args(argv)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            _git(scratch, "clone", "--quiet", "--", str(args.repo.resolve()), ".")
            _run(scratch, args.commits, args.edit or EDITS, random.Random(args.seed))
    except subprocess.CalledProcessError as error:
        parser.exit(1, f"git failed: {error.stderr.strip()}\n")
    except SynapseError as error:
        parser.exit(1, f"{error}\n")
    return 0


def _run(clone: str, commits: int, kinds: Sequence[str], rng: random.Random) -> None:
    with Index.open(clone) as index:
        index.reindex()
        files = sorted({record.file for record in index.export() if isinstance(record, Symbol)})
        if not files:
            raise SynapseError("the repository has no file in a language that is indexed")
        first = index.status().bytes
        print(f"{'commit':>6}  {'edit':8}{'bytes':>14}{'save wrote':>14}{'graph wrote':>14}")
        print(f"{0:6}  {'':8}{first:14,}")
        for number in range(1, commits + 1):
            kind = rng.choice(kinds)
            edit(index, path := rng.choice(files), kind, rng)
            _git(clone, "commit", "--quiet", "--all", "--allow-empty", "--no-verify", "-m", kind)
            save, graph = written_by(index.update, [path]), written_by(index.reindex)
            print(f"{number:6}  {kind:8}{index.status().bytes:14,}{save:14,.0f}{graph:14,.0f}")
        last = index.status().bytes
        index.reindex(full=True)
        fresh = index.status().bytes
    print(
        f"{last:,} bytes: {last / first:.3f} of the first index, {last / fresh:.3f} of a fresh one"
    )


def _git(folder: str, *args: str) -> None:
    settings = "user.name=Probe", "user.email=probe@example.com", "commit.gpgsign=false"
    command = ["git", *(word for setting in settings for word in ("-c", setting)), *args]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)


if __name__ == "__main__":
    sys.exit(main())
