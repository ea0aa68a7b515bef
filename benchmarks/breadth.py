"""Definition recall against Universal Ctags, and a seeded sample of calls to read.

python -m benchmarks.breadth CORPUS LANGUAGE [--sample 50] [--seed 1] [--misses N]
"""

import argparse
import json
import random
import subprocess
from collections import defaultdict
from pathlib import Path

from benchmarks.corpora import scratch_copy
from synapse import Edge, Index, Symbol
from synapse.model.decoding import decode

# Ctags' name of each language, and its kinds that are symbols here. Fields and prototypes are not.
CTAGS = {
    "java": ("Java", "class interface enum annotation method"),
    "csharp": ("C#", "class interface struct enum method property"),
    "c": ("C,C++", "function struct union enum typedef macro"),
    "cpp": ("C,C++", "function class struct union enum typedef macro namespace"),
    "php": ("PHP", "class interface trait function"),
    "ruby": ("Ruby", "class module method singletonMethod"),
    "kotlin": ("Kotlin", "class interface object method typealias"),
    "lua": ("Lua", "function"),
    "shell": ("Sh", "function"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("language", choices=CTAGS)
    parser.add_argument("--sample", type=int, default=0, help="calls to print")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", type=int, default=0, help="missed definitions to print")
    args = parser.parse_args()
    with scratch_copy(args.corpus) as root, Index.open(root) as index:
        index.reindex()
        records = list(index.export())
        symbols = {record.id: record for record in records if isinstance(record, Symbol)}
        tags = ctags(root, args.language)
        files = {path for path, _, _ in tags}
        calls = [r for r in records if isinstance(r, Edge) and r.kind == "CALLS"]
        calls = [call for call in calls if symbols[call.source].file in files]
        for call in random.Random(args.seed).sample(calls, min(args.sample, len(calls))):
            print_call(index, symbols[call.source], symbols[call.target])
    missed = unmatched(tags, list(symbols.values()))
    for path, name, line in missed[:: max(1, len(missed) // max(1, args.misses))][: args.misses]:
        print(f"missed {path}:{line} {name}")
    found = len(tags) - len(missed)
    print(f"definition recall {found / len(tags):.3f} ({found}/{len(tags)}); {len(calls)} calls")


def ctags(root: Path, language: str) -> list[tuple[str, str, int]]:
    """The path, name and line of each named definition that Ctags finds."""
    names, kinds = CTAGS[language]
    command = ["ctags", "-R", "--output-format=json", "--fields=+nK", f"--languages={names}", "-f-"]
    lines = subprocess.run(command, cwd=root, check=True, capture_output=True).stdout.splitlines()
    tags = (json.loads(line.decode("utf-8", "replace")) for line in lines)
    return [
        (tag["path"], tag["name"], tag["line"])
        for tag in tags
        if tag.get("kind") in kinds.split() and not tag["name"].startswith("__anon")
    ]


def unmatched(
    tags: list[tuple[str, str, int]], symbols: list[Symbol]
) -> list[tuple[str, str, int]]:
    """The tags with no symbol of the same name, spaces aside, around their line."""
    spans: dict[tuple[str, str], list[range]] = defaultdict(list)
    for symbol in symbols:
        lines = range(symbol.start_line, symbol.end_line + 1)
        spans[symbol.file, symbol.name.replace(" ", "")].append(lines)
        # Ctags names `TEST(Suite, Name) { ... }` after its macro.
        spans[symbol.file, symbol.signature.partition("(")[0].strip()].append(lines)
    return [
        (path, name, line)
        for path, name, line in tags
        if not any(line in span for span in spans[path, name.replace(" ", "")])
    ]


def print_call(index: Index, caller: Symbol, callee: Symbol) -> None:
    (row,) = (row for row in index.callees(caller.id).symbols if row.id == callee.id)
    text = decode((index.root / caller.file).read_bytes()).split("\n")[row.lines[0] - 1]
    print(f"{caller.file}:{row.lines[0]} in {caller.qualified_name}\n    {text.strip()[:160]}")
    print(f"    -> {callee.file}:{callee.start_line} {callee.qualified_name}  {callee.signature}")


if __name__ == "__main__":
    main()
