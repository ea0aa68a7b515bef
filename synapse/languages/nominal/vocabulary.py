"""The terms in which the extractors of Java and C# speak to their rules.

A *context* is a place from which names are looked up: a namespace or a type as one file has it.
Its key starts with a symbol id of that file. The members of a type are in the type's own scope,
which the parts of a partial type share, and whose key ends in `|` and the type's name.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from synapse.facts.expressions import Expr, Of, Positional, Type
from synapse.facts.file import PRELUDE
from synapse.facts.values import Instance
from synapse.model.ids import kind_of

# Operations of `Positional`. The words of the first five start with a context.
TYPE: Final = "type"  # a dotted name of a type
DOTTED: Final = "dotted"  # a dotted name of a type or a namespace
NAME: Final = "name"  # a name in an expression
METHOD: Final = "method"  # a callee, with its receiver if it has one; the call decides which
GROUP: Final = "group"  # all overloads of a receiver's method
LIBRARY: Final = "library"  # a type of the standard library
SPACE: Final = "space"  # the full names that a namespace, or something outside, may have
BASES: Final = "<bases>"  # those of all parts of a partial type
SUPER: Final = "super"
OVERRIDDEN: Final = "overridden"
COMMON: Final = "common"  # the type that holds each operand
SUM: Final = "sum"
PARAMETER: Final = "parameter"  # of the lambda that a type stands for
EXPECTED: Final = "expected"  # the type of a parameter of what a call runs

# Methods are declared under their names, and other members behind these marks.
FIELD: Final = "="
NESTED: Final = "#"
PRIVATE: Final = "-"
CONSTRUCTOR: Final = "<new>"
CONVERSION: Final = "<implicit>"
INDEXER: Final = ""  # has no name to be listed under when it is unbound

# Declared in a context, beside its aliases.
OPENED: Final = "<opened>"  # namespaces whose types are visible
STATIC: Final = "<static>"  # types whose members are visible; with a name after it, that member

# Steps.
ITERATE: Final = "iterate"
AWAIT: Final = "await"

# Where an overridden method may be.
IN_CLASSES: Final = "classes"
IN_INTERFACES: Final = "interfaces"
ITSELF: Final = "itself"  # in the given interface or above it


@dataclass(frozen=True)
class Dialect:
    """Where the two languages differ by mere data."""

    name: str
    core: tuple[str, ...]  # the namespace of `Object` and `String`
    boolean: str
    widening: Mapping[str, str]  # each primitive, and those that it converts to, nearest first
    boxes: Mapping[str, str]
    steps: Mapping[str, tuple[str, ...]]  # the methods and properties that each goes through
    inherits_from_interfaces: bool  # a class has the members of its interfaces
    spreads_last: bool  # a variadic overload is tried only when no other fits
    reifies: bool  # type arguments tell overloads apart, and a type parameter fits exactly

    @property
    def library(self) -> str:
        """The scope of the types that the stub describes."""
        return PRELUDE + self.name

    @property
    def partials(self) -> str:
        """What the scope of a partial type starts with. Any other starts with the type's id."""
        return f"{self.name}:partial:"

    def types_named(self, name: str) -> str:
        """The scope of the project's types of one name, by namespace, or under `NESTED`."""
        return f"{self.name}:type:{name}"


def builtin(name: str, *args: Expr) -> Expr:
    """An instance of a primitive or of a type in the stub."""
    return Of(Positional(LIBRARY, (name,)), args)


def record(names: tuple[str, ...], values: tuple[Expr, ...]) -> Expr:
    """A tuple or an anonymous object: a type whose parameters are its fields."""
    return Of(Type(RECORD, generics=names), values)


def name_of(instance: Instance) -> str:
    return instance.type.scope.rpartition("|")[2]


def is_foreign(of: Type) -> bool:
    """Whether a type is not the project's, so that only some of its members and bases are known."""
    return of.scope.startswith(PRELUDE)


def is_interface(of: Type) -> bool:
    return bool(of.symbol) and kind_of(of.symbol) == "interface"


RECORD: Final = PRELUDE + "|record"
ARRAY: Final = "__Array"
ANY: Final = builtin("?")  # a type parameter that is bound to nothing known
NULL: Final = builtin("null")
VOID: Final = builtin("void")
