"""How two generations differ, symbol by symbol, whichever process published them."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import asdict

from synapse.facts.file import Definition
from synapse.lineage.fingerprint import Fingerprint, fingerprints, same_code
from synapse.lineage.matching import match
from synapse.model.changes import Renamed
from synapse.model.live import Update
from synapse.model.records import Symbol
from synapse.store.catalog import revisions
from synapse.store.catalog.reader import Catalog
from synapse.store.delta import is_shift


class Version(NamedTuple):
    """One state of a file."""

    path: str
    outline: Sequence[Definition]
    source: bytes


class Heirs(NamedTuple):
    """What each old id became, and the old ids of those whose code is not what it was."""

    became: dict[str, str]
    edited: set[str]


def difference(
    before: Catalog | None, after: Catalog, is_copy: Callable[[str, Container[str]], bool]
) -> Update:
    """`is_copy` tells whether a new id repeats a symbol that is not among the given ones."""
    touched = revisions.files_between(before, after) if before else None
    known, current = _contents(before, touched) if before else {}, _contents(after, touched)
    paths = sorted(p for p in known.keys() | current.keys() if known.get(p) != current.get(p))
    old = [stored(before, path) for path in paths] if before else []
    new = [stored(after, path) for path in paths]
    was, now = _symbols(old), _symbols(new)
    became, edited = heirs(old, new, lambda symbol_id: is_copy(symbol_id, now))
    former = {new_id: old_id for old_id, new_id in became.items()}
    kept = [(was[i], s) for i, s in now.items() if former.get(i) == i and was[i] != s]
    return Update(
        files=tuple(paths),
        added=tuple(symbol for i, symbol in now.items() if i not in former),
        removed=tuple(symbol for i, symbol in was.items() if i not in became),
        changed=tuple(pair[1] for pair in kept if not is_shift(*pair)),
        shifted=tuple(pair[1] for pair in kept if is_shift(*pair)),
        renamed=tuple(
            Renamed(**asdict(symbol), former_id=former[i], edited=former[i] in edited)
            for i, symbol in now.items()
            if former.get(i, i) != i
        ),
    )


def stored(catalog: Catalog, path: str) -> Version:
    """A file as it was indexed."""
    return Version(path, catalog.outline(path), catalog.source(path))


def heirs(
    old: Sequence[Version], new: Sequence[Version], is_copy: Callable[[str], bool] = lambda _: False
) -> Heirs:
    """Pair symbols by the rules that runes follow."""
    was, now = ({d.id: d.content_hash for v in side for d in v.outline} for side in (old, new))
    if not (was and now):
        return Heirs({}, set())
    if was.keys() == now.keys() and len(edited := {i for i in was if was[i] != now[i]}) <= 1:
        return Heirs({symbol_id: symbol_id for symbol_id in was}, edited)
    before, after = _prints(old), _prints(new)
    became = match(list(before.values()), list(after.values()), is_copy=is_copy)
    return Heirs(became, {a for a, b in became.items() if not same_code(before[a], after[b])})


def _contents(catalog: Catalog, paths: set[str] | None) -> dict[str, tuple[str, str]]:
    """What tells the versions of a file apart: for these files, or for all."""
    digests = catalog.digests(paths)
    files = catalog.files(paths or ()) if digests else {}
    return {path: (files[path].language, digest) for path, digest in digests.items()}


def _symbols(versions: Iterable[Version]) -> dict[str, Symbol]:
    return {d.id: d.symbol(version.path) for version in versions for d in version.outline}


def _prints(versions: Iterable[Version]) -> dict[str, Fingerprint]:
    return {taken.id: taken for v in versions for taken in fingerprints(v.outline, v.source)}
