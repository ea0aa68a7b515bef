"""What expressions evaluate to. `None` is a value of which nothing is known."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from msgspec import Struct

from synapse.facts.expressions import Alias, Function, Outside, Scope, Type
from synapse.facts.forms import AnyForm

MOST_OPTIONS = 64


class Class(Struct, frozen=True, gc=False):
    """A type itself, as in `Cart.create` or `Cart()`."""

    type: Type
    args: tuple[Value, ...] = ()


class Instance(Struct, frozen=True, gc=False):
    """A value of a type. With `above`, as `super` sees it.

    Inference notes the functions that its constructor was `given`, by their positions.
    """

    type: Type
    args: tuple[Value, ...] = ()
    above: bool = False
    given: tuple[Value, ...] = ()


class Closure(Struct, frozen=True, gc=False):
    """A function with the type parameters that are bound so far.

    `skip` counts the leading arguments of a call that are no parameters: an explicit receiver.
    """

    function: Function
    env: Env | None = None
    skip: int = 0


class Items(Struct, frozen=True, gc=False):
    """A tuple."""

    items: tuple[Value, ...]


class Several(Struct, frozen=True, gc=False):
    """Overloads, same-named definitions, or the sides of a union. Made by `several`."""

    options: tuple[Value, ...]


class Named(Struct, frozen=True, gc=False):
    """A variable or constant, with its value. Lookups give it; `evaluate` takes it off."""

    symbol: str
    value: Value


Value: TypeAlias = (
    Outside | Scope | Alias | AnyForm | Class | Instance | Closure | Items | Several | Named | None
)
Env: TypeAlias = Mapping[str, Value]


def several(values: Iterable[Value]) -> Value:
    """The known ones among `values`, as one value."""
    known: list[Value] = []
    for value in values:
        if type(value) is Several:
            for option in value.options:
                if option not in known:
                    known.append(option)
        elif value is not None and value not in known:
            known.append(value)
    if len(known) > 1:
        return Several(tuple(known[:MOST_OPTIONS]))
    return known[0] if known else None


def options(value: Value) -> tuple[Value, ...]:
    """The inverse of `several`."""
    if type(value) is Several:
        return value.options
    return () if value is None else (value,)


def unnamed(value: Value) -> Value:
    """What a looked-up variable holds."""
    if type(value) is Named:
        return value.value
    if type(value) is Several and any(type(option) is Named for option in value.options):
        return several(map(unnamed, value.options))
    return value


def symbol_of(value: Value) -> str:
    """The id of the definition that `value` is, or "" for none."""
    if type(value) is Closure:
        return value.function.symbol
    if type(value) is Class:
        return value.type.symbol
    if type(value) is Named or type(value) is Scope or type(value) is Alias:
        return value.symbol
    return ""
