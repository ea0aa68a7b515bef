"""Seeded edits to real code in any language, for measuring growth."""

import random
import re
from typing import Final

from synapse import Index, SymbolLookupError

EDITS: Final = ("shift", "body", "rename", "copy", "delete")
_COMMENTS = dict.fromkeys((".py", ".pyi", ".rb", ".sh", ".bash"), b"#") | {".lua": b"--"}


def edit(index: Index, path: str, kind: str, rng: random.Random) -> None:
    """Edit a function of the file. A file with none is shifted."""
    file = index.root / path
    lines = file.read_bytes().split(b"\n")
    try:
        functions = [s for s in index.symbols(path) if s.kind in ("function", "method")]
    except SymbolLookupError:
        functions = []
    if kind == "shift" or not functions:
        lines.insert(0, b"")
    else:
        symbol = rng.choice(functions)
        start, end, name = symbol.start_line - 1, symbol.end_line, symbol.name.encode()
        other = b"%b_%d" % (name, rng.randrange(10**6))
        renamed = [
            re.sub(rb"\b%b\b" % re.escape(name), lambda _: other, b"\n".join(lines[start:end]))
        ]
        if kind == "body":
            lines.insert(max(start + 1, end - 1), _COMMENTS.get(file.suffix, b"//") + b" edited")
        elif kind == "rename":
            lines[start:end] = renamed
        elif kind == "copy":
            lines[end:end] = renamed
        else:
            del lines[start:end]
    file.write_bytes(b"\n".join(lines))
