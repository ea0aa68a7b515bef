"""A published generation, as a rekey and the runes see it."""

from collections.abc import Container, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from synapse.facts.file import Definition
from synapse.lineage.fingerprint import Anchor, Fingerprint, fingerprints
from synapse.memory.seen import SeenFile, pack_ids
from synapse.model.ids import file_of
from synapse.model.records import Diagnostic
from synapse.store.catalog import revisions
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot

if TYPE_CHECKING:
    from synapse.lineage.likeness import Profile

_MOST_LOOKALIKES = 8
_MOST_NAMESAKES = 30
_WHOLE_FILE = 10**6


class LiveGraph:
    """Made for one piece of work, during which it keeps what it has read."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.catalog = catalog = snapshot.catalog
        self._outlines: dict[str, dict[str, Definition]] = {}

        def profiles(path: str) -> "dict[str, Profile]":
            from synapse.lineage.likeness import Profile

            taken = fingerprints(
                catalog.outline(path), catalog.source(path), None, _language(catalog, path)
            )
            return {fingerprint.id: Profile(fingerprint) for fingerprint in taken}

        self.profiles = snapshot.cached("profiles", lambda: lru_cache(maxsize=8)(profiles))

    def digests(self) -> dict[str, str]:
        """The digest of each file."""
        return self.snapshot.cached("digests", self.catalog.digests)

    def follow(self, earlier: "LiveGraph") -> None:
        """Have `digests` from those of an earlier generation, where few files differ."""
        if touched := revisions.files_between(earlier.catalog, self.catalog):
            digests = earlier.digests().copy()
            for path in touched:
                digests.pop(path, None)
            self.snapshot.cached("digests", lambda: digests | self.catalog.digests(touched))

    def language(self, path: str) -> str:
        """That of a file; empty if it is not indexed."""
        return _language(self.catalog, path)

    def definitions(self, path: str) -> dict[str, Definition]:
        """Those of a file by id, in the order of its outline."""
        if path not in self._outlines:
            self._outlines[path] = {d.id: d for d in self.catalog.outline(path)}
        return self._outlines[path]

    def outline(self, path: str) -> list[Definition]:
        """The definitions of a file; none if it is not indexed."""
        return list(self.definitions(path).values())

    def definition(self, symbol_id: str) -> Definition | None:
        """The definition with this id, if it lives."""
        return self.definitions(file_of(symbol_id)).get(symbol_id)

    def fingerprints(self, ids: Iterable[str]) -> dict[str, Fingerprint]:
        """Those of the live ones among `ids`."""
        wanted = {symbol_id for symbol_id in ids if self.definition(symbol_id)}
        return {
            fingerprint.id: fingerprint
            for path in sorted(set(map(file_of, wanted)))
            for fingerprint in fingerprints(
                self.outline(path), self.catalog.source(path), wanted, self.language(path)
            )
        }

    def anchor(self, symbol_id: str) -> Anchor:
        """A live symbol's fingerprint, with the symbols that could be mistaken for it."""
        from synapse.lineage.likeness import rank

        profiles = self.profiles(file_of(symbol_id))
        own = profiles[symbol_id]
        alike = rank(own, (p for p in profiles.values() if p is not own), _MOST_LOOKALIKES)
        others = dict.fromkeys([*alike, *self._doubles(self.definitions(own.file)[symbol_id])])
        others.pop(symbol_id, None)
        return Anchor(own.fingerprint, tuple(others))

    def is_copy(self, symbol_id: str, changed: Container[str]) -> bool:
        """Whether a symbol repeats, verbatim, one that is not among the `changed` ids."""
        return any(twin not in changed for twin in self._twins(symbol_id))

    def namesakes(self, name: str) -> list[str]:
        """The symbols with a name, unless it is so common that it tells nothing."""
        ids = self.catalog.ids_named(name)
        return ids if len(ids) <= _MOST_NAMESAKES else []

    def errors(self, path: str) -> int:
        """How many places of a file could not be read."""
        return _errors(self.catalog.diagnostics(path))

    def seen_file(self, path: str) -> SeenFile:
        """A file as the store records it."""
        ids = pack_ids(self.definitions(path))
        return SeenFile(path, self.digests()[path], self.errors(path), None, ids)

    def seen_files(self) -> list[SeenFile]:
        """`seen_file` for the whole project."""
        ids: dict[str, list[str]] = {}
        for symbol_id in self.catalog.ids().values():
            ids.setdefault(file_of(symbol_id), []).append(symbol_id)
        errors = {d.path: self.errors(d.path) for d in self.catalog.diagnostics()}
        return [
            SeenFile(path, digest, errors.get(path, 0), None, pack_ids(ids.get(path, ())))
            for path, digest in self.digests().items()
        ]

    def _doubles(self, own: Definition) -> list[str]:
        """Symbols of any file that have its code, its qualified name, or its size and signature."""
        named = [s for s in self.catalog.named(own.name).values() if s.kind == own.kind]
        copies = [s.id for s in named if s.content_hash == own.content_hash]
        namesakes = [s.id for s in named if s.qualified_name == own.qualified_name]
        shaped = self.catalog.ids_shaped_like(own, _MOST_LOOKALIKES + 1)
        return [*copies[: _MOST_LOOKALIKES + 1], *namesakes[: _MOST_LOOKALIKES + 1], *shaped]

    def _twins(self, symbol_id: str) -> list[str]:
        own = self.definition(symbol_id)
        if not own or own.kind == "module":
            return []
        # The hash of a type leaves out its members, so it cannot tell a copy.
        outline = self.outline(file_of(symbol_id))
        if any(d.parent >= 0 and outline[d.parent] is own for d in outline):
            return []
        named = self.catalog.named(own.name).values()
        return [s.id for s in named if s.content_hash == own.content_hash and s.id != symbol_id]


def _language(catalog: Catalog, path: str) -> str:
    state = catalog.files([path]).get(path)
    return state.language if state else ""


def _errors(diagnostics: list[Diagnostic]) -> int:
    """How many places of a file could not be read. Being skipped counts for more than any."""
    total = 0
    for diagnostic in diagnostics:
        if diagnostic.code == "syntax-error":
            total += diagnostic.places
        elif diagnostic.code != "resolution-failed":
            total += _WHOLE_FILE
    return total
