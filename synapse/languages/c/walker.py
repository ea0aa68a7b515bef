"""All that is kept while one C or C++ file is read."""

from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import Expr, Special
from synapse.languages.c import vocabulary as c
from synapse.languages.c.directives import Aside
from synapse.languages.c.forms import CForm
from synapse.languages.walker import Syntax, Walker


@dataclass(slots=True)
class Variable:
    """A local with its declared type, and with what it was last given."""

    type: Expr
    value: Expr


class Template(NamedTuple):
    """A `template <...>` head: where it starts, and the names of its parameters."""

    start: int
    generics: tuple[str, ...] = ()


class CWalker(Walker):
    """The state of a pass. `asides` are what the grammar was not shown: they are read in step
    with the tree, so that each falls to the definition around it."""

    def __init__(
        self,
        path: str,
        source: bytes,
        syntax: Syntax,
        plain: bytes,
        asides: list[Aside],
        heads: dict[int, int],
    ) -> None:
        super().__init__(path, source, syntax)
        self.plain = plain  # the source without comments and the insides of literals
        self.asides = sorted(asides, reverse=True)  # those not yet read, the next one last
        self.heads = heads  # the end of each macro that heads a function body, by its start
        self.own_macros = {aside.name for aside in asides if aside.kind == "define"}

        # What holds from here on in the file.
        self.macros: dict[str, Expr | None] = {}  # in force; `None` if only under a condition
        self.function_like: set[str] = set()  # those of them that take arguments
        self.conditions: tuple[str, ...] = ()  # of the `#if`s around
        self.namespaces = {"std"}  # the names that are known to be no classes
        self.template: Template | None = None  # one just read, until a definition takes it

        # What holds until the end of the current `block`.
        self.variables: dict[str, Variable] = {}
        self.types: dict[str, Expr] = {}  # type parameters, and what a function body declares
        self.places: tuple[Expr, ...] = ()  # searched before the namespace, the nearest first
        self.namespace = ""  # as `::a::b`
        self.internal = False  # in an anonymous namespace
        self.receiver: Expr | None = None  # the class of `this`
        self.members = ""  # the scope of the class whose body this is

    def block(self) -> "Block":
        """A scope for `with`."""
        return Block(self)

    @property
    def is_local(self) -> bool:
        """Whether a declaration here belongs to a function, not to a class or a namespace."""
        return bool(self.caller) and not self.members

    def bind_type(self, name: str, value: Expr) -> None:
        """Give `name` a meaning for the rest of the block."""
        self.types = {**self.types, name: value}

    def take_template(self, node: Node) -> Template:
        """The head before the definition `node`, or an empty one where `node` starts."""
        template = self.template or Template(node.start_byte)
        self.template = None
        return template

    def note(self, name: str, form: CForm) -> None:
        """Tell the files that include this one something about it."""
        self.declare(c.FILE + self.path, name, Special(form))


class Block:
    """On leaving it, the walker's names and surroundings are as they were."""

    __slots__ = (
        "internal",
        "members",
        "namespace",
        "places",
        "prefix",
        "receiver",
        "types",
        "variables",
        "walker",
    )

    def __init__(self, walker: CWalker) -> None:
        self.walker = walker
        self.variables = walker.variables
        self.types = walker.types
        self.places = walker.places
        self.namespace = walker.namespace
        self.internal = walker.internal
        self.receiver = walker.receiver
        self.members = walker.members
        self.prefix = walker.prefix

    def __enter__(self) -> None:
        self.walker.variables = self.variables.copy()

    def __exit__(self, *_: object) -> None:
        walker = self.walker
        walker.variables = self.variables
        walker.types = self.types
        walker.places = self.places
        walker.namespace = self.namespace
        walker.internal = self.internal
        walker.receiver = self.receiver
        walker.members = self.members
        walker.prefix = self.prefix
