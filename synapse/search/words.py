"""The full-text index of a generation. A row's id is its symbol's number in the catalog."""

import re
from collections.abc import Iterable
from contextlib import closing
from functools import lru_cache
from typing import Final

from synapse.model.delta import Delta
from synapse.model.records import Symbol
from synapse.model.sqlite import open_draft, reclaim

# Raise this when `_row` or the table changes. The index is then derived again from the catalog.
SEARCH_RULES: Final = 1

_TABLE = """
CREATE VIRTUAL TABLE words USING fts5(
    name, container, path, signature, doc, content='', tokenize='porter unicode61'
)
"""
_COLUMNS = "rowid, name, container, path, signature, doc"
_INSERT = f"INSERT INTO words ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)"
_DELETE = f"INSERT INTO words (words, {_COLUMNS}) VALUES ('delete', ?, ?, ?, ?, ?, ?)"
_CASE_CHANGE = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def split(text: str) -> str:
    """`text` with a space wherever the case changes. The tokenizer splits at underscores."""
    return text if text.islower() else _CASE_CHANGE.sub(" ", text)


def build(path: str, symbols: Iterable[tuple[int, Symbol]]) -> None:
    with closing(open_draft(path)) as db:
        db.execute(_TABLE)
        db.executemany(_INSERT, (_row(number, symbol) for number, symbol in symbols))
        db.commit()


def changes(delta: Delta) -> tuple[list[tuple[object, ...]], list[tuple[object, ...]]]:
    """The rows to delete and to insert. A shift or an edit of a body has none."""
    edited = {
        n: (a, b)
        for n, (a, b) in delta.updated.items()
        if (a.signature, a.doc) != (b.signature, b.doc)
    }
    old = delta.removed | {number: pair[0] for number, pair in edited.items()}
    new = delta.added | {number: pair[1] for number, pair in edited.items()}
    return [_row(*item) for item in old.items()], [_row(*item) for item in new.items()]


def apply(path: str, old: list[tuple[object, ...]], new: list[tuple[object, ...]]) -> None:
    with closing(open_draft(path)) as db:
        db.executemany(_DELETE, old)
        db.executemany(_INSERT, new)
        reclaim(db)


def _row(number: int, symbol: Symbol) -> tuple[object, ...]:
    if symbol.kind == "module":
        name, container = symbol.file.rpartition("/")[2].rpartition(".")[0], ""
    else:
        name, container = symbol.name, symbol.qualified_name.removesuffix(symbol.name)
    words = split(name)
    both = words if words == name else f"{words} {name}"
    return number, both, _shared(container), _shared(symbol.file), symbol.signature, symbol.doc


_shared = lru_cache(maxsize=256)(split)
