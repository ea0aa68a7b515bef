"""Which symbols a commit changed, given the versions of its files on either side."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from synapse.facts.file import Definition
from synapse.facts.packed import unpack_source
from synapse.lineage.fingerprint import Fingerprint, fingerprints
from synapse.lineage.matching import match
from synapse.model.history import Change, weight_of
from synapse.model.ids import file_of
from synapse.model.records import Diagnostic


class Version(NamedTuple):
    """A file at one time, its `source` packed. One that was skipped has no outline."""

    outline: Sequence[Definition]
    source: bytes
    diagnostics: Sequence[Diagnostic]

    @property
    def broken(self) -> bool:
        return any(diagnostic.code == "syntax-error" for diagnostic in self.diagnostics)


# A file before and after; `None` where it does not exist.
Sides = tuple[Version | None, Version | None]


def changes_of(parents: Sequence[Mapping[str, Sides]], time: int) -> list[Change]:
    """Compare a commit with each parent, of which only the files that differ are given.

    A merge edits only what it made itself: a symbol that its parents agree on, and that it
    does not. Whatever else differs was edited by the commits that it joins.
    """
    compared = [_compare(number, files, time) for number, files in enumerate(parents)]
    if len(compared) > 1:
        own = set.intersection(
            *({(c.after, was) for c, was in side if c.edited} for side in compared)
        )
        for change, was in (pair for side in compared for pair in side):
            change.edited = change.parent == 0 and (change.after, was) in own
        compared = [[(c, was) for c, was in side if c.edited or _rekeys(c)] for side in compared]
    changes = [change for side in compared for change, _ in side]
    weight = weight_of(sum(change.edited for change in changes))
    for change in changes:
        change.weight = weight * change.edited
    return changes


def _rekeys(change: Change) -> bool:
    return change.before not in (None, change.after)


def _compare(parent: int, files: Mapping[str, Sides], time: int) -> list[tuple[Change, str]]:
    """Each change, with the hash that its symbol had before."""
    readable = {
        path: sides for path, sides in files.items() if all(v is None or v.outline for v in sides)
    }
    olds = [old for old, _ in readable.values() if old]
    news = [new for _, new in readable.values() if new]
    was, now = _hashes(olds), _hashes(news)
    became = _lineage(olds, news, was, now)
    # What a syntax error hides has not gone, and what its mending reveals is not new.
    both = {path: (old, new) for path, (old, new) in readable.items() if old and new}
    broke = {path for path, (old, new) in both.items() if new.broken and not old.broken}
    mended = {path for path, (old, new) in both.items() if old.broken and not new.broken}
    changes = []
    for old, old_hash in was.items():
        new = became.get(old)
        if new is None:
            if old in now or file_of(old) not in broke:
                changes.append((Change(parent, old, None, old_hash, False, time), old_hash))
        elif new != old or now[new] != old_hash:
            changes.append(
                (Change(parent, old, new, now[new], now[new] != old_hash, time), old_hash)
            )
    taken = set(became.values())
    for new, new_hash in now.items():
        if new not in taken:
            edited = file_of(new) not in mended
            changes.append((Change(parent, None, new, new_hash, edited, time), ""))
    return changes


def _lineage(
    olds: list[Version], news: list[Version], was: dict[str, str], now: dict[str, str]
) -> dict[str, str]:
    """Most commits only edit bodies, which the symbols that differ are enough to show.

    Only files in which more than that happened are matched whole, with all their neighbours.
    """
    became = {symbol_id: symbol_id for symbol_id in was}
    differing = {symbol_id for symbol_id, _ in was.items() ^ now.items()}
    doubtful = differing & was.keys()
    if not doubtful or (len(differing) == 1 and was.keys() == now.keys()):
        return became
    glance = match(_fingerprints(olds, differing), _fingerprints(news, differing))
    if not (unsure := {old for old in doubtful if glance.get(old) != old}):
        return became
    stayed = doubtful - unsure
    paths = set(map(file_of, differing - stayed))
    whole = {symbol_id for symbol_id in was.keys() | now.keys() if file_of(symbol_id) in paths}
    matched = match(_fingerprints(olds, whole), _fingerprints(news, whole))
    return {old: old for old in was if old not in whole} | matched


def _hashes(versions: Iterable[Version]) -> dict[str, str]:
    return {d.id: d.content_hash for version in versions for d in version.outline}


def _fingerprints(versions: Iterable[Version], ids: set[str]) -> list[Fingerprint]:
    holding = (v for v in versions if any(definition.id in ids for definition in v.outline))
    return [f for v in holding for f in fingerprints(v.outline, unpack_source(v.source), ids)]
