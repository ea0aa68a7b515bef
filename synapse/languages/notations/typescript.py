"""How TypeScript and JavaScript are written, and what prettier may change of them."""

import re
from collections.abc import Iterator

from synapse.languages.notations.notation import Notation
from synapse.languages.notations.scanning import (
    Group,
    Item,
    flatten,
    item_at,
    opener,
    token_of,
    without_trailing,
)
from synapse.languages.notations.typescript_tokens import MAY_OPEN_TYPES, OPERATORS, scan

_NAME = re.compile(r"[\w$]+")
_QUOTED_NAME = re.compile(r'"[\w$]+')
_ENDED_BY_A_LINE = ("return", "break", "continue", "yield")


def _canonical(text: str) -> Iterator[str]:
    return flatten(_tidy(scan(text), "{"))


def _tidy(raw: list[Item], bracket: str) -> list[Item]:
    items: list[Item] = []
    for item in raw:
        if isinstance(item, Group):
            items.append(Group(item.opener, _tidy(item.items, item.opener)))
        elif item == MAY_OPEN_TYPES:
            items.append("<")
        elif item not in ("|", "&") or OPERATORS.ends_operand(items, len(items) - 1):
            items.append(item)  # a union may have a bar before its first type too
    if bracket in ("`", "element"):  # text, with code in braces
        return items
    items = without_trailing(items, ",")
    items = [settled for place in range(len(items)) for settled in _settled(items, place)]
    items = _with_empty_arguments(items)
    items = OPERATORS.without_idle_parentheses(items, ";" if bracket == "{" else ",")
    if bracket != "{":
        return items
    items = [_unquoted(items, place) for place in range(len(items))]
    return [item for place, item in enumerate(items) if not _is_idle_separator(items, place)]


def _settled(items: list[Item], place: int) -> list[Item]:
    """What stands for the item at a place, if it is in parentheses that are a special case."""
    item, before, after = items[place], item_at(items, place - 1), item_at(items, place + 1)
    if not isinstance(item, Group) or item.opener != "(":
        return [item]
    inside = item.items
    follows_parameters = before == ":" and opener(item_at(items, place - 2)) == "("
    is_result_type = follows_parameters and "," not in inside
    if after == "=>" and len(inside) == 1 and token_of(inside[0]):
        return inside
    if (after == "=>" and not is_result_type) or item_at(inside, 1) == ":":
        return [Group("parameters", inside)]
    if before == "=>" and list(map(opener, inside)) == ["{"] and _is_end(after):
        return [Group("object", inside)]
    return inside if _only_clarifies(before, inside, after) else [item]


def _only_clarifies(before: Item | None, inside: list[Item], after: Item | None) -> bool:
    if before in ("new", "void"):
        return _is_dotted_name(inside)
    if before in ("as", "extends") and "?" not in inside:
        return _is_end(after) and after not in ("|", "&")
    if not inside:  # they held a function that is a symbol of its own, and is called at once
        return before in (None, ";") or before == Group("(", [])
    return inside[0] == "typeof" and opener(after) == "["  # in a type, it binds first


def _is_dotted_name(items: list[Item]) -> bool:
    return bool(items) and all(item == "." or _NAME.fullmatch(token_of(item)) for item in items)


def _is_end(item: Item | None) -> bool:
    return item not in (".", "as", "satisfies") and opener(item) != "["


def _with_empty_arguments(items: list[Item]) -> list[Item]:
    """`new Map` as `new Map()`."""
    kept: list[Item] = []
    constructing = False
    for place, item in enumerate(items):
        kept.append(item)
        after = item_at(items, place + 1)
        if item == "new":
            constructing = _NAME.fullmatch(token_of(after)) is not None
        elif constructing and "." not in (item, after) and opener(after) != "types":
            constructing = False
            if opener(after) not in ("(", "["):
                kept.append(Group("(", []))
    return kept


def _unquoted(items: list[Item], place: int) -> Item:
    """A property's name, without quotes that it does not need."""
    item, before = items[place], item_at(items, place - 1)
    starts_member = before in (None, ",", ";") or OPERATORS.ends_operand(items, place - 1)
    if starts_member and _QUOTED_NAME.fullmatch(token_of(item)) and _is_key(items, place):
        return token_of(item)[1:]
    return item


def _is_key(items: list[Item], place: int) -> bool:
    after = item_at(items, place + 1)
    if after == "?":
        after = item_at(items, place + 2)
    return after == ":" or opener(after) in ("(", "parameters", "types")


def _is_idle_separator(items: list[Item], place: int) -> bool:
    """Whether a line break would do as well as the semicolon, or a member's comma, at a place."""
    item, before, after = items[place], item_at(items, place - 1), item_at(items, place + 1)
    if item == ",":
        is_bare = before in (None, ",") or after in (None, ",", "readonly")
        return is_bare or _is_key(items, place + 1)
    if item != ";":
        return False
    if before in (None, ";") or after is None or opener(before) == "{":
        return True
    keyword = item_at(items, place - 2) if opener(before) == "(" else None
    if keyword in ("if", "for") or (keyword == "while" and "do" not in items):
        return False  # it is the whole body
    would_continue = after in ("+", "-") or opener(after) in ("(", "[", "`")
    if would_continue and item_at(items, place + 2) != ":":
        return False
    return before not in _ENDED_BY_A_LINE or after in ("case", "default", "else")


NOTATION = Notation(
    common_words=(
        "function class enum interface type const let var public private protected static export "
        "default async await return yield new if else for while in of as try catch throw this "
        "super null undefined true false void any string boolean number error err args Error"
    ),
    conventional_names=r"constructor|default|toString|toJSON",
    canonical=_canonical,
)
