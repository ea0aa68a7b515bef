"""The rules by which a work tree's store and the common copy keep one set of private rows.

What the user wrote is common to all, and the later edit wins. Where a row is bound is each work
tree's own affair: the copy keeps that apart, as *placements*, only to give it back after a loss.
Shared rows stay out of the copy, but for the drafts of files that git does not hold yet.
"""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct, json
from msgspec.structs import asdict, replace

from synapse.memory import schema
from synapse.memory.rows import BOUND, TRAVELLING, Binding, Handover, HeatRow, Row, is_shared
from synapse.memory.shared import ledger
from synapse.memory.tables import AMONG, array, drop, put, select
from synapse.model.ids import file_of
from synapse.model.notes import RuneStatus
from synapse.system.git.layout import is_removed

_DRAFT = "draft "  # before a file's name, in `changes`


class Party(NamedTuple):
    """A `project`'s folder in the work tree that git keeps under this name in `common`."""

    common: str
    project: str
    work_tree: str


class News(NamedTuple):
    """The `rows` that changed in the copy up to `revision`, and `drafts` that have no keeper."""

    project: str
    revision: int
    rows: list[Row]
    drafts: dict[str, bytes]
    sent: int


def revision(db: sqlite3.Connection) -> int:
    """A number that rises with each change to a record or its binding."""
    (last,) = db.execute("SELECT coalesce(max(revision), 0) FROM changes").fetchone()
    return int(last)


def news(db: sqlite3.Connection, copy: sqlite3.Connection, party: Party) -> News | None:
    """What `receive` has to take in, if anything."""
    query = "SELECT revision FROM received WHERE project = ?"
    (received,) = db.execute(query, (party.project,)).fetchone() or (None,)
    with schema.transaction(copy, "DEFERRED"):
        keepers = _removed_work_trees(copy, party)
        if received is None:
            keepers.append(party.work_tree)
        query = f"SELECT name, content FROM copied_drafts WHERE work_tree {AMONG}"
        drafts = dict(copy.execute(query, (array(keepers),)))
        reached = revision(copy)
        if reached == received and not drafts:
            return None
        # A copy that is behind what we had from it was made anew.
        since = received if received and received <= reached else 0
        rows = _rows(copy, _changed(copy, since)).values()
        placed = [_placed(copy, row, party) if isinstance(row, Binding) else row for row in rows]
        return News(party.project, reached, placed, drafts, _sent(copy, party))


def receive(db: sqlite3.Connection, news: News) -> list[Row]:
    """Take in the news. Gives the rows that changed anything here."""
    held, edited = _rows(db, [row.id for row in news.rows]), _edited(db, news.sent)
    taken = []
    for row in news.rows:
        ours = held.get(row.id)
        if ours is None and isinstance(row, Handover):
            continue
        if ours and (is_shared(ours) or _prevails(ours, row, edited=row.id in edited)):
            continue
        if isinstance(ours, Binding) and isinstance(row, Binding):
            row = _rebound(row, ours)
        if row == ours:
            continue
        if ours:
            drop(db, ours)
        if not isinstance(row, Handover):
            put(db, row, edited=False)
        taken.append(row)
    for name, content in news.drafts.items():
        ledger.inherit_draft(db, name, content)
    db.execute("REPLACE INTO received VALUES (?, ?)", (news.project, news.revision))
    return taken


def send(db: sqlite3.Connection, copy: sqlite3.Connection, party: Party) -> None:
    """Give the copy what has changed here since the last time."""
    if _sent(copy, party) >= revision(db):
        return
    with schema.transaction(copy):
        sent, earlier = _sent(copy, party), revision(copy)
        with schema.transaction(db, "DEFERRED"):
            reached, changed, edited = revision(db), _changed(db, sent), _edited(db, sent)
            rows = _rows(db, changed)
            names = [key.removeprefix(_DRAFT) for key in changed if key.startswith(_DRAFT)]
            drafts = ledger.drafts(db, names)
        held = _rows(copy, rows)
        for row in rows.values():
            _send_row(copy, row, held.get(row.id), edited=row.id in edited)
            if isinstance(row, Binding) and not row.shared:
                placement = row.id, party.work_tree, json.encode(_Placement.of(row)).decode()
                copy.execute("REPLACE INTO placements VALUES (?, ?, ?)", placement)
        keepers = array([party.work_tree, *_removed_work_trees(copy, party)])
        ended = f"DELETE FROM copied_drafts WHERE work_tree {AMONG} AND name {AMONG}"
        copy.execute(ended, (keepers, array(names)))
        kept = ((party.work_tree, name, content) for name, content in drafts.items())
        copy.executemany("INSERT INTO copied_drafts VALUES (?, ?, ?)", kept)
        copy.execute("REPLACE INTO copied VALUES (?, ?)", (party.work_tree, reached))
        later = revision(copy)
    if later != earlier:  # our own changes are no news to us
        statement = "UPDATE received SET revision = ? WHERE project = ? AND revision = ?"
        db.execute(statement, (later, party.project, earlier))


