"""The declarations of a whole project, loaded scope by scope as resolution asks for them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Protocol

from synapse.facts import lookups
from synapse.facts.file import Declaration, Facts
from synapse.facts.language import Language, Stubs
from synapse.facts.lookups import Bundle, Lookup
from synapse.model.ids import file_of

Names = dict[str, list[Declaration]]
Asked = set[int | Bundle]  # the keys of some lookups


class FactSource(Protocol):
    """Where a project's facts are kept."""

    def contributors(self, scope: str) -> Sequence[str]:
        """The files that declare names in `scope`, and perhaps a few that do not."""

    def declarations(self, path: str) -> Sequence[Declaration]: ...

    def has_file(self, path: str) -> bool: ...

    def ids_named(self, name: str) -> Sequence[str]: ...


class Project:
    """A cache over the facts of `source`, which must be told if they change.

    `files` has the declarations of each file that was loaded, by scope. It may start with some.
    """

    def __init__(
        self, source: FactSource, language: Callable[[str], Language], *, with_preludes: bool = True
    ) -> None:
        self._with_preludes = with_preludes  # to read one takes a grammar
        self.source = source
        self.language = language  # by name, for what one language's files state to another's
        self.files: dict[str, dict[str, Names]] = {}
        self.remembered: dict[Hashable, tuple[Any, Asked]] = {}  # see `World.remember`
        self.bundles: set[Bundle] = set()  # all that are among the lookups of those
        self._scopes: dict[str, Names] = {}
        self._views: dict[Language, View] = {}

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

    def seen_by(self, language: Language) -> "View":
        """The project with the prelude and the stubs of one language."""
        if language not in self._views:
            prelude = _prelude(language.prelude) if self._with_preludes else {}
            self._views[language] = View(self, prelude, language.rules.libraries)
        return self._views[language]

    def forget(self, changed: Collection[Lookup], files: Iterable[str]) -> None:
        """Drop these files, the answers to these lookups, and all that was remembered from them.

        That is the test by which a file is resolved again, so a new project would work out the
        same as what stays.
        """
        for path in files:
            self.files.pop(path, None)
        for scope, _ in changed:
            self._scopes.pop(scope, None)
        for view in self._views.values():
            view.forget(changed)
        keys = lookups.keys(changed)
        met = {bundle for bundle in self.bundles if lookups.meets(bundle, keys)}
        self.bundles -= met
        stale = keys | met
        self.remembered = {
            key: known for key, known in self.remembered.items() if stale.isdisjoint(known[1])
        }

    def _file(self, path: str) -> dict[str, Names]:
        if path not in self.files:
            self.files[path] = _by_scope(self.source.declarations(path))
        return self.files[path]


class View(dict[Lookup, tuple[int, Sequence[Declaration]]]):
    """The key of each lookup, and what it finds. Both are worked out when it is first made."""

    def __init__(self, project: Project, prelude: dict[str, Names], stubs: Stubs | None) -> None:
        self._project, self._prelude, self._stubs = project, prelude, stubs
        self._scopes: dict[str, Names] = {}
        # For `declaring`: by name, the scopes that may have it, of all those that were `_listed`.
        self._homes: defaultdict[str, set[str]] = defaultdict(set)
        self._listed: set[str] = set()
        self._listed_whole: set[frozenset[str]] = set()

    def __missing__(self, lookup: Lookup) -> tuple[int, Sequence[Declaration]]:
        scope, name = lookup
        found = self[lookup] = lookups.key_of(scope, name), self.names_in(scope).get(name, ())
        return found

    def names_in(self, scope: str) -> Names:
        """The names of any scope, be it the prelude's, a stub's or the project's."""
        names = self._scopes.get(scope)
        if names is None:
            names = self._prelude.get(scope)
            if names is None and self._stubs:
                names = self._stubs.names_in(scope)
            if names is None:
                names = self._project.names_in(scope)
            self._scopes[scope] = names
        return names

    def declaring(self, scopes: frozenset[str], name: str) -> list[str]:
        """`World.declaring`."""
        if scopes not in self._listed_whole:
            for scope in scopes - self._listed:
                for declared in self.names_in(scope):
                    self._homes[declared].add(scope)
            self._listed |= scopes
            self._listed_whole.add(scopes)
        return sorted(self._homes[name] & scopes)

    def forget(self, changed: Collection[Lookup]) -> None:
        """See `Project.forget`."""
        self._listed_whole.clear()
        for scope, name in changed:
            self.pop((scope, name), None)
            self._scopes.pop(scope, None)
            self._listed.discard(scope)
            self._homes[name].discard(scope)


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
