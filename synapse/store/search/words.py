"""The full-text index of a generation. A row's id is its symbol's number in the catalog."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import closing
from functools import lru_cache
from typing import Final

import apsw

from synapse.model.records import Symbol
from synapse.store.delta import Delta
from synapse.store.layers import Stack
from synapse.store.search import prose
from synapse.store.sqlite import open_published

# Raise this when a row or a table changes. The index is then derived again from the catalog.
SEARCH_RULES: Final = 2

_TABLE = """
CREATE VIRTUAL TABLE words USING fts5(
    name, container, path, signature, doc, content='', tokenize='porter unicode61'
)
"""
_COLUMNS = "rowid, name, container, path, signature, doc"
_INSERT = f"INSERT INTO words ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)"
_DELETE = f"INSERT INTO words (words, {_COLUMNS}) VALUES ('delete', ?, ?, ?, ?, ?, ?)"
_FIND = "SELECT rowid, -bm25(words, 10, 3, 1.5, 1, 2) FROM words WHERE words MATCH ?"
_Row = tuple[int, str, str, str, str, str]  # as in `_COLUMNS`
_MOST_TERMS = 24
_CASE_CHANGE = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def split(text: str) -> str:
    """`text` with a space wherever the case changes. The tokenizer splits at underscores."""
    return text if text.islower() else _CASE_CHANGE.sub(" ", text)


def terms(text: str) -> list[str]:
    """The words of any text, in lower case. None holds a character that FTS5 would act on."""
    return re.findall(r"[^\W_]+", split(text).lower())


def find(stack: Stack, words: list[str], *, every: bool) -> dict[int, float]:
    """The numbers of the symbols that have `every` word or any, with how well each fits."""
    words = list(dict.fromkeys(words))[:_MOST_TERMS]
    if not words:
        return {}
    # A whole word counts twice. One or two letters would be the prefix of too much.
    options = (f'("{w}" OR "{w}"*)' if every and len(w) > 2 else f'"{w}"' for w in words)
    query = [(" AND " if every else " OR ").join(options)]
    with closing(open_published(stack)) as db:
        found: dict[int, float] = dict(db.execute(_FIND, query))
        for number, score in db.execute(prose.FIND, query):
            found[number] = found.get(number, 0) + score
        return found


def numbers(stack: Stack) -> set[int]:
    """The symbols that have a row, or whose words are still listed."""
    with closing(open_published(stack)) as db:
        db.execute("CREATE VIRTUAL TABLE temp.listed USING fts5vocab(main, words, instance)")
        rows = db.execute(
            "SELECT rowid FROM words UNION SELECT doc FROM listed UNION SELECT rowid FROM prose"
        )
        return {number for (number,) in rows}


def create(db: apsw.Connection) -> None:
    """Make the tables of a new index."""
    db.execute(_TABLE)
    db.execute(prose.TABLE)


def add(db: apsw.Connection, symbols: Mapping[int, Symbol]) -> None:
    """Give each of these numbered symbols a row."""
    db.executemany(_INSERT, [_row(*item) for item in symbols.items()])


def changes(delta: Delta) -> tuple[list[_Row], list[_Row]]:
    """The rows to delete and to insert. A shift or an edit of a body has none."""
    edited = {
        n: (a, b)
        for n, (a, b) in delta.updated.items()
        if (a.signature, a.doc) != (b.signature, b.doc)
    }
    old = delta.removed | {number: pair[0] for number, pair in edited.items()}
    new = delta.added | {number: pair[1] for number, pair in edited.items()}
    return [_row(*item) for item in old.items()], [_row(*item) for item in new.items()]


def apply(db: apsw.Connection, old: list[_Row], new: list[_Row]) -> None:
    """Delete the `old` rows, and insert the `new` ones."""
    db.executemany(_DELETE, old)
    db.executemany(_INSERT, new)


def _row(number: int, symbol: Symbol) -> _Row:
    if symbol.kind == "module":
        name, container = posixpath.splitext(posixpath.basename(symbol.file))[0], ""
    else:
        name, container = symbol.name, symbol.qualified_name.removesuffix(symbol.name)
    words = split(name)
    both = words if words == name else f"{words} {name}"
    return (
        number,
        both,
        _cached_split(container),
        _cached_split(symbol.file),
        symbol.signature,
        symbol.doc,
    )


_cached_split = lru_cache(maxsize=256)(split)
