"""The tests that `changes` selects, against those that coverage.py saw run a function.

It runs a project's own test suite, from its source distribution, in a scratch environment. Then it
edits functions one at a time. Recall is the share of the tests that ran a function which were
selected for it.
"""

import ast
import random
import shlex
import sqlite3
import statistics
import subprocess
import sys
import tarfile
import tempfile
from argparse import ArgumentParser
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from synapse import Index


class Outcome(NamedTuple):
    """Tests by their pytest ids, without parameters."""

    ran: set[str]
    selected: set[str]
    certain: set[str]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("requirement", nargs="?", default="click==8.1.8")
    parser.add_argument("--samples", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="a folder to keep the recording in, and reuse")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="synapse-") as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        if not (folder / "coverage").exists():
            _record(args.requirement, folder)
        root = next((folder / "source").iterdir())
        covered = _covered(folder / "coverage", root)
        outcomes = _try_edits(root, covered, args.samples)
    suite = {test for lines in covered.values() for tests in lines.values() for test in tests}
    needed = statistics.mean(len(outcome.ran) / len(suite) for outcome in outcomes)
    print(f"{args.requirement}: {len(suite)} test functions, {len(outcomes)} edits")
    print(f"share of the suite that ran an edited function: {needed:.1%}")
    for title, chosen in (
        ("all selected", [outcome.selected & suite for outcome in outcomes]),
        ("certain only", [outcome.certain & suite for outcome in outcomes]),
    ):
        recalls = [
            len(o.ran & tests) / len(o.ran) for o, tests in zip(outcomes, chosen, strict=True)
        ]
        share = statistics.mean(len(tests) / len(suite) for tests in chosen)
        print(
            f"{title}: recall {statistics.mean(recalls):.1%}, no test missed in"
            f" {recalls.count(1) / len(recalls):.1%} of edits, share selected {share:.1%}"
        )


def _record(requirement: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    python = folder / "venv" / "bin" / "python"
    _run(folder, sys.executable, "-m", "venv", "venv")
    name = requirement.partition("=")[0]
    _run(folder, python, "-m", "pip", "download", "--no-deps", "--no-binary", name, requirement)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
        archive.extractall(folder / "source", filter="data")
    root = next((folder / "source").iterdir())
    _run(root, python, "-m", "pip", "install", "--editable", ".", "pytest<9", "pytest-cov")
    _run(root, "git", "init")
    _run(root, "git", "add", "--all")
    _run(root, "git", "-c", "user.name=x", "-c", "user.email=x@example.com", "commit", "-m", "x")
    (folder / "coverage.ini").write_text(f"[run]\ndata_file = {folder / 'coverage'}\n")
    options = "--cov=.", "--cov-context=test", f"--cov-config={folder / 'coverage.ini'}"
    command = [str(python), "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", *options]
    done = subprocess.run([*command, "--cov-report="], cwd=root, capture_output=True, text=True)
    if done.returncode > 1:  # 1 is for failing tests, which have run all the same
        raise SystemExit(f"the test suite did not run:\n{done.stdout}{done.stderr}")
    print(done.stdout.strip().rpartition("\n")[2])


def _run(folder: Path, *command: str | Path) -> None:
    words = list(map(str, command))
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{shlex.join(words)} failed:\n{done.stderr}")


def _covered(database: Path, root: Path) -> dict[str, dict[int, set[str]]]:
    """The tests that ran each line of each file."""
    covered: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    with closing(sqlite3.connect(database)) as db:
        for path, context, bits in db.execute(
            "SELECT path, context, numbits FROM line_bits JOIN file ON file.id = file_id"
            " JOIN context ON context.id = context_id WHERE context != ''"
        ):
            test = context.rpartition("|")[0].partition("[")[0]
            lines, mask = (
                covered[Path(path).relative_to(root).as_posix()],
                int.from_bytes(bits, "little"),
            )
            for line in range(mask.bit_length()):
                if mask >> line & 1:
                    lines[line].add(test)
    return covered


def _try_edits(root: Path, covered: dict[str, dict[int, set[str]]], samples: int) -> list[Outcome]:
    functions = [
        (path, node.body[-1].end_lineno or node.lineno, ran)
        for path in sorted(covered)
        if "test" not in path
        for node in ast.walk(ast.parse((root / path).read_bytes()))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        and not isinstance(node.body[-1], ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        and (ran := {t for part in node.body for t in covered[path].get(part.lineno, ())})
    ]
    outcomes = []
    with Index.open(root) as index:
        index.reindex()
        for path, line, ran in random.Random(0).sample(functions, min(samples, len(functions))):
            original = (root / path).read_bytes()
            lines = original.split(b"\n")
            lines[line - 1] = lines[line - 1].rstrip() + b"; pass"
            try:
                (root / path).write_bytes(b"\n".join(lines))
                index.reindex()
                changes = index.changes(partners=False)
            finally:
                (root / path).write_bytes(original)
            selected = set(changes.test_arguments.get("pytest", ()))
            sure = (test for test in changes.tests if test.certain)
            certain = {f"{t.file}::{t.qualified_name.replace('.', '::')}" for t in sure}
            outcomes.append(Outcome(ran, selected, certain))
    return outcomes


if __name__ == "__main__":
    main()
