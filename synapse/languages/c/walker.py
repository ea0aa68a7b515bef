"""All that is kept while one C or C++ file is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import Attr, Call, Expr, Special
from synapse.facts.file import Facts
from synapse.languages.c import vocabulary as c
from synapse.languages.c.forms import CForm
from synapse.languages.c.parsing import CPP, Parsed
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
    specialises: bool = False  # it is `template <>`


class CWalker(Walker):
    """The state of a pass. `asides` are what the grammar was not shown: they are read in step
    with the tree, so that each falls to the definition around it."""

    def __init__(self, path: str, parsed: Parsed, syntax: Syntax) -> None:
        super().__init__(path, parsed.expanded.text, syntax)
        self.is_cpp = not c.is_c(path)
        self.has_constructors = parsed.grammar is CPP
        self.expanded = parsed.expanded
        self.plain = parsed.plain
        self.asides = sorted(parsed.asides, reverse=True)  # those not yet read, the next one last
        self.heads = parsed.heads
        self.own_macros = {aside.name for aside in parsed.asides if aside.kind == "define"}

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
        self.in_const = False  # in a method whose `this` is `const`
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

    def finish(self, unparsed: Iterable[tuple[int, int]] = ()) -> Facts:
        """The facts, with the offsets of the text as it was written."""
        expanded = self.expanded
        if expanded.expansions:
            self._place_sites()
            expanded.place(self.outline)
            unparsed = [expanded.written_span(*span) for span in unparsed]
            self.source = expanded.source
        return super().finish(unparsed)

    def _place_sites(self) -> None:
        """In a function, what a macro's own text names is left to the macro, but for the methods
        that only its arguments tell. An argument counts once, however often it is repeated."""
        expanded, sites, offsets = self.expanded, self._sites, self._offsets
        self._sites, self._offsets = [], []
        repeated = set()
        for (kind, owner, slot), offset in zip(sites, offsets, strict=True):
            at = expanded.written(offset) if offset >= 0 else offset
            if offset >= 0 and (expansion := expanded.expansion_at(offset)):
                used = self.slots[slot]
                is_method = type(used) is Call and type(used.callee) is Attr
                if expansion.in_body and expanded.is_written(offset):
                    if (kind, owner, at) in repeated:
                        continue
                    repeated.add((kind, owner, at))
                elif expansion.in_body and not is_method:
                    continue
            self._sites.append((kind, owner, slot))
            self._offsets.append(at)


class Block:
    """On leaving it, the walker's names and surroundings are as they were."""

    __slots__ = (
        "in_const",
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
        self.in_const = walker.in_const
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
        walker.in_const = self.in_const
        walker.members = self.members
        walker.prefix = self.prefix
