"""The lookups of one file's resolution, each noted so that a change can invalidate it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from synapse.facts.file import Declaration
from synapse.facts.language import Language
from synapse.facts.lookups import EVERY_NAME, EVERY_SCOPE, FILES, SYMBOLS, Bundle, key_of, pack
from synapse.resolve.project import Asked, Project

T = TypeVar("T")

_LEAST_BUNDLED = 200  # lookups


class Recorder:
    """The part of `World` that reads the project."""

    def __init__(self, project: Project, language: Language) -> None:
        self.lookups: Asked = set()
        self.project, self.language = project, language
        self._view = project.seen_by(language)

    def declared(self, scope: str, name: str) -> Sequence[Declaration]:
        key, declarations = self._view[scope, name]
        self.lookups.add(key)
        return declarations

    def declared_in(self, scope: str) -> Mapping[str, Sequence[Declaration]]:
        self.lookups.add(key_of(scope, EVERY_NAME))
        return self._view.names_in(scope)

    def declaring(self, scopes: frozenset[str], name: str) -> Sequence[str]:
        self.lookups.add(key_of(EVERY_SCOPE, name))
        return self._view.declaring(scopes, name)

    def has_file(self, path: str) -> bool:
        self.lookups.add(key_of(FILES, path))
        return self.project.source.has_file(path)

    def symbols_named(self, name: str) -> Sequence[str]:
        self.lookups.add(key_of(SYMBOLS, name))
        return sorted(self.project.source.ids_named(name))

    def remember(self, key: Hashable, compute: Callable[..., T], *args: Any) -> T:
        known: tuple[T, Asked] | None = self.project.remembered.get(key)
        if known is None:
            outer, self.lookups = self.lookups, set()
            try:
                known = self.project.remembered[key] = compute(*args), self._bundled()
            finally:
                self.lookups = outer
        self.lookups |= known[1]
        return known[0]

    def packed_lookups(self) -> bytes:
        """The lookups so far, without those that are in `bundles`."""
        return pack(self.lookups - self.project.bundles)  # type: ignore[arg-type]

    def bundles(self) -> list[Bundle]:
        """The long searches that were used so far, each packed by itself."""
        return sorted(self.project.bundles & self.lookups)

    def _bundled(self) -> Asked:
        """The lookups of a remembered answer, as one item if there are many."""
        if len(self.lookups) < _LEAST_BUNDLED:
            return self.lookups
        own = self.packed_lookups()
        self.project.bundles.add(own)
        return {own, *self.bundles()}
