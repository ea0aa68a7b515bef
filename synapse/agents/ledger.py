"""A deed as it is stored: digests in place of its call and its code."""

import sqlite3
from collections.abc import Iterable

from blake3 import blake3

from synapse.agents.touches import Deed
from synapse.memory import agents

_SHORTEST_UNIQUE_CALL = 24  # a shorter id, such as `Edit_1`, may be a counter


def is_recorded(db: sqlite3.Connection, deed: Deed, *, imported: bool) -> bool:
    """Whether the hook or a transcript has brought this deed before."""
    is_unique = len(deed.call) >= _SHORTEST_UNIQUE_CALL
    return agents.claim(db, _row(deed, imported), is_unique_call=is_unique)


def record(db: sqlite3.Connection, deed: Deed, symbols: Iterable[str], *, imported: bool) -> None:
    """Keep a deed whose path is from the project's root."""
    agents.add(db, _row(deed, imported), symbols)


def digest(*parts: object) -> str:
    """A short stand-in for text that must not be kept."""
    return blake3(ascii(parts).encode()).hexdigest(10)


def _row(deed: Deed, imported: bool) -> agents.DeedRow:
    touch = deed.touch
    call = digest(deed.agent, deed.call, touch.path) if deed.call else ""
    essence = digest(touch.path, touch.essence())
    return agents.DeedRow(
        deed.agent, deed.run, touch.action, deed.time, deed.request, call, essence, imported
    )
