"""The keys under which C# and the JVM's languages declare things, and their rules find them.

- A top-level type `shop.Cart` is declared as `shop` in the scope `Dialect.types_named("Cart")`.
  So a lookup loads only the files that have a type of that name, never a whole package.
- Its members are in the type's own scope, `<id of the type>|Cart`, which the parts of a partial
  type share: methods under their names, and other members behind the marks below.
- A *context* is a place from which names are looked up: a namespace or a type as one file has it.
  Its key starts with a symbol id of that file. It declares its imports, and as `OUTER` what it is.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from synapse.facts.expressions import Expr, Of, Special, Type
from synapse.facts.file import PRELUDE
from synapse.facts.values import Instance
from synapse.languages.nominal.forms import LibraryType
from synapse.model.ids import kind_of

# Methods are declared under their names, and other members behind these marks.
FIELD: Final = "="
NESTED: Final = "#"
PRIVATE: Final = "-"
CONSTRUCTOR: Final = "<new>"
CONVERSION: Final = "<implicit>"
BASES: Final = "<bases>"  # those of each part of a partial type
PART: Final = "<part>"  # with a path after it: that file has a part of a partial type
ANY_METHOD: Final = "<any>"  # stands for every method that a generated type is asked for
INDEXER: Final = ""  # has no name to be listed under when it is unbound

# Declared in a context, beside its aliases.
OPENED: Final = "<opened>"  # namespaces whose types are visible
STATIC: Final = "<static>"  # types whose members are visible; with a name after it, that member

PARTIAL: Final = ":partial:"  # in the scope of a partial type, after the language

# Steps.
ITERATE: Final = "iterate"
AWAIT: Final = "await"

_NAMED_AS_INTERFACE = re.compile(r"\|I[A-Z][a-z]")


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
        return self.name + PARTIAL

    def types_named(self, name: str) -> str:
        """The scope of the project's types of one name, by namespace, or under `NESTED`."""
        return f"{self.name}:type:{name}"


def builtin(name: str, *args: Expr) -> Expr:
    """An instance of a primitive or of a type in the stub."""
    return Of(Special(LibraryType(name)), args)


def record(names: tuple[str, ...], values: tuple[Expr, ...]) -> Expr:
    """A tuple or an anonymous object: a type whose parameters are its fields."""
    return Of(Type(RECORD, generics=names), values)


def name_of(instance: Instance) -> str:
    """The last name of an instance's type."""
    return instance.type.scope.rpartition("|")[2]


def is_foreign(of: Type) -> bool:
    """Whether a type is not the project's, so that only some of its members and bases are known."""
    return of.scope.startswith(PRELUDE)


def is_interface(of: Type) -> bool:
    """Whether a type is declared as an interface. Of one from outside, only the name can tell."""
    if is_foreign(of) and _NAMED_AS_INTERFACE.search(of.scope):
        return True
    return bool(of.symbol) and kind_of(of.symbol) == "interface"


RECORD: Final = PRELUDE + "|record"
ARRAY: Final = "__Array"
ANY: Final = builtin("?")  # a type parameter that is bound to nothing known
NULL: Final = builtin("null")
VOID: Final = builtin("void")
