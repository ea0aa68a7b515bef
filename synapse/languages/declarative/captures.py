"""Running a language's query: from its matches to one `Construct` for each node that it marks.

A capture with a dot in its name marks a construct, and one without a dot marks a part of it.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources.abc import Traversable
from typing import Any

from tree_sitter import Node, Query, QueryCursor

from synapse.facts.expressions import Expr
from synapse.languages.declarative.dialect import Dialect
from synapse.languages.grammar import Grammar
from synapse.languages.walker import Syntax


@dataclass(slots=True)
class Construct:
    """A node that the query marks as `kind`, with all that its patterns say of it."""

    kind: str
    node: Node
    parts: dict[str, list[Node]] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)  # from `#set!`

    def all(self, part: str) -> Sequence[Node]:
        """The nodes of a part, in source order."""
        nodes = self.parts.get(part, ())
        return sorted(set(nodes), key=lambda n: n.byte_range) if len(nodes) > 1 else nodes

    def one(self, part: str) -> Node | None:
        """The first node of a part."""
        return self.all(part)[0] if part in self.parts else None

    def has(self, flag: str) -> bool:
        """Whether a part was captured, or a setting made, under this name."""
        return flag in self.parts or flag in self.settings


# Reads one kind of construct for a walker, and gives its value.
Handler = Callable[[Any, Construct], Expr | None]


class QuerySyntax(Syntax):
    """A grammar with its query, and the function that reads each kind of construct."""

    def __init__(
        self, grammar: Grammar, file: Traversable, dialect: Dialect, readers: Mapping[str, Handler]
    ) -> None:
        super().__init__(grammar)
        self._file, self.dialect, self.readers = file, dialect, readers
        self.separator = re.compile("|".join(map(re.escape, dialect.separators)))

    @cached_property
    def query(self) -> Query:
        """Raises `ValueError` if it marks a construct that nothing reads."""
        query = Query(self.grammar.language, self._file.read_text("utf-8"))
        for name in map(query.capture_name, range(query.capture_count)):
            if "." in name and name not in self.readers:
                raise ValueError(f"{self._file}: @{name} is none of {', '.join(self.readers)}")
        return query


def constructs(query: Query, root: Node) -> dict[int, Construct]:
    """By the id of their nodes. Of two kinds for one node, that of the earlier pattern counts.

    The parts of a pattern that marks no construct go to the nearest construct around them.
    """
    found: dict[int, Construct] = {}
    loose = []
    for pattern, captured in sorted(QueryCursor(query).matches(root), key=lambda match: match[0]):
        kind = next((name for name in captured if "." in name), None)
        if kind is None:
            loose.append(captured)
            continue
        for node in captured[kind]:
            construct = found.setdefault(node.id, Construct(kind, node))
            if construct.kind == kind:
                for part, nodes in _parts(captured):
                    construct.parts.setdefault(part, []).extend(nodes)
                for key, value in query.pattern_settings(pattern).items():
                    construct.settings.setdefault(key, value or "")
    for captured in loose:
        for part, nodes in _parts(captured):
            for node in nodes:
                if around := enclosing(found, node):
                    around.parts.setdefault(part, []).append(node)
    return found


def enclosing(found: dict[int, Construct], node: Node) -> Construct | None:
    """The nearest construct around a node."""
    around = node.parent
    while around is not None and around.id not in found:
        around = around.parent
    return None if around is None else found[around.id]


def last_name_at(node: Node, parts: Sequence[str]) -> int:
    """The offset of the last of the parts that a node spells."""
    return max(node.start_byte, node.end_byte - len(parts[-1].encode()))


def _parts(captured: dict[str, list[Node]]) -> Iterator[tuple[str, list[Node]]]:
    """Captures that start with `_` serve only the predicates."""
    return ((name, nodes) for name, nodes in captured.items() if "." not in name and name[0] != "_")
