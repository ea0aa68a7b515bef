"""The lookups of one file's resolution, each noted so that a change can invalidate it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar, cast

from synapse.facts.file import Declaration
from synapse.facts.language import Language
from synapse.facts.lookups import EVERY_NAME, EVERY_SCOPE, FILES, SYMBOLS, Bundle, Lookup, pack
from synapse.resolve.project import Project

T = TypeVar("T")

_LEAST_BUNDLED = 200  # lookups


class Recorder:
    """The part of `World` that reads the project."""

    def __init__(self, project: Project, language: Language) -> None:
        self.lookups: set[Lookup | Bundle] = set()
        self.project, self.language = project, language
        self._scopes = project.seen_by(language)

    def declared(self, scope: str, name: str) -> Sequence[Declaration]:
        self.lookups.add((scope, name))
        return self._scopes[scope].get(name, ())

    def declared_in(self, scope: str) -> Mapping[str, Sequence[Declaration]]:
        self.lookups.add((scope, EVERY_NAME))
        return self._scopes[scope]

    def declaring(self, scopes: frozenset[str], name: str) -> Sequence[str]:
        self.lookups.add((EVERY_SCOPE, name))
        homes = self.project.homes.get(scopes)
        if homes is None:
            homes = self.project.homes[scopes] = {}
            for scope in sorted(scopes):
                for declared in self._scopes[scope]:
                    homes.setdefault(declared, []).append(scope)
        return homes.get(name, ())

    def has_file(self, path: str) -> bool:
        self.lookups.add((FILES, path))
        return self.project.source.has_file(path)

    def symbols_named(self, name: str) -> Sequence[str]:
        self.lookups.add((SYMBOLS, name))
        return sorted(self.project.source.ids_named(name))

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        known = self.project.remembered.get(key)
        if known is None:
            outer, self.lookups = self.lookups, set()
            try:
                known = self.project.remembered[key] = compute(), _bundled(self.lookups)
            finally:
                self.lookups = outer
        self.lookups |= known[1]
        return cast(T, known[0])

    def packed_lookups(self) -> bytes:
        """The lookups so far, without those that are in `bundles`."""
        return pack([each for each in self.lookups if type(each) is tuple])

    def bundles(self) -> list[Bundle]:
        """The long searches that were used so far, each packed by itself."""
        return sorted([each for each in self.lookups if type(each) is bytes])


def _bundled(made: set[Lookup | Bundle]) -> set[Lookup | Bundle]:
    """The lookups of a remembered answer, as one item if there are many."""
    if len(made) < _LEAST_BUNDLED:
        return made
    own = pack(each for each in made if type(each) is tuple)
    return {own, *(each for each in made if type(each) is bytes)}
