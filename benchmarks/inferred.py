"""The precision of inferred calls in a Python application, against what runs under its tests.

    python benchmarks/inferred.py record ROOT RECORD MODULE [ARGUMENT...]
    python -m benchmarks.inferred score ROOT RECORD

Record with the application's own Python, 3.12 or later, which runs `MODULE` as `-m` would. A site
that ran is right if its target, or an override of it, ran there, and else wrong.
"""

import ast
import inspect
import json
import runpy
import sys
from collections import Counter, defaultdict
from pathlib import Path
from types import CodeType
from typing import Any

_MOST_VISITS = 50  # of one site that are recorded


def record(root: Path, output: Path, module: str, arguments: list[str]) -> None:
    """Note what each call under `root` runs, by where the call ends."""
    monitoring: Any = sys.monitoring  # type: ignore[attr-defined]
    visits: Counter[tuple[CodeType, int]] = Counter()
    ran: dict[tuple[CodeType, int], set[str]] = defaultdict(set)
    inside = f"{root}/"

    def on_call(code: CodeType, offset: int, callee: Any, first: object) -> object:
        visits[code, offset] += 1
        if not code.co_filename.startswith(inside) or visits[code, offset] > _MOST_VISITS:
            return monitoring.DISABLE
        ran[code, offset].update(_names(callee, first))
        return None

    monitoring.use_tool_id(3, "inferred")
    monitoring.register_callback(3, monitoring.events.CALL, on_call)
    monitoring.set_events(3, monitoring.events.CALL)
    sys.argv = [module, *arguments]
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    finally:
        monitoring.set_events(3, 0)
        sites = {}
        for (code, offset), names in ran.items():
            _, line, _, column = list(code.co_positions())[offset // 2]
            sites[f"{code.co_filename.removeprefix(inside)}:{line}:{column}"] = sorted(names)
        output.write_text(json.dumps(sites), encoding="utf-8")


def score(root: Path, output: Path) -> None:
    """Print each wrong edge, and the precision."""
    from synapse import Edge, Index

    ran, verdicts = json.loads(output.read_text(encoding="utf-8")), Counter[str]()
    with Index.open(root) as index:
        index.reindex()
        edges = [each for each in index.export() if isinstance(each, Edge)]
        for source in sorted(
            {e.source for e in edges if e.confidence == 0.5 and ".py:" in e.source}
        ):
            file = source.partition(":")[0]
            calls = _calls_by_line(root / file)
            for row in (row for row in index.callees(source).symbols if row.inferred):
                near = [call for line in row.lines for call in calls[line]]
                named = [call for call in near if getattr(call.func, "attr", "") == row.name]
                ends = (f"{file}:{call.end_lineno}:{call.end_col_offset}" for call in named or near)
                seen = {name for end in ends for name in ran.get(end, ())}
                module = row.file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
                if not seen:
                    verdicts["not run"] += 1
                elif f"{module}:{row.qualified_name}" in seen:
                    verdicts["right"] += 1
                else:
                    verdicts["wrong"] += 1
                    print(f"wrong {file}:{row.lines[0]} {row.qualified_name}: ran {min(seen)}")
    precision = verdicts["right"] / (verdicts["right"] + verdicts["wrong"])
    print(f"precision {precision:.3f}: {dict(verdicts)}")


def _names(callee: Any, first: object) -> list[str]:
    """`module:qualified name` of a callee, and of what it overrides or inherits from."""
    if type(callee) is type(record) or inspect.ismethod(callee):
        receiver = getattr(callee, "__self__", first)
        owner = receiver if issubclass(type(receiver), type) else type(receiver)
        bases = [base for base in owner.__mro__ if callee.__name__ in vars(base)]  # type: ignore[attr-defined]
        names = [f"{base.__module__}:{base.__qualname__}.{callee.__name__}" for base in bases]
        names.append(f"{callee.__module__}:{callee.__qualname__}")
    elif issubclass(type(callee), type):
        names = [f"{base.__module__}:{base.__qualname__}" for base in callee.__mro__[:-1]]
    else:
        names = [f"{type(callee).__module__}:{type(callee).__qualname__}.__call__"]
    return [name.replace(".<locals>", "") for name in names]


def _calls_by_line(file: Path) -> dict[int, list[ast.Call]]:
    calls = defaultdict(list)
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Call):
            calls[node.func.end_lineno or 0].append(node)
    return calls


if __name__ == "__main__":
    action, folder, path, *rest = sys.argv[1:]
    if action == "record":
        sys.path[0] = str(Path(folder).resolve())
        record(Path(folder).resolve(), Path(path), rest[0], rest[1:])
    else:
        score(Path(folder), Path(path))
