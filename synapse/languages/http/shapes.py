"""What a language tells the HTTP pass: the shape of a node, and what the file imports."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, TypeAlias

from tree_sitter import Node

from synapse.facts.expressions import Expr
from synapse.languages.builder import Builder
from synapse.languages.nodes import parts

if TYPE_CHECKING:
    from synapse.languages.http.reader import Reader


class Text(NamedTuple):
    """A string, a template or a concatenation: literal pieces, and the nodes between them."""

    parts: Sequence[str | Node]


class Word(NamedTuple):
    """A bare name, of a value or of a type."""

    name: str


class Own(NamedTuple):
    """`this` or `self`."""


class Member(NamedTuple):
    """`owner.name`, for a value or a type."""

    owner: Node
    name: Node


class Invocation(NamedTuple):
    """A call, a construction, a decorator or an annotation.

    `callee` is the node that is called, or its shape where the grammar has no such node.
    `decorated` is the name of the definition that it stands on, and `beside` all that do.
    """

    callee: Node | Member
    arguments: Sequence[Node] = ()
    keywords: Mapping[str, Node] = {}
    decorated: Node | None = None
    beside: Sequence[Node] = ()


class Items(NamedTuple):
    """A list, an array or a tuple."""

    items: Sequence[Node]


class Fields(NamedTuple):
    """An object or a dictionary with written keys.

    `rest` is what it spreads, and `overruled` are the keys before that.
    """

    fields: Mapping[str, Node]
    rest: Node | None = None
    overruled: Container[str] = ()


class Otherwise(NamedTuple):
    """`value ?? default`, or the like."""

    value: Node
    default: Node


class Same(NamedTuple):
    """What means the same as a node inside it: brackets, `await`, `&x`, a cast, a pointer type."""

    inner: Node


class Function(NamedTuple):
    """Any function, named or not. `value` is its body, if that is one expression.

    `parameter` is for one that has no list around it to be `Bindings`.
    """

    result_type: Node | None = None
    value: Node | None = None
    parameter: Binding | None = None


class Returned(NamedTuple):
    """`return` or `yield`. Outside any function, what the module as a whole exports."""

    value: Node


class Binding(NamedTuple):
    """A name gets a value, a declared type, or both.

    `name` is the node that spells it. `scope` is the node in which it is visible; for a parameter
    that is its `Function`, and `position` counts the arguments of a call. A `receiver` is a name
    for `Own`. A `field` belongs to the type around it, an `export` to the module, and an
    `assignment` to the variable of its name. A parameter's `value` is its default. With `member`,
    the name gets only that member of the value.
    """

    name: Node
    role: Literal["variable", "assignment", "parameter", "receiver", "field", "export"]
    scope: Node | None = None
    value: Node | None = None
    type: Node | None = None
    position: int = 0
    each: bool = False  # whether it gets the items of the value, as in a loop
    member: str = ""
    extension: str = ""  # the name of the extension method whose receiver this parameter is


class Bindings(NamedTuple):
    """A declaration, an assignment or a parameter. It is at most three levels above its names."""

    bindings: Sequence[Binding]


class Imported(NamedTuple):
    """An expression that imports, such as `require("x")`. `expr` finds it in the project."""

    origin: str
    expr: Expr


Shape: TypeAlias = (
    Text
    | Word
    | Own
    | Member
    | Invocation
    | Items
    | Fields
    | Otherwise
    | Same
    | Function
    | Returned
    | Bindings
    | Imported
)


class Import(NamedTuple):
    """The file knows `origin`, such as `fastapi.APIRouter` or `net/http`, as `name`.

    The name is "*" where all that `origin` holds is visible, and "" where nothing is bound.
    """

    name: str
    origin: str


class HttpSyntax:
    """One file, as its language describes it. A language gives `imports` and `shape`."""

    language: ClassVar[str]
    """The name of the language, whose `libraries/` has the tables."""

    bare_fields: ClassVar[bool] = False
    """Whether a type's fields and methods are visible inside it without `this`."""

    def __init__(self, walker: Builder, root: Node) -> None:
        self.walker, self.root = walker, root

    def imports(self) -> Iterable[Import]:
        """All that the file imports. It is asked of every file, so it must be cheap."""
        raise NotImplementedError

    def shape(self, node: Node) -> Shape | None:
        """`None` for a node that has none of the shapes."""
        raise NotImplementedError

    def expr_of(self, node: Node) -> Expr | None:
        """What a `Word` or a `Member` means to the rules, where the walker left no site at it."""
        return None

    def types_lending(self, name: str) -> list[Expr]:
        """The types whose field a bare name may be, by the file's imports."""
        return []

    def module_named(self, text: str) -> Expr | None:
        """The module that a text stands for where a router is expected."""
        return None

    def exports(self) -> Iterable[tuple[str, Node]]:
        """The names that the file exports with their values, for routes that its path gives."""
        return ()

    def untabled_routes(self, reader: Reader) -> None:
        """Add to the reader's `routes` and `mounts` those that no table can describe."""

    def route_doc(self, start: int) -> str:
        """The summary of the comment above a route."""
        return ""

    def route_span(self, call: Node, name: Node) -> tuple[int, int]:
        """The text of a route. In a chain, what precedes the name belongs to earlier routes."""
        is_chained = self.walker.source.find(b"(", call.start_byte, name.start_byte) >= 0
        return name.start_byte if is_chained else call.start_byte, call.end_byte


def concatenation(_: Builder, node: Node) -> Text | None:
    """The shape of a binary expression, in a language that joins strings with `+`."""
    operator = node.child_by_field_name("operator")
    return Text(parts(node)) if operator and operator.type == "+" else None
