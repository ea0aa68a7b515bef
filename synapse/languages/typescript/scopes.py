"""The records in which the walker keeps what names mean and what it has collected."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr, Local


class Binding:
    """A name. `expr` stands for it; `slot` holds its value, once its declaration has been read."""

    __slots__ = ("expr", "is_open", "members", "narrows", "slot", "symbol", "variable", "visible")

    def __init__(self, expr: Expr, slot: Local | None = None, visible: bool = False) -> None:
        self.expr, self.slot = expr, slot
        self.visible = visible  # it may be a symbol, so a use of it is a site
        self.symbol = ""  # of the function or type that it was declared as
        self.variable = ""  # the symbol of the module-level variable that it is
        self.members = ""  # the scope that merged declarations share
        self.is_open = False  # it has neither type nor value, so assignments say what it holds
        self.narrows: Binding | None = None  # the declared binding, if a test has narrowed it


class Frame:
    """The names of a block or a function; with `exports`, of a module or a namespace."""

    __slots__ = ("exports", "is_function", "names", "outer", "private")

    def __init__(self, outer: "Frame | None", is_function: bool = False) -> None:
        self.outer, self.is_function = outer, is_function
        self.names: dict[str, Binding] = {}
        self.exports = self.private = ""  # the scopes where its names are declared


@dataclass(slots=True, eq=False)
class Owner:
    """A class, a prototype or an object, while its members are collected."""

    this: Expr
    qualifier: str = ""
    members: dict[str, list[Expr]] = field(default_factory=dict)
    assigned: dict[str, list[Expr]] = field(default_factory=dict)  # to `this.name`
    base: Expr = UNKNOWN

    def add(self, name: str, value: Expr) -> None:
        """Give a member its value, or one more."""
        self.members.setdefault(name, []).append(value)


class Results:
    """What a function's body returns and yields, and the type that it is expected to return."""

    __slots__ = ("expected", "returned", "yielded")

    def __init__(self, expected: Expr = UNKNOWN) -> None:
        self.expected = expected
        self.returned: list[Expr] = []
        self.yielded: list[Expr] = []


class Holder(NamedTuple):
    """What an assignment adds a member to: a name's value, or the prototype of that."""

    binding: Binding
    is_prototype: bool


class Overloads(NamedTuple):
    """Signatures of one name and `group`. More may follow while the outline has this size."""

    outline_size: int
    qualified_name: str
    group: str


class WrappedHandler(NamedTuple):
    """A function among a call's arguments that takes the name and the span of a variable."""

    function: Node
    name: str
    span: tuple[int, int]
    at: int
    binding: Binding


class GlobalFrame(NamedTuple):
    """A frame whose names other files see without an import, under a scope `prefix`."""

    prefix: str
    frame: Frame
