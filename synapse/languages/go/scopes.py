"""Go's scopes: what a name means at each point of a file."""

import re

from msgspec import Struct
from tree_sitter import Node

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Attr, Either, Expr, Import, Item, Local
from synapse.languages.go.builds import EVERY_BUILD
from synapse.languages.go.vocabulary import OWN, RESERVED
from synapse.languages.walker import Syntax, Walker

_REDEFINED = re.compile(
    rf"\n(?:func|type|var|const) ({'|'.join(sorted(RESERVED - {'_'}))})\b".encode()
)


class Variable(Struct, gc=False):
    """A local name. Its `type` never changes; its `value` is what was last assigned."""

    type: Expr
    value: Expr
    depth: int
    is_type: bool = False


class Scopes(Walker):
    """Local names are followed in source order. All others are members of the own package."""

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.names: dict[str, Variable] = {}
        self.depth = 0  # of blocks
        self.package = ""  # its scope
        self.builds = EVERY_BUILD
        self.is_external_test = False
        self.imports: dict[str, Import] = {}
        self.own = Import(path, OWN)
        self.own_slot = self.slot(self.own)
        self.reserved = RESERVED - {name.decode() for name in _REDEFINED.findall(source)}
        self._globals: dict[str, Local] = {}

    def enter(self) -> dict[str, Variable]:
        """Open a block. Gives what `leave` takes."""
        outer = self.names
        self.names = outer.copy()
        self.depth += 1
        return outer

    def leave(self, outer: dict[str, Variable]) -> None:
        self.names = outer
        self.depth -= 1

    def bind(self, name: str, value: Expr) -> None:
        self.names[name] = Variable(value, value, self.depth)

    def bind_type(self, name: str, expr: Expr) -> None:
        self.names[name] = Variable(expr, expr, self.depth, is_type=True)

    def assign(self, variable: Variable, value: Expr) -> None:
        """In a block of its own, an assignment may not run, and the old value may remain."""
        if variable.depth == self.depth or variable.value is OUTSIDE or variable.value is UNKNOWN:
            variable.value = value
        elif type(value) in (Local, Item) and value != variable.value:
            variable.value = Either((self.slot(variable.value), value))

    def global_name(self, name: str) -> Local:
        local = self._globals.get(name)
        if local is None:
            local = self._globals[name] = self.reserve(Attr(self.own_slot, name))
        return local

    def scoped(self, node: Node) -> None:
        """Read a block, or a statement whose parts share one."""
        outer = self.names
        self.names = outer.copy()
        self.depth += 1
        for child in node.named_children:
            self.visit(child)
        self.names = outer
        self.depth -= 1


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments and errors."""
    return [child for child in node.named_children if not child.is_extra] if node else []
