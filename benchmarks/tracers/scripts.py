"""The truth of a Lua or shell project for `benchmarks.sites`, from a trace of its tests.

python -m benchmarks.tracers.scripts lua|shell ROOT TRACE > truth.json

`lua.lua` and `shell.sh` write the trace. Definitions are the named functions that `luac` lists,
or that shfmt's parser finds. A site is a call that ran. It counts for recall if it ran a named
function of the project, be it through a variable or a parameter.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.scoring import Place

_LUA_FUNCTION = re.compile(
    r"""function\s+(?:[\w.]+[.:])?(\w+)\s*\(|(\w+)(?:["']\])?\s*=\s*function\b"""
)
_NEARBY = 0, *range(-1, -13, -1), *range(1, 13)  # a long command may be traced at any of its lines


def main() -> None:
    language, root, trace = sys.argv[1], Path(sys.argv[2]).resolve(), Path(sys.argv[3]).resolve()
    os.chdir(root)
    files = frozenset(_output("git", "ls-files").splitlines())
    if language == "lua":
        definitions, method = list(_lua_functions()), "luac; debug.sethook"
    else:
        definitions, method = list(_shell_functions()), "shfmt; Bash's xtrace"
    sites: dict[tuple[str, int, str], set[Place]] = defaultdict(set)
    for row in set(trace.read_text("utf-8", "replace").splitlines()):
        if not re.fullmatch(r"[^\t]+\t\d+\t[^\t]*\t[^\t]*\t-?\d+", row):
            continue
        caller, line, name, home, inside = row.split("\t")
        caller, home = _in_project(caller, files), _in_project(home, files)
        if caller not in files or (name in ("source", "main") and language == "shell"):
            continue
        own = name if home in files else ""
        if language == "lua" and os.path.isfile(home):
            declared = _lua_name(home, int(inside))
            if declared.startswith("__"):  # a metamethod, as that by which a class is called
                continue
            own = declared if home in files else ""
        site = caller, _line_of(caller, int(line), name or own), name or own
        sites[site] |= {(home, own, int(inside))} if own else set()
    rows = [[*site, sorted(targets)] for site, targets in sorted(sites.items())]
    json.dump({"method": method, "definitions": definitions, "sites": rows}, sys.stdout)


@cache
def _in_project(path: str, files: frozenset[str]) -> str:
    """Tests change their folder, and run copies, so a file may be known only by its name."""
    exact = os.path.relpath(os.path.realpath(path))
    if exact in files or (os.path.isabs(path) and os.path.exists(path)):
        return exact
    namesakes = [each for each in files if Path(each).name == Path(path).name]
    return namesakes[0] if len(namesakes) == 1 else exact


def _lua_functions() -> Iterator[Place]:
    for path in _output("git", "ls-files", "*.lua").splitlines():
        listing = _output("luac", "-l", "-p", path)
        for line in sorted(
            set(map(int, re.findall(r"^function <.*:(\d+),", listing, re.MULTILINE)))
        ):
            if name := _lua_name(path, line):
                yield path, name, line


def _lua_name(path: str, line: int) -> str:
    """The name that the line on which a function starts gives it."""
    named = _LUA_FUNCTION.search(_lines(path)[line - 1]) if line > 0 else None
    return (named[1] or named[2]) if named else ""


def _shell_functions() -> Iterator[Place]:
    for path in _output("shfmt", "--find", ".").splitlines():
        tree = _output("shfmt", "--to-json", "--filename", path, given=Path(path).read_bytes())
        for node in _nodes(json.loads(tree or "null")):
            if node.get("Type") == "FuncDecl":
                yield path, node["Name"]["Value"], node["Pos"]["Line"]


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    if isinstance(tree, dict | list):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from _nodes(child)


def _line_of(path: str, line: int, name: str) -> int:
    """The nearest line that has the name."""
    word, lines = re.compile(rf"(?<![\w]){re.escape(name)}(?![\w])"), _lines(path)
    near = (line + step for step in _NEARBY if 0 < line + step <= len(lines))
    return next((each for each in near if word.search(lines[each - 1])), line)


@cache
def _lines(path: str) -> list[str]:
    return Path(path).read_text("utf-8", "replace").split("\n")


def _output(*command: str, given: bytes = b"") -> str:
    return subprocess.run(command, input=given, capture_output=True).stdout.decode()


if __name__ == "__main__":
    main()
