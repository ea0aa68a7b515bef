"""The reads and edits of coding agents, what they were told, and how far transcripts were read."""

import sqlite3
import time
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from synapse.lineage.fingerprint import ID_SCHEME
from synapse.memory.tables import AMONG, array
from synapse.model.agents import AgentEdit, AgentRun

_DEEDS_OF_SYMBOLS = """
FROM agent_symbols JOIN agent_deeds AS deed ON deed.number = agent_symbols.deed
JOIN agent_runs ON agent_runs.number = deed.run
"""


class DeedRow(NamedTuple):
    """A read or an edit. `call` is empty if the agent gives calls no ids."""

    agent: str
    run: str
    action: str
    time: int
    request: str
    call: str
    essence: str
    imported: bool


def claim(db: sqlite3.Connection, deed: DeedRow, *, is_unique_call: bool) -> bool:
    """Whether a deed is recorded already. If the hook did that, the transcript now answers for it.

    A copy of a session repeats its calls in another run, at the same time or under a unique id.
    """
    run = _run_number(db, deed.agent, deed.run)
    same_call = "SELECT number, run, time, essence, imported FROM agent_deeds WHERE call = ?"
    for number, its_run, then, essence, imported in db.execute(same_call, (deed.call or None,)):
        if its_run == run and deed.imported and not imported:
            return _complete(db, number, deed)
        if essence == deed.essence and (then == deed.time or is_unique_call):
            return True
        if essence == deed.essence and its_run == run and not deed.imported:
            return True
    hooked = "SELECT number FROM agent_deeds WHERE essence = ? AND run = ? AND NOT imported"
    found = db.execute(hooked, (deed.essence, run)).fetchone() if deed.imported else None
    return _complete(db, found[0], deed) if found else False


def add(db: sqlite3.Connection, deed: DeedRow, symbols: Iterable[str]) -> None:
    """Record a deed. One without a request gets the latest that the hook saw in its run."""
    run = _open_run(db, deed.agent, deed.run)
    request = deed.request
    if not deed.imported:
        (request,) = db.execute(
            "SELECT request FROM agent_runs WHERE number = ?", (run,)
        ).fetchone()
    row = run, deed.action, deed.time, request, deed.call, deed.essence, deed.imported
    number = db.execute("INSERT INTO agent_deeds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    rows = [(number, symbol_id, ID_SCHEME) for symbol_id in symbols]
    db.executemany("INSERT INTO agent_symbols VALUES (?, ?, ?)", rows)


def set_request(db: sqlite3.Connection, agent: str, run: str, request: str) -> None:
    """What the deeds that the hook sees next in a run are for."""
    number = _open_run(db, agent, run)
    db.execute("UPDATE agent_runs SET request = ? WHERE number = ?", (request, number))


def told(db: sqlite3.Connection, agent: str, run: str) -> set[str]:
    """The digests of what the hook has said in a run."""
    rows = db.execute("SELECT what FROM agent_told WHERE run = ?", (_run_number(db, agent, run),))
    return {what for (what,) in rows}


def tell(db: sqlite3.Connection, agent: str, run: str, said: Iterable[str]) -> None:
    """Add to `told`."""
    number = _open_run(db, agent, run)
    db.executemany("REPLACE INTO agent_told VALUES (?, ?)", [(number, what) for what in said])


def bookmark(db: sqlite3.Connection, source: str) -> str | None:
    """How far a transcript has been read."""
    rows = db.execute("SELECT bookmark FROM agent_bookmarks WHERE source = ?", (source,))
    return next((mark for (mark,) in rows), None)


def set_bookmark(db: sqlite3.Connection, source: str, run: str, mark: str) -> None:
    """Replace the `bookmark` of a transcript, which is of this run."""
    db.execute("REPLACE INTO agent_bookmarks VALUES (?, ?, ?)", (source, run, mark))


def edits_of(db: sqlite3.Connection, symbol_id: str, most: int = -1) -> tuple[AgentEdit, ...]:
    """The newest first."""
    query = (
        f"SELECT agent, agent_runs.run, time, deed.request {_DEEDS_OF_SYMBOLS}"
        " WHERE symbol_id = ? AND action = 'edit' ORDER BY time DESC, deed.number DESC LIMIT ?"
    )
    rows = db.execute(query, (symbol_id, most))
    return tuple(AgentEdit(agent, run, _moment(then), asked) for agent, run, then, asked in rows)


def counts(db: sqlite3.Connection, ids: Collection[str], action: str) -> Counter[str]:
    """How often agents did one thing to each of these symbols."""
    query = (
        f"SELECT symbol_id, count(*) {_DEEDS_OF_SYMBOLS}"
        f" WHERE symbol_id {AMONG} AND action = ? GROUP BY symbol_id"
    )
    return Counter(dict(db.execute(query, (array(ids), action))))


def runs(db: sqlite3.Connection) -> list[AgentRun]:
    """Those that touched a file, the latest first."""
    rows = db.execute("""
        SELECT agent, agent_runs.run, min(time), max(time),
            sum(action = 'read'), sum(action = 'edit'),
            (SELECT request FROM agent_deeds WHERE run = agent_runs.number
                ORDER BY request = '', time)
        FROM agent_runs JOIN agent_deeds ON agent_deeds.run = agent_runs.number
        GROUP BY agent_runs.number ORDER BY max(time) DESC, agent_runs.run
    """)
    return [
        AgentRun(agent, run, _moment(first), _moment(last), reads, edits, request)
        for agent, run, first, last, reads, edits, request in rows
    ]


def forget(db: sqlite3.Connection, names: Collection[str] | None) -> None:
    """Delete all of some runs, or of every one, and overwrite the bytes."""
    db.execute("PRAGMA secure_delete = ON")
    named, wanted = f"(?1 IS NULL OR run {AMONG.replace('?', '?1')})", (names and array(names),)
    numbers = f"SELECT number FROM agent_runs WHERE {named}"
    deeds = f"SELECT number FROM agent_deeds WHERE run IN ({numbers})"
    db.execute(f"DELETE FROM agent_symbols WHERE deed IN ({deeds})", wanted)
    for table in "agent_deeds", "agent_told":
        db.execute(f"DELETE FROM {table} WHERE run IN ({numbers})", wanted)
    for table in "agent_runs", "agent_bookmarks":
        db.execute(f"DELETE FROM {table} WHERE {named}", wanted)


def _complete(db: sqlite3.Connection, number: int, deed: DeedRow) -> bool:
    db.execute(
        "UPDATE agent_deeds SET imported = 1, call = ?, essence = ?, time = ?,"
        " request = coalesce(nullif(?, ''), request) WHERE number = ?",
        (deed.call, deed.essence, deed.time, deed.request, number),
    )
    return True


def _run_number(db: sqlite3.Connection, agent: str, run: str) -> int | None:
    rows = db.execute("SELECT number FROM agent_runs WHERE agent = ? AND run = ?", (agent, run))
    return next((number for (number,) in rows), None)


def _open_run(db: sqlite3.Connection, agent: str, run: str) -> int | None:
    db.execute("INSERT OR IGNORE INTO agent_runs (agent, run) VALUES (?, ?)", (agent, run))
    return _run_number(db, agent, run)


def _moment(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
