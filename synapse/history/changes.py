"""Which symbols a commit changed, given the versions of its files on either side."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from synapse.facts.file import Definition
from synapse.facts.packed import unpack_source
from synapse.lineage.fingerprint import Fingerprint, fingerprints
from synapse.lineage.matching import match
from synapse.model.history import Change, weight_of
from synapse.model.ids import SymbolId, file_of, module_id, ordinal_of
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
    merge = len(parents) > 1
    compared = [_compare(number, files, time, merge) for number, files in enumerate(parents)]
    if merge:
        own = set.intersection(
            *({(c.after, was) for c, was in side if c.edited} for side in compared)
        )
        for change, was in (pair for side in compared for pair in side):
            change.edited = change.parent == 0 and (change.after, was) in own
        compared = [[(c, was) for c, was in side if c.edited or _rekeys(c)] for side in compared]
    changes = [change for side in compared for change, _ in side]
    weight = weight_of(sum(change.edited for change in changes))
    for change in changes:
        change.weight = weight if change.edited else 0.0
    return changes


def _rekeys(change: Change) -> bool:
    return change.before not in (None, change.after)


def _compare(
    parent: int, files: Mapping[str, Sides], time: int, merge: bool
) -> list[tuple[Change, str]]:
    """Each change, with the hash that its symbol had before."""
    readable = {
        path: sides for path, sides in files.items() if all(v is None or v.outline for v in sides)
    }
    olds = [old for old, _ in readable.values() if old]
    news = [new for _, new in readable.values() if new]
    was, now = _hashes(olds), _hashes(news)
    became = _lineage(olds, news, was, now, merge)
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
    olds: list[Version], news: list[Version], was: dict[str, str], now: dict[str, str], merge: bool
) -> dict[str, str]:
    """Most commits only edit bodies, so matching is kept to the symbols that are in doubt.

    A merge repeats all that its branches did. It is matched on those symbols alone, and any other
    commit with the files that they are in and all that it edited, whose changed calls tell more.
    """
    became = {symbol_id: symbol_id for symbol_id in was}
    differing = {symbol_id for symbol_id, _ in was.items() ^ now.items()}
    if differing.isdisjoint(was) or (len(differing) == 1 and was.keys() == now.keys()):
        return became
    doubtful = (was.keys() ^ now.keys()) | _reshuffled(olds, news, differing)
    if doubtful.isdisjoint(was) and not merge:  # a name may be taken over along with an edit
        glance = match(_fingerprints(olds, differing), _fingerprints(news, differing))
        doubtful |= {old for old in differing & was.keys() if glance.get(old) != old}
    if doubtful.isdisjoint(was):
        return became
    paths = set(map(file_of, doubtful))
    if differing.isdisjoint(now):  # they went, and there is nothing that they could have become
        return {old: old for old in was if old not in doubtful}
    if merge:
        matched = doubtful | set(map(module_id, paths))
    else:
        matched = differing | {i for i in was.keys() | now.keys() if file_of(i) in paths}
    found = match(_fingerprints(olds, matched), _fingerprints(news, matched))
    return {old: old for old in was if old not in matched} | found


def _reshuffled(olds: list[Version], news: list[Version], differing: set[str]) -> set[str]:
    """The differing ids that may belong to other symbols now, although both sides have them.

    Those are namesakes, whose ordinals shift, and ids whose text is found under another name.
    """
    was, now = _nameless_texts(olds, differing), _nameless_texts(news, differing)
    moved_texts = set(was.values()) & set(now.values())
    swapped = {i for i, text in (*was.items(), *now.items()) if text in moved_texts}
    numbered = {symbol_id for symbol_id in differing if ordinal_of(symbol_id)}
    firsts = {str(replace(SymbolId.parse(symbol_id), ordinal=0)) for symbol_id in numbered}
    return swapped | numbered | (firsts & differing)


def _nameless_texts(versions: list[Version], ids: set[str]) -> dict[str, bytes]:
    texts = {}
    for version in versions:
        wanted = [d for d in version.outline if d.id in ids and d.kind != "module"]
        source = unpack_source(version.source) if wanted else b""
        for d in wanted:
            name_end = d.name_start + len(d.name.encode())
            texts[d.id] = source[d.start : d.name_start] + source[name_end : d.end]
    return texts


def _hashes(versions: Iterable[Version]) -> dict[str, str]:
    return {d.id: d.content_hash for version in versions for d in version.outline}


def _fingerprints(versions: Iterable[Version], ids: set[str]) -> list[Fingerprint]:
    holding = (v for v in versions if any(definition.id in ids for definition in v.outline))
    return [f for v in holding for f in fingerprints(v.outline, unpack_source(v.source), ids)]