def noted_files(db: sqlite3.Connection) -> set[str]:
    """The files that the rows of a store are in."""
    return {file_of(row.symbol) for kind in BOUND for row in select(db, kind)}


class _Placement(Struct):
    """What differs between work trees of a `Binding`, and the user's choice that it follows."""

    placed: str
    symbol: str
    id_scheme: int
    status: RuneStatus
    seen: str | None
    seen_at: str
    doubted: int
    hints: tuple[str, ...]

    @classmethod
    def of(cls, row: Binding) -> "_Placement":
        return cls(
            placed=row.placed,
            symbol=row.symbol,
            id_scheme=row.id_scheme,
            status=row.status,
            seen=row.seen or row.anchor,  # it may be laid over a later anchor
            seen_at=row.seen_at,
            doubted=int(row.doubted),
            hints=row.hints,
        )


def _placed(copy: sqlite3.Connection, row: Binding, party: Party) -> Binding:
    """The row where this work tree last had it, or else where another last saw its symbol."""
    query = (
        "SELECT work_tree = ?2 AS own, binding FROM placements WHERE id = ?1"
        " ORDER BY own DESC, rowid DESC"
    )
    for own, stored in copy.execute(query, (row.id, party.work_tree)):
        placement = json.decode(stored, type=_Placement)
        if placement.placed == row.placed and (own or placement.status == "current"):
            row = replace(row, **asdict(placement))
            row = replace(row, seen=None) if row.seen == row.anchor else row
            break
    return replace(row, settled=False)


def _rebound(theirs: Binding, ours: Binding) -> Binding:
    """What another work tree wrote, on our own symbol unless the user has chosen a new one."""
    if theirs.placed != ours.placed:
        return theirs
    row = replace(theirs, **asdict(_Placement.of(ours)))
    if theirs.anchor == ours.anchor:
        return replace(row, seen=ours.seen, settled=ours.settled)
    return replace(row, doubted=ours.doubted and ours.symbol != theirs.anchor_id)


def _send_row(copy: sqlite3.Connection, row: Row, held: Row | None, edited: bool) -> None:
    if is_shared(row):
        if held is None or isinstance(held, Handover):
            return
        row = Handover(id=row.id, updated=getattr(row, "updated", ""))
    elif row == held or (held and not _prevails(row, held, edited)):
        return
    if held:
        drop(copy, held)
    if not isinstance(row, Binding):
        copy.execute("DELETE FROM placements WHERE id = ?", (row.id,))
    put(copy, row, edited=False)


def _prevails(ours: Row, theirs: Row, edited: bool) -> bool:
    """Whether our row counts, and not the copy's. An `edited` one has an edit yet to send."""
    if isinstance(ours, HeatRow):  # it says only where it is bound
        return True
    our_time, their_time = getattr(ours, "updated", ""), getattr(theirs, "updated", "")
    if edited:
        return type(ours) is not type(theirs) or our_time >= their_time
    if isinstance(theirs, Handover):
        return False
    return (our_time, _anchor_format(ours)) > (their_time, _anchor_format(theirs))


def _anchor_format(row: Row) -> str:
    """A rekey may give a row its first anchor, or one of a later format."""
    return (getattr(row, "anchor", None) or "").partition(":")[0]


def _rows(db: sqlite3.Connection, ids: Iterable[str]) -> dict[str, Row]:
    among = f"WHERE id {AMONG}", array(ids)
    kinds: tuple[type[Row], ...] = Handover, *TRAVELLING
    return {row.id: row for kind in kinds for row in select(db, kind, *among)}


def _changed(db: sqlite3.Connection, since: int) -> list[str]:
    return [key for (key,) in db.execute("SELECT id FROM changes WHERE revision > ?", (since,))]


def _edited(db: sqlite3.Connection, since: int) -> set[str]:
    query = (
        "SELECT id FROM changes JOIN edits USING (id)"
        " WHERE changes.revision > ?1 AND edits.revision > ?1"
    )
    return {key for (key,) in db.execute(query, (since,))}


def _sent(copy: sqlite3.Connection, party: Party) -> int:
    query = "SELECT revision FROM copied WHERE work_tree = ?"
    (sent,) = copy.execute(query, (party.work_tree,)).fetchone() or (0,)
    return int(sent)


def _removed_work_trees(copy: sqlite3.Connection, party: Party) -> list[str]:
    names = (name for (name,) in copy.execute("SELECT work_tree FROM copied"))
    return [name for name in names if name != party.work_tree and is_removed(party.common, name)]
