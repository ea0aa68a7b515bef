"""How long heat takes to read a history, and whether it counts the edits right.

With `--clone`, it is that repository's own. Otherwise it is generated: seeded edits, renames and
line shifts of the functions of real Python code. A file is picked as often as it has functions, so
the large ones are parsed most.
"""

import ast
import os
import random
import re
import subprocess
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

from benchmarks.corpora import scratch_copy
from synapse import Heat, Index

_Function = ast.FunctionDef | ast.AsyncFunctionDef


class Author:
    """Edits a project, and keeps count of the commits that touch each function."""

    def __init__(self, root: Path, seed: int) -> None:
        self._random = random.Random(seed)
        paths = sorted(root.rglob("*.py"))
        self._texts = {p.relative_to(root).as_posix(): p.read_text("utf-8") for p in paths}
        self.edits = Counter(
            (path, name) for path, text in self._texts.items() for name in _functions(text)
        )
        self.renames = 0

    def stream(self, commits: int) -> bytes:
        """For `git fast-import`: the code as it came, and then a commit every six hours."""
        parts = []
        for number in range(commits):
            when = int(time.time()) - (commits - number) * 21_600
            parts.append(f"commit refs/heads/main\ncommitter A <a@example.com> {when} +0000\n")
            parts.append("data 4\nEdit\n")
            for path in self._edit_some(number) if number else self._texts:
                text = self._texts[path]
                parts.append(f"M 100644 inline {path}\ndata {len(text.encode())}\n{text}\n")
        return "".join(parts).encode()

    def _edit_some(self, number: int) -> list[str]:
        chosen = self._random.sample(sorted(self.edits), self._random.choice((1, 1, 2, 2, 3, 6)))
        for path, name in chosen:
            function = _functions(self._texts[path])[name]
            lines, luck = self._texts[path].split("\n"), self._random.random()
            if luck < 0.1:
                lines.insert(0, "")
            else:
                indent = " " * function.body[0].col_offset
                lines.insert(function.end_lineno or 0, f"{indent}trace({number}, {luck:.3f})")
                self.edits[path, name] += 1
            if luck > 0.92:
                at, suffix = function.lineno - 1, f"_v{number}"
                lines[at] = re.sub(r"def \w+", rf"\g<0>{suffix}", lines[at], count=1)
                self.edits[path, name + suffix] = self.edits.pop((path, name))
                self.renames += 1
            self._texts[path] = "\n".join(lines)
        return sorted({path for path, _ in chosen})


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", default="flask")
    parser.add_argument("--commits", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--clone", type=Path, help="a repository, which is cloned and left alone")
    args = parser.parse_args()
    if args.clone:
        _time_real_history(args.clone, args.commits)
        return
    with scratch_copy(args.corpus) as root:
        author = Author(root, args.seed)
        subprocess.run(["git", "init", "-q", "-b", "main"], cwd=root, check=True)
        stream = author.stream(args.commits)
        subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=stream, check=True)
        subprocess.run(["git", "reset", "-q", "--hard"], cwd=root, check=True)
        print(f"{args.commits} commits, {stream.count(b'M 100644 inline'):,} versions of files")
        heat = _time_readings(root, args.commits)
    counted = {(row.file, row.qualified_name): row.edits for row in heat.symbols}
    right = sum(counted.get(key) == edits for key, edits in author.edits.items())
    print(f"edits right for {right} of {len(author.edits)} functions, {author.renames} renames")


def _time_real_history(clone: Path, commits: int) -> None:
    with tempfile.TemporaryDirectory(prefix="synapse-") as root:
        subprocess.run(["git", "clone", "-q", "--", clone.resolve(), root], check=True)
        _time_readings(Path(root), commits)


def _time_readings(root: Path, commits: int) -> Heat:
    with Index.open(root) as index:
        index.reindex()
    for label, wait in ("without waiting", False), ("all the rest", True), ("nothing new", True):
        began, spent = time.perf_counter(), sum(os.times()[:4])
        with Index.open(root) as index:
            heat = index.heat(depth=commits, wait=wait)
        seconds, cpu = time.perf_counter() - began, sum(os.times()[:4]) - spent
        print(f"{label}: {seconds:.2f} s, {cpu:.2f} s of CPU, {heat.coverage.pending} pending")
    return heat


def _functions(text: str) -> dict[str, _Function]:
    """The functions and methods that can take a line at their end, and have no namesake."""
    module = ast.parse(text)
    scopes: list[tuple[str, ast.AST]] = [("", module)]
    scopes += [(f"{node.name}.", node) for node in module.body if isinstance(node, ast.ClassDef)]
    found = [
        (prefix + node.name, node)
        for prefix, scope in scopes
        for node in ast.iter_child_nodes(scope)
        if isinstance(node, _Function)
    ]
    names = Counter(name for name, _ in found)
    return {
        name: node
        for name, node in found
        if names[name] == 1 and node.body[0].col_offset == node.col_offset + 4
    }


if __name__ == "__main__":
    main()
