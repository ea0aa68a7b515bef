"""The catalog as a network: light, batched reads for queries that walk many edges."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import json

from synapse.facts.file import EdgeKind
from synapse.facts.packed import unpack_numbers
from synapse.model.ids import format_id
from synapse.store.catalog.reader import Catalog
from synapse.store.catalog.schema import AMONG, array, part_number

SYMBOLS = "symbols s JOIN files f ON f.number = s.file"


class Node(NamedTuple):
    """As much of a symbol as a walk needs."""

    id: str
    file: str
    qualified_name: str
    kind: str
    tags: list[str]


class Constructor(NamedTuple):
    """The numbers of a method, and of the type whose construction runs it."""

    method: int
    owner: int


def nodes(catalog: Catalog, numbers: Iterable[int]) -> dict[int, Node]:
    """The numbered symbols, without the texts that a walk does not read."""
    rows = catalog.rows(
        "SELECT s.number, f.path, s.qualified_name, s.kind, s.ordinal, s.tags"
        f" FROM {SYMBOLS} WHERE s.number {AMONG}",
        array(numbers),
    )
    return {
        number: Node(format_id(file, name, kind, ordinal), file, name, kind, tags.split())
        for number, file, name, kind, ordinal, tags in rows
    }


def sources(
    catalog: Catalog, targets: Iterable[int], kinds: Iterable[int], above: float = 0
) -> set[int]:
    """The symbols that have an edge of these kinds, `above` a confidence, to one of `targets`."""
    query = f"SELECT json_group_array(source) FROM edges WHERE target {AMONG} AND +kind {AMONG}"
    query += f" AND confidence > {float(above)}" if above else ""
    return set(json.decode(catalog.rows(query, array(targets), array(kinds))[0][0]))


def pairs(catalog: Catalog, kinds: Iterable[int]) -> list[tuple[int, int, int]]:
    """The kind, source and target of every edge of these kinds."""
    listed = ", ".join(str(int(kind)) for kind in kinds)
    return catalog.rows(f"SELECT DISTINCT kind, source, target FROM edges WHERE kind IN ({listed})")


def static_calls(catalog: Catalog) -> set[tuple[int, int]]:
    """The callers and methods between which no call is dispatched to an override."""
    return set(catalog.rows("SELECT source, target FROM static_calls"))


def constructors(
    catalog: Catalog, named: Iterable[tuple[str, str]], named_as_type: Iterable[str]
) -> list[Constructor]:
    """The methods that have one of the `named` languages and names, and in the languages of
    `named_as_type` those that are named as their type."""
    rows = catalog.rows(
        f"SELECT s.number, e.target FROM {SYMBOLS}"
        " CROSS JOIN edges e ON e.source = s.number AND +e.kind = ?"
        f" WHERE s.kind = 'method' AND (f.language || ' ' || s.name {AMONG}"
        f" OR f.language {AMONG} AND '.' || s.qualified_name GLOB '*.' || s.name || '.' || s.name)",
        int(EdgeKind.MEMBER_OF),
        array(f"{language} {name}" for language, name in named),
        array(named_as_type),
    )
    return list(map(Constructor._make, rows))


def languages(catalog: Catalog) -> list[str]:
    """The languages that the project has files in."""
    rows = catalog.rows("SELECT DISTINCT language FROM files WHERE NOT skipped")
    return [name for (name,) in rows]


def tagged(catalog: Catalog, tag: str) -> set[int]:
    """The symbols whose source gives them this tag."""
    query = "SELECT number FROM symbols WHERE tags != '' AND instr(' ' || tags || ' ', ?)"
    return {number for (number,) in catalog.rows(query, f" {tag} ")}


def in_degrees(catalog: Catalog, numbers: Iterable[int], kinds: Iterable[int]) -> dict[int, int]:
    """How many edges of these kinds lead into each symbol. One that has none is left out."""
    query = f"SELECT target, count(*) FROM edges WHERE target {AMONG} AND +kind {AMONG} GROUP BY 1"
    return dict(catalog.rows(query, array(numbers), array(kinds)))


def places(catalog: Catalog) -> list[tuple[int, str, str]]:
    """The number, file and qualified name of every symbol."""
    return catalog.rows(f"SELECT s.number, f.path, s.qualified_name FROM {SYMBOLS}")


def site_lines(catalog: Catalog, files: Iterable[int]) -> dict[int, Sequence[int]]:
    """`Catalog.site_lines` for several numbered files."""
    parts = {part_number(file, "lines"): file for file in files}
    rows = catalog.rows(f"SELECT number, data FROM parts WHERE number {AMONG}", array(parts))
    return {parts[number]: unpack_numbers(data) for number, data in rows}
