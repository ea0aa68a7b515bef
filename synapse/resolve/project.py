"""The declarations of a whole project, loaded scope by scope as resolution asks for them."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Protocol

from synapse.facts.file import Declaration, Facts
from synapse.facts.language import Language, Stubs
from synapse.facts.lookups import Bundle, Lookup
from synapse.model.ids import file_of

Names = dict[str, list[Declaration]]


class FactSource(Protocol):
    """Where a project's facts are kept."""

    def contributors(self, scope: str) -> Sequence[str]:
        """The files that declare names in `scope`, and perhaps a few that do not."""

    def declarations(self, path: str) -> Sequence[Declaration]: ...

    def has_file(self, path: str) -> bool: ...

    def ids_named(self, name: str) -> Sequence[str]: ...


class Project:
    """A cache over facts that do not change while it lives.

    `files` has the declarations of each file that was loaded, by scope. It may start with some.
    """

    def __init__(
        self, source: FactSource, language: Callable[[str], Language], *, with_preludes: bool = True
    ) -> None:
        self._with_preludes = with_preludes  # to read one takes a grammar
        self.source = source
        self.language = language  # by name, for what one language's files state to another's
        self._scopes: dict[str, Names] = {}
        self.remembered: dict[Hashable, tuple[Any, set[Lookup | Bundle]]] = {}
        self.homes: dict[frozenset[str], dict[str, list[str]]] = {}  # see `World.declaring`
        self.files: dict[str, dict[str, Names]] = {}
        self._views: dict[Language, _View] = {}

    def names_in(self, scope: str) -> Names:
        """The names of `scope`, merged over its files in path order."""
        if scope in self._scopes:
            return self._scopes[scope]
        paths = sorted(self.source.contributors(scope))
        parts = [self._file(path).get(scope, {}) for path in paths]
        if len(parts) == 1:
            merged = parts[0]
        else:
            merged = {}
            for part in parts:
                for name, declarations in part.items():
                    merged.setdefault(name, []).extend(declarations)
        self._scopes[scope] = dict(sorted(merged.items()))  # no answer may depend on source order
        return self._scopes[scope]

    def seen_by(self, language: Language) -> Mapping[str, Names]:
        """The names of any scope, be it the project's or of this language's prelude or stubs."""
        if language not in self._views:
            view = _View(self, language.rules.libraries)
            view.update(_prelude(language.prelude) if self._with_preludes else {})
            self._views[language] = view
        return self._views[language]

    def _file(self, path: str) -> dict[str, Names]:
        if path not in self.files:
            self.files[path] = _by_scope(self.source.declarations(path))
        return self.files[path]


class _View(dict[str, Names]):
    """Finds each scope when it is first asked for."""

    def __init__(self, project: Project, stubs: Stubs | None) -> None:
        self._project, self._stubs = project, stubs

    def __missing__(self, scope: str) -> Names:
        names = self._stubs.names_in(scope) if self._stubs else None
        self[scope] = self._project.names_in(scope) if names is None else names
        return self[scope]


class Overlay:
    """Facts held in memory over those of `base`. `None` hides a file of the base."""

    def __init__(self, files: Mapping[str, Facts | None], base: FactSource | None = None) -> None:
        self._files, self._base = files, base
        self._contributors: dict[str, list[str]] = {}
        self._named: dict[str, list[str]] = {}
        for path, facts in files.items():
            if facts:
                for scope in {declaration.scope for declaration in facts.declarations}:
                    self._contributors.setdefault(scope, []).append(path)
                for definition in facts.outline:
                    self._named.setdefault(definition.name, []).append(definition.id)

    def contributors(self, scope: str) -> Sequence[str]:
        below = self._base.contributors(scope) if self._base else ()
        return [*(p for p in below if p not in self._files), *self._contributors.get(scope, ())]

    def declarations(self, path: str) -> Sequence[Declaration]:
        if path not in self._files and self._base:
            return self._base.declarations(path)
        facts = self._files.get(path)
        return facts.declarations if facts else ()

    def has_file(self, path: str) -> bool:
        if path not in self._files and self._base:
            return self._base.has_file(path)
        return self._files.get(path) is not None

    def ids_named(self, name: str) -> Sequence[str]:
        below = self._base.ids_named(name) if self._base else ()
        return [*(i for i in below if file_of(i) not in self._files), *self._named.get(name, ())]


@cache
def _prelude(read: Callable[[], Sequence[Declaration]]) -> dict[str, Names]:
    """Read once in a process, and not for each save."""
    return _by_scope(read())


def _by_scope(declarations: Iterable[Declaration]) -> dict[str, Names]:
    scopes: dict[str, Names] = {}
    for declaration in declarations:
        names = scopes.setdefault(declaration.scope, {})
        names.setdefault(declaration.name, []).append(declaration)
    return scopes
