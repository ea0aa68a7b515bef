"""Keeping the store and `.runes/` in step.

`take_in` runs before every piece of work, so a pull, a checkout or an edit by hand needs no
command. Only `publish` writes files, and only a change by the user leads there.
"""

import sqlite3
from collections.abc import Collection, Mapping
from contextlib import suppress
from enum import Enum, auto
from typing import TypeVar

from msgspec.structs import replace

from synapse.facts.text import digest
from synapse.memory import bindings, places, records
from synapse.memory.rows import Binding, Deletion, MemberRow, RuneRow, SigilRow, new_id
from synapse.memory.shared import folder, ledger
from synapse.memory.store import Memory, Store
from synapse.memory.tables import drop, get, put
from synapse.model.errors import InvalidInputError, SynapseError
from synapse.system.git.layout import find_repository, head_commit
from synapse.system.paths import SHARED

_Record = RuneRow | SigilRow | MemberRow
_Filed = TypeVar("_Filed", RuneRow, SigilRow)


class Change(Enum):
    """What the user did to a rune or a sigil."""

    WORDING = auto()  # the file's last line stays, so that git can merge a confirmation
    WHOLE = auto()


def take_in(store: Store, memory: Memory) -> None:
    """Make the shared rows say what the files say."""
    signature = folder.signature(store.root)
    if signature.is_settled and ledger.is_in_step(memory.db, signature.text):
        return
    stamps = folder.stamps(store.root)
    differing = _differing(memory.db, stamps)
    touched = _merely_touched(store.root, memory.db, differing & stamps.keys())
    is_worth_noting = bool(stamps) and signature.is_settled and memory.keeps_changes
    if touched == differing and not is_worth_noting:
        return
    with memory.transaction() as db:
        stamps = folder.stamps(store.root)  # again, now that no other command can be writing one
        differing = _differing(db, stamps)
        made_private = _let_go(store.root, db, differing - stamps.keys())
        _read_files(store.root, db, {name: stamps[name] for name in differing & stamps.keys()})
        problems = {name: why for name, why in ledger.problems(db).items() if name in differing}
        ledger.mark_in_step(db, signature.text if signature.is_settled and stamps else "")
    if not memory.durable:  # or it would be said at every read
        return
    for name in sorted(problems.keys() - touched):
        store.notify(f"{folder.path_of(name)} is left out, as {problems[name]}")
    if made_private:
        store.notify(
            f"{len(made_private)} file(s) of {SHARED}/ vanished before they were committed, and"
            f" what they held is private until they return: {', '.join(made_private[:10])}"
        )


def publish(root: str, db: sqlite3.Connection, changes: Mapping[str, Change]) -> None:
    """Make the files of these shared runes and sigils say what their rows say, or delete them."""
    contents = {
        folder.name_of(record_id): _content(root, db, record_id, change)
        for record_id, change in changes.items()
    }
    known, drafts = ledger.digests(db, contents), ledger.drafts(db, contents)
    for written in filter(None, contents.values()):
        folder.check_size(written)
    for name, content in contents.items():
        if content is None:
            ledger.forget(db, name)
            folder.write(root, name, None)
        elif digest(content) != known.get(name):
            ledger.record(db, name, folder.UNSURE, digest(content))
            if name in drafts or name not in known:
                ledger.keep_draft(db, name, content)
            folder.write(root, name, content)


def begin(store: Store) -> None:
    """Make `.runes/` if there is none, and say so if git would not take it."""
    folder.create(store.root)
    if find_repository(store.root):
        from synapse.system.git.ancestry import is_ignored

        with suppress(SynapseError):
            if is_ignored(store.root, folder.path_of(folder.name_of("any"))):
                store.notify(f"git ignores {SHARED}/; add the line !{SHARED}/ to .gitignore")


def shared(db: sqlite3.Connection, row: _Filed) -> _Filed:
    """Make a private rune or sigil a shared one. One whose id cannot name a file gets another."""
    members: list[MemberRow] = records.members(db, row.id)
    if not folder.is_portable(row.id):
        records.delete(db, [row, *members])
        row = replace(row, id=new_id())
        members = [replace(member, id=new_id(), sigil=row.id) for member in members]
    put(db, row := replace(row, shared=True))
    for member in members:
        put(db, replace(member, shared=True))
    return row


def refuse_unread(db: sqlite3.Connection, spelling: str) -> None:
    """Raise `InvalidInputError` if this is the id of a file that cannot be read, or its start."""
    for name, problem in ledger.problems(db).items():
        if len(spelling) >= records.SHORTEST_PREFIX and name.startswith(spelling):
            raise InvalidInputError(
                f"{folder.path_of(name)} is left out, as {problem}", remedy="mend that file first"
            )


def _differing(db: sqlite3.Connection, stamps: dict[str, str]) -> set[str]:
    known = ledger.stamps(db)
    unsure = {name for name, stamp in stamps.items() if stamp == folder.UNSURE}
    if known == stamps:
        return unsure
    return unsure | {name for name, _ in known.items() ^ stamps.items()}


def _merely_touched(root: str, db: sqlite3.Connection, names: Collection[str]) -> set[str]:
    known = ledger.digests(db, names)
    return {name for name in known if _load(root, name)[1] == known[name]}


def _load(root: str, name: str) -> tuple[bytes | InvalidInputError, str]:
    """A file's content or why it has none, and a digest of either."""
    try:
        content = folder.read(root, name)
    except InvalidInputError as error:
        return error, digest(str(error).encode())
    return content, digest(content)


