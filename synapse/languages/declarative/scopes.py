"""What the walker knows of the place that it is reading: its type, its function and its locals."""

from dataclasses import dataclass, field
from typing import NamedTuple

from synapse.facts.expressions import UNKNOWN, Cast, Expr
from synapse.languages.builder import Argument
from synapse.languages.declarative.captures import Construct


class Owner(NamedTuple):
    """The type whose members are being read. An extension has no `scope` to declare them in."""

    instance: Expr
    scope: str = ""
    name: str = ""  # the last, as it was defined


class Variable(NamedTuple):
    """A local, with the type that it is `declared` to keep."""

    value: Expr
    declared: Expr = UNKNOWN
    is_narrowed: bool = False  # it only stands for a variable of a block further out


class Parameter(NamedTuple):
    """`label` is what a call names it by."""

    label: str
    type: Expr
    construct: Construct

    @property
    def is_variadic(self) -> bool:
        return self.construct.has("variadic")

    @property
    def is_optional(self) -> bool:
        return self.construct.has("default")


@dataclass
class Routine:
    """The function or lambda that is being read, or else the file or the body of a type."""

    symbol: str = ""
    place: Argument | None = None
    locals: dict[str, Variable] = field(default_factory=dict)  # of its outermost block
    parameters: list[Parameter] = field(default_factory=list)
    returned: list[Expr] = field(default_factory=list)


def typed(declared: Expr, value: Expr) -> Expr:
    """`value` under a declared type, where either may be unknown."""
    if declared is UNKNOWN or value is UNKNOWN:
        return value if declared is UNKNOWN else declared
    return Cast(declared, value)
