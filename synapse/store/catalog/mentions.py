"""What the catalog knows of uses that are no edges: names in strings, and imports that failed."""

import posixpath
from typing import NamedTuple

from synapse.store.catalog.reader import Catalog


class MissedImport(NamedTuple):
    """An import of `spec` in the file at `path`."""

    path: str
    language: str
    spec: str


def files_quoting(catalog: Catalog, name: str) -> list[tuple[str, str]]:
    """The path and language of each file in which a string may name a symbol called `name`."""
    return catalog.rows(
        "SELECT path, language FROM quoted JOIN files ON number = file WHERE name = ? ORDER BY 1",
        name,
    )


def missed_imports(catalog: Catalog) -> list[MissedImport]:
    """The imports that lead to no file, and are not known to be of a dependency."""
    rows = catalog.rows(
        "SELECT path, language, spec FROM missed_imports JOIN files ON number = file ORDER BY 1, 3"
    )
    return list(map(MissedImport._make, rows))


def files_missing(catalog: Catalog, path: str) -> list[tuple[str, str]]:
    """The path and language of each file with a failed import that seems to be of `path`."""
    return catalog.rows(
        "SELECT DISTINCT path, language FROM missed_places CROSS JOIN files ON number = file"
        " WHERE place IN (?, ?) ORDER BY 1",
        path,
        posixpath.dirname(path),
    )
