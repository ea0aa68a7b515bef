"""Loops over lists that a file writes out, as in `for router in (users, teams): mount(router)`.

The body is read once, with an `Item` for the loop's variable. What it states is then repeated.
"""

from typing import Any, TypeVar

from msgspec.structs import astuple

from synapse.routing import forms as f
from synapse.routing.forms import HOLE, Term

F = TypeVar("F", bound=f.RoutingForm)
_MOST_ITEMS = 100


class Loops:
    """The lists that one file loops over."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[Term, ...], int] = {}

    def item_of(self, items: list[Term]) -> f.Item:
        """What stands for each of `items` in turn."""
        return f.Item(self._numbers.setdefault(tuple(items[:_MOST_ITEMS]), len(self._numbers)))

    def repeat(self, form: F) -> list[F]:
        """`form` for each item of the first loop that it depends on; others become holes."""
        for items, number in self._numbers.items():
            if _with_item(form, number, "") != _with_item(form, number, HOLE):
                return list(dict.fromkeys(_with_item(form, number, item) for item in items))
        return [form]


def _with_item(value: Any, loop: int, item: Term) -> Any:
    if type(value) is f.Item:
        return item if value.loop == loop else HOLE
    if type(value) is tuple:
        return tuple(_with_item(each, loop, item) for each in value)
    if isinstance(value, f.RoutingForm) and type(value) is not f.Elsewhere:
        return type(value)(*_with_item(astuple(value), loop, item))
    return value
