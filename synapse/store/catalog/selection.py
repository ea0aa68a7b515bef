"""Choosing symbols and files: by a part of a name, by place, and by what they asked for."""

from collections.abc import Collection, Iterable

from synapse.model.ids import MODULE_NAME
from synapse.store.catalog.network import SYMBOLS
from synapse.store.catalog.reader import Catalog
from synapse.store.catalog.schema import AMONG, array


def names_holding(catalog: Catalog, fragment: str) -> list[tuple[int, int, bool]]:
    """The symbols in whose name `fragment` occurs, ignoring underscores and ASCII case: the
    number of each, the length of its name, and whether that starts with `fragment`."""
    letters = fragment.replace("\\", "\\\\").replace("%", "\\%").replace("_", "")
    like = r"replace(name, '_', '') LIKE ? ESCAPE '\'"
    query = f"SELECT number, length(name), {like} FROM symbols WHERE {like} AND name != ?"
    return catalog.rows(query, f"{letters}%", f"%{letters}%", MODULE_NAME)


def in_scope(
    catalog: Catalog, kinds: Collection[str], languages: Collection[str], path: str
) -> set[int]:
    """What is empty restricts nothing. `path` is a file, a folder, or a glob for either."""
    conditions, parameters = ["1"], []
    if path:
        conditions.append(
            "(f.path = ?1 OR f.path > ?1 || '/' AND f.path < ?1 || '0'"
            " OR f.path GLOB ?1 OR f.path GLOB ?1 || '/*')"
        )
        parameters.append(path)
    for column, wanted in ("s.kind", kinds), ("f.language", languages):
        if wanted:
            conditions.append(f"{column} {AMONG}")
            parameters.append(array(wanted))
    query = f"SELECT s.number FROM {SYMBOLS} WHERE {' AND '.join(conditions)}"
    return {number for (number,) in catalog.rows(query, *parameters)}


def languages_of(catalog: Catalog) -> dict[str, str]:
    """The language of each file that was not skipped."""
    return dict(catalog.rows("SELECT path, language FROM files WHERE NOT skipped"))


def unbound_callers(catalog: Catalog, names: Iterable[str]) -> list[tuple[str, str, int]]:
    """The name, language and caller of the unbound calls of these names."""
    return catalog.rows(
        "SELECT u.name, f.language, u.caller FROM unbound u JOIN files f ON f.number = u.file"
        f" WHERE u.name {AMONG}",
        array(names),
    )


def unbound_sites(catalog: Catalog, path: str) -> list[bytes]:
    """The packed sites of the unbound calls of a file."""
    query = "SELECT sites FROM unbound WHERE file = (SELECT number FROM files WHERE path = ?)"
    return [sites for (sites,) in catalog.rows(query, path)]