def _read_files(root: str, db: sqlite3.Connection, stamps: dict[str, str]) -> None:
    known, drafts = ledger.digests(db, stamps), set(ledger.drafts(db, stamps))
    drafts |= _uncommitted(root, stamps.keys() - known.keys())
    for name, stamp in sorted(stamps.items()):
        content, hashed = _load(root, name)
        if hashed == known.get(name):
            ledger.restamp(db, {name: stamp})
            continue
        try:
            if isinstance(content, InvalidInputError):
                raise content
            _arrive(db, folder.id_of(name), content)
        except InvalidInputError as error:
            ledger.record(db, name, stamp, hashed, problem=str(error))
            _drop_shared(db, folder.id_of(name))
        else:
            ledger.record(db, name, stamp, hashed)
            if name in drafts:
                ledger.keep_draft(db, name, content)


def _arrive(db: sqlite3.Connection, record_id: str, content: bytes) -> None:
    from synapse.memory.shared import markdown

    rows = markdown.read(record_id, content)
    if len({row.id for row in rows}) < len(rows) or any(_is_taken(db, row) for row in rows):
        raise InvalidInputError("it uses an id that another rune or sigil has")
    held = {row.id: row for row in records.with_members(db, record_id)}
    for row in rows:
        ours = held.pop(row.id, None)
        if isinstance(row, RuneRow) and isinstance(ours, RuneRow) and _is_later_edit(ours, row):
            put(db, replace(ours, id=new_id()))
        if isinstance(row, Binding) and isinstance(ours, Binding):
            row = _bound_like(db, row, ours)
        drop(db, Deletion(id=row.id, updated=""))
        put(db, row)
    for row in held.values():
        if row.shared:
            drop(db, row)
        else:
            records.delete(db, [row])


def _is_taken(db: sqlite3.Connection, row: _Record) -> bool:
    """Whether its id belongs to a row of another kind, or to another sigil's member."""
    held = get(db, RuneRow, row.id) or get(db, SigilRow, row.id) or get(db, MemberRow, row.id)
    if isinstance(held, MemberRow) and isinstance(row, MemberRow):
        return held.sigil != row.sigil
    return held is not None and type(held) is not type(row)


def _is_later_edit(ours: RuneRow, theirs: RuneRow) -> bool:
    """Whether a private rune says something that its returning file does not."""
    return not ours.shared and ours.text != theirs.text and ours.updated > theirs.updated


def _bound_like(db: sqlite3.Connection, row: bindings.B, ours: Binding) -> bindings.B:
    """A file that names the anchor we know does not know better where its symbol is now."""
    last, theirs, known = bindings.last_seen(row), bindings.confirmed(row), bindings.confirmed(ours)
    is_moved_by_hand = last is not None and last.fingerprint.id != row.symbol
    if theirs and known and bindings.same_anchor(theirs, known) and not is_moved_by_hand:
        return bindings.standing_as(row, ours)
    places.forget(db, row.id)
    return row


def _let_go(root: str, db: sqlite3.Connection, names: Collection[str]) -> list[str]:
    """Delete what these files held, unless git never had them. Gives the ids that stay."""
    drafts = ledger.drafts(db, names)
    unsaved = _never_committed(root, drafts)
    for name in names:
        if name in unsaved:
            _make_private(db, folder.id_of(name), drafts[name])
        else:
            _drop_shared(db, folder.id_of(name))
        ledger.forget(db, name)
    return sorted(map(folder.id_of, unsaved))


def _make_private(db: sqlite3.Connection, record_id: str, draft: bytes) -> None:
    if not records.with_members(db, record_id):  # as after `git clean -x`
        with suppress(InvalidInputError):
            _arrive(db, record_id, draft)
    for row in records.with_members(db, record_id):
        put(db, replace(row, shared=False))


def _drop_shared(db: sqlite3.Connection, record_id: str) -> None:
    for row in records.with_members(db, record_id):
        if row.shared:
            drop(db, row)


def _uncommitted(root: str, names: Collection[str]) -> set[str]:
    """Those that the commit which is checked out lacks."""
    if not names or not find_repository(root):
        return set()
    from synapse.system.git.ancestry import committed_in

    committed: set[str] = set()
    with suppress(SynapseError):
        if head := head_commit(root):
            committed = committed_in(root, head, SHARED)
    return {name for name in names if folder.path_of(name) not in committed}


def _never_committed(root: str, names: Collection[str]) -> set[str]:
    """Outside a repository, a file that is gone was deleted. If git fails, nothing is lost."""
    if not names or not find_repository(root):
        return set()
    from synapse.system.git.ancestry import ever_committed

    committed: set[str] = set()
    with suppress(SynapseError):
        committed = ever_committed(root, SHARED, [folder.path_of(name) for name in names])
    return {name for name in names if folder.path_of(name) not in committed}


def _content(root: str, db: sqlite3.Connection, record_id: str, change: Change) -> bytes | None:
    from synapse.memory.shared import markdown

    if sigil := get(db, SigilRow, record_id):
        members = records.members(db, record_id)
        return markdown.write_sigil(sigil, [bindings.for_others(member) for member in members])
    if not (rune := get(db, RuneRow, record_id)):
        return None
    if change is Change.WORDING:
        filed, *_ = markdown.read(record_id, folder.read(root, folder.name_of(record_id)))
        if isinstance(filed, RuneRow):
            return markdown.write_rune(replace(filed, text=rune.text, tags=rune.tags))
    return markdown.write_rune(bindings.for_others(rune))
