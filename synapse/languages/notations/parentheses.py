"""Taking out the parentheses that change nothing, which formatters add and remove at will."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from synapse.languages.notations.scanning import Group, Item, item_at, token_of

_TIGHTEST: Final = 1000


class Level(NamedTuple):
    """Operators that bind alike, with spaces between them.

    In a chain of them, parentheses are idle at its `left` end, its `right` end, `both` or `none`.
    """

    infix: str = ""
    prefix: str = ""
    idle_at: str = "left"


class Operators:
    """A language's levels from the loosest to the tightest, which must list all its operators.

    `closing` ones end what is on their left, however loose it is, as a colon does. `postfix` ones
    bind as tightly as a call.
    """

    def __init__(self, *levels: Level, closing: str = "", postfix: str = "") -> None:
        self._levels = levels
        self._infix = {op: n for n, level in enumerate(levels) for op in level.infix.split()}
        self._prefix = {op: n for n, level in enumerate(levels) for op in level.prefix.split()}
        self._closing, self._postfix = frozenset(closing.split()), frozenset(postfix.split())

    def ends_operand(self, items: Sequence[Item], place: int) -> bool:
        """Whether a value ends at this place, so that a bracket after it calls or indexes it."""
        while token_of(item_at(items, place)) in self._postfix:
            place -= 1
        if place < 0:
            return False
        token = token_of(items[place])
        is_member = item_at(items, place - 1) == "."
        return is_member or (token not in self._infix and token not in self._prefix)

    def without_idle_parentheses(self, items: Sequence[Item], edge: str) -> list[Item]:
        """One group's items, whose own groups are done. They stand as if between two `edge`s."""
        kept: list[Item] = []
        for place, item in enumerate(items):
            if self._is_idle(kept, item, item_at(items, place + 1), edge):
                assert isinstance(item, Group)
                kept += item.items
            else:
                kept.append(item)
        return kept

    def _is_idle(self, before: list[Item], item: Item, after: Item | None, edge: str) -> bool:
        if not isinstance(item, Group) or item.opener != "(" or not item.items:
            return False
        if self.ends_operand(before, len(before) - 1):
            return False
        inner = min(self._level_at(item.items, place) for place in range(len(item.items)))
        if inner == _TIGHTEST:
            return True
        left = self._infix[edge]
        if before:
            left = max(left, self._level_at(before, len(before) - 1))
        right, idle_at = self._level_on_the_right(after), self._levels[inner].idle_at
        free_of_left = inner > left or (inner == left and idle_at in ("right", "both"))
        free_of_right = inner > right or (inner == right and idle_at in ("left", "both"))
        return free_of_left and free_of_right

    def _level_at(self, items: Sequence[Item], place: int) -> int:
        token = token_of(items[place])
        if item_at(items, place - 1) == ".":
            return _TIGHTEST
        if token in self._prefix and not self.ends_operand(items, place - 1):
            return self._prefix[token]
        if token in self._postfix:
            return _TIGHTEST
        return self._infix.get(token, self._prefix.get(token, _TIGHTEST))

    def _level_on_the_right(self, after: Item | None) -> int:
        if isinstance(after, Group):
            return -1 if after.opener == "{" else _TIGHTEST
        if after in self._postfix:
            return _TIGHTEST
        if after is None or after in self._closing:
            return -1
        return self._infix.get(after, -1)  # any other word begins the next statement
