"""How Go is written, and what gofmt may change of it."""

import re
from collections.abc import Iterator

from synapse.languages.notations.notation import Notation
from synapse.languages.notations.scanning import (
    NUMBER,
    QUOTED,
    SLASH_COMMENT,
    Group,
    Item,
    Reader,
    Scanner,
    flatten,
    item_at,
    joined,
    opener,
    read_number,
    split,
    token_of,
    without_trailing,
)

# A directive is no comment.
_TOKEN = re.compile(
    rf"//go:[^\n]*\S|(?P<skip>[^\S\n]+|{SLASH_COMMENT})|(?P<line>\n)|{QUOTED}|`[^`]*`"
    rf"|\.\.\.|(?P<number>{NUMBER})|\w+|\+\+|--|."
)
_ENDS_STATEMENT = re.compile(r"""[\w"'`]|\+\+|--""")
_BEFORE_CONDITION = ("if", "for", "switch", "range", ";")


def _canonical(text: str) -> Iterator[str]:
    return flatten(_tidy(Scanner(text, _TOKEN, _READERS).items()))


def _tidy(items: list[Item]) -> list[Item]:
    tidied: list[Item] = []
    for place, item in enumerate(items):
        if not isinstance(item, Group):
            tidied.append(item)
            continue
        inside = _tidy(item.items)
        if item.opener == "(" and list(map(opener, inside)) == ["("]:
            inside = inside[0].items if isinstance(inside[0], Group) else inside
        if item_at(items, place - 1) == "import":
            specs = {tuple(spec) for spec in split(inside, ";")}
            inside = joined(sorted(specs, key=repr), ";")
        if item.opener == "(" and _is_idle(items, place, inside):
            tidied += inside
        else:
            tidied.append(Group(item.opener, inside))
    return without_trailing(joined(split(tidied, ";"), ";"), ",")


def _is_idle(items: list[Item], place: int, inside: list[Item]) -> bool:
    """Whether the parentheses at a place hold a whole condition, or a function's one result."""
    before, after = item_at(items, place - 1), item_at(items, place + 1)
    if before in _BEFORE_CONDITION:
        return after == ";" or opener(after) == "{"
    ends_signature = after in (None, ";") or opener(after) == "{"
    in_signature = "func" in items[max(place - 5, 0) : place] and opener(before) == "("
    return in_signature and ends_signature and "," not in inside


def _read_line_break(_: Scanner, __: str, items: list[Item]) -> None:
    """The language's own rule for where a line ends a statement."""
    if items and (opener(items[-1]) or _ENDS_STATEMENT.match(token_of(items[-1]))):
        items.append(";")


_READERS: dict[str, Reader] = {"line": _read_line_break, "number": read_number}


NOTATION = Notation(
    common_words=(
        "func struct interface type const var return if else for range nil true false any int "
        "string bool error err panic"
    ),
    conventional_names=r"New|init|main|String|Error|Len|Less|Swap",
    canonical=_canonical,
)
