"""What a name means at a place in a file: a local, a macro of the file, or a lookup."""

from dataclasses import dataclass

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr, Positional, Scope
from synapse.facts.file import PRELUDE
from synapse.languages.c import vocabulary as c
from synapse.languages.walker import Syntax, Walker


@dataclass(slots=True)
class Variable:
    """A local with its declared type, and with what it was last given."""

    type: Expr
    value: Expr


Surroundings = tuple[dict[str, Variable], dict[str, Expr], tuple[Expr, ...], str, Expr | None]


class Names(Walker):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.variables: dict[str, Variable] = {}
        self.types: dict[str, Expr] = {}  # type parameters, and what a function body declares
        self.places: tuple[Expr, ...] = ()  # searched before the namespace, the nearest first
        self.namespace = ""
        self.receiver: Expr | None = None  # the class of `this`
        self.macros: dict[str, Expr | None] = {}  # in force; `None` if only under a condition
        self.function_like: set[str] = set()
        self.conditions: tuple[str, ...] = ()  # of the `#if`s around
        self.internal = False  # in an anonymous namespace

    def enter(self) -> Surroundings:
        """Open a block. `leave` takes what this gives."""
        saved = self.variables, self.types, self.places, self.namespace, self.receiver
        self.variables = self.variables.copy()
        return saved

    def leave(self, saved: Surroundings) -> None:
        self.variables, self.types, self.places, self.namespace, self.receiver = saved

    def bind_type(self, name: str, value: Expr) -> None:
        self.types = {**self.types, name: value}

    def lookup(self, mode: str, name: str, *, later_macros: bool = False) -> Expr:
        if name in self.types:
            return self.types[name]
        found = Positional(mode, (self.path, self.namespace, name), self.places)
        if name in self.macros and (mode == c.CALLEE or name not in self.function_like):
            if macro := self.macros[name]:
                return macro
            later_macros = True
        return self._under(
            Positional(c.EXPANDS, (self.path, name), (found,)) if later_macros else found
        )

    def qualified(self, owner: Expr, name: str, mode: str) -> Expr:
        return self._under(Positional(c.WITHIN, (mode, self.path, name), (owner,)))

    def publish(
        self,
        name: str,
        kind: str,
        value: Expr,
        *,
        symbol: str = "",
        flags: str = "",
        signature: str = "",
        members: str = "",
        owner: tuple[str, Expr] | None = None,
    ) -> None:
        """Declare `name` among `members`, under the last name of its `owner`, or right here."""
        if self.internal:
            flags += c.INTERNAL
        under, place = owner or (c.last_part(self.namespace), Scope(c.NAMESPACE + self.namespace))
        if members or self.path.startswith(PRELUDE):
            place = UNKNOWN
        entry = c.Entry(kind, self.path, flags, signature, symbol, value, place).packed()
        if place is UNKNOWN and not owner:
            self.declare(members or c.STD, name, entry)
        else:
            self.declare(c.NAMED + name, under, entry)

    def spelled(self, node: Node) -> str:
        """The name of one part of a path, without template arguments or needless spaces."""
        kind = node.type
        if kind.startswith("template_") or kind == "dependent_name":
            return self.spelled(node.named_children[0]) if node.named_child_count else ""
        if kind == "operator_cast":
            return " ".join(self.text(node).rpartition("(")[0].split())
        if kind == "operator_name":
            symbol = "".join(self.text(node)[len("operator") :].split())
            return f"operator {symbol}" if symbol[:1].isalpha() else f"operator{symbol}"
        return "".join(self.text(node).split()) if kind == "destructor_name" else self.text(node)

    def _under(self, lookup: Positional) -> Expr:
        if not self.conditions:
            return lookup
        return Positional(c.UNDER, (*self.conditions, lookup.words[-1]), (lookup,))


def path_of(node: Node) -> list[Node | None]:
    """The parts of `a::b::c`. A leading `::` gives `None`."""
    parts: list[Node | None] = []
    while node.type == "qualified_identifier":
        parts.append(node.child_by_field_name("scope"))
        inner = node.child_by_field_name("name")
        if inner is None:
            break
        node = inner
    return [*parts, node]
