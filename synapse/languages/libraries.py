"""What is known of frameworks and libraries: data beside each language, read only where it is used.

`<package>/libraries/<name>.stub` describes a library in the language's own syntax, as far as the
project's values pass through it. It is extracted like a source file, but under a path that no
project has, so nothing in it becomes a symbol or the end of an edge.

A file is named as the library is imported, with a dot for each `/` or `::`: `sqlalchemy.orm`,
`@angular.core`, `net.http`. The files never change while Synapse runs, so asking for one is no
lookup, and an answer never depends on which others have been read.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable

from synapse.facts.file import PRELUDE, Declaration
from synapse.languages import family, language
from synapse.model.settings import Limits

_Names = dict[str, list[Declaration]]


class Stub:
    """One library. Its declarations are those of a source file at `path`."""

    def __init__(self, name: str, path: str, file: Traversable, reader: str) -> None:
        self.name, self.path = name, path
        self._file, self._reader = file, reader

    def declared(self, scope: str, name: str) -> Sequence[Declaration]:
        """`World.declared` for this stub alone, for the scopes whose names lack its `path`."""
        return self.scopes.get(scope, {}).get(name, ())

    @cached_property
    def scopes(self) -> dict[str, _Names]:
        """All that it declares."""
        facts = language(self._reader).extract(self.path, self._file.read_bytes(), Limits())
        scopes: dict[str, _Names] = {}
        for declaration in facts.declarations:
            names = scopes.setdefault(declaration.scope, {})
            names.setdefault(declaration.name, []).append(declaration)
        return scopes


class Libraries:
    """The stubs beside the language `reader`, which reads them.

    Set it as `Rules.libraries`, and `World.declared` finds each scope whose name holds a stub's
    path, as those of a module and its classes do.
    """

    def __init__(self, reader: str, folder: Traversable | None = None) -> None:
        self._reader, self._folder = reader, folder
        self._prefix = f"{PRELUDE}{family(reader)}/libraries/"
        self._path_in_scope = re.compile(re.escape(self._prefix) + r"([^/]+?)\.stub")

    def find(self, imported: str) -> Stub | None:
        """The stub of what is imported so, or else that of the nearest package around it."""
        return next(
            (self.stubs[name] for name in names_around(imported) if name in self.stubs), None
        )

    def exactly(self, imported: str) -> Stub | None:
        """`find`, where a package has nothing to do with those around it."""
        return self.stubs.get(file_name(imported))

    def names_in(self, scope: str) -> _Names | None:
        """The declarations of a scope that belongs to a stub; `None` for any other scope."""
        match = self._path_in_scope.search(scope)
        stub = self.stubs.get(match[1]) if match else None
        return stub.scopes.get(scope, {}) if stub else None

    @cached_property
    def stubs(self) -> dict[str, Stub]:
        """All of them by name, still unread."""
        found = library_files(self._folder or libraries_folder(self._reader), ".stub")
        return {
            name: Stub(name, self._prefix + file.name, file, self._reader)
            for name, file in found.items()
        }


def libraries_folder(name: str) -> Traversable:
    """Where the data of a language's libraries is."""
    return files(f"synapse.languages.{family(name)}") / "libraries"


def library_files(folder: Traversable, ending: str) -> dict[str, Traversable]:
    """The files of one kind, by the names of their libraries."""
    listed = sorted(folder.iterdir(), key=lambda file: file.name) if folder.is_dir() else ()
    return {file.name.removesuffix(ending): file for file in listed if file.name.endswith(ending)}


def file_name(imported: str) -> str:
    """The name that the files of a library have, without their ending."""
    return imported.replace("::", ".").replace("/", ".")


def names_around(imported: str) -> list[str]:
    """`file_name`, then those of the packages around it: `a.b.c`, `a.b`, `a`."""
    parts = file_name(imported).split(".")
    return [".".join(parts[:count]) for count in range(len(parts), 0, -1)]
