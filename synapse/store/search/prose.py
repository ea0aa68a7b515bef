"""The whole text of each section, in a table beside that of `words.py`.

Apart, long sections do not weigh on how code is scored. The table keeps its texts, since a symbol
does not, and a row can only be deleted exactly by its text.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Final

import apsw

from synapse.facts.file import Definition
from synapse.facts.text import own_texts
from synapse.model.records import Symbol
from synapse.store.delta import Delta

TABLE: Final = "CREATE VIRTUAL TABLE prose USING fts5(text, tokenize='porter unicode61')"
FIND: Final = "SELECT rowid, -bm25(prose) FROM prose WHERE prose MATCH ?"


def texts_of(outline: Sequence[Definition], source: Callable[[], bytes]) -> dict[str, str]:
    """The own text of a file's sections, by id. The source is loaded only if it has any."""
    if not any(definition.kind == "section" for definition in outline):
        return {}
    texts = zip(outline, own_texts(outline, source()), strict=True)
    return {d.id: text.decode("utf-8", "replace") for d, text in texts if d.kind == "section"}


def changes(delta: Delta) -> tuple[list[int], dict[int, Symbol]]:
    """The sections whose rows are to be deleted, and those that need new ones."""
    edited = {
        n: new for n, (old, new) in delta.updated.items() if old.content_hash != new.content_hash
    }
    return list(_sections(delta.removed | edited)), _sections(delta.added | edited)


def add(db: apsw.Connection, symbols: Mapping[int, Symbol], texts: Mapping[str, str]) -> None:
    """Give a row to each of these numbered symbols that has a text."""
    rows = [(number, texts[s.id]) for number, s in symbols.items() if s.id in texts]
    db.executemany("INSERT INTO prose (rowid, text) VALUES (?, ?)", rows)


def remove(db: apsw.Connection, numbers: Iterable[int]) -> None:
    """Delete the rows of these symbols."""
    db.executemany("DELETE FROM prose WHERE rowid = ?", [(number,) for number in numbers])


def _sections(symbols: Mapping[int, Symbol]) -> dict[int, Symbol]:
    return {number: symbol for number, symbol in symbols.items() if symbol.kind == "section"}
