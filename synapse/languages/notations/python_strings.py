"""Python's strings, whatever their quotes, and however they are cut into adjacent pieces.

A string is a group of its text and, in an f-string, of its fields. Text starts with a quote, so
that it is never taken for code.
"""

import re
from functools import cache
from typing import Final

from synapse.languages.notations.scanning import (
    Group,
    Item,
    Scanner,
    item_at,
    opener,
    token_of,
    unescape_quotes,
)

STRING_START: Final = r"""(?i:[rubft]{0,2})(?:'''|\"\"\"|'|")"""

_TEXT, _BYTES, _TEMPLATE = '"', 'b"', 't"'
_CODE_ESCAPE = re.compile(r"\\(?:x\w\w|u\w{4}|U\w{8}|N\{[^}]*\})|\\\\")
# After its colon, a field is not code.
_SIMPLE_FIELD = re.compile(
    r"""((?:[^{}:'"\n]|'[^'\n]*'|"[^"\n]*")*+):(?!=)((?:[^{}\n]|\{[^{}\n]*\})*+)\}"""
)


def read_string(scanner: Scanner, start: str, items: list[Item]) -> None:
    """Read the string that `start`, its prefix and quotes, opens."""
    prefix = start.rstrip("'\"").lower()
    has_fields = "f" in prefix or "t" in prefix
    quotes = start[len(prefix) :]
    parts: list[Item] = []
    while found := scanner.take(_text_pattern(quotes, has_fields, "r" in prefix)):
        text = found["text"]
        if has_fields:
            text = text.replace("{{", "{").replace("}}", "}")
        _append_part(parts, '"' + _plain(text, "r" in prefix))
        if found["end"] != "{":
            break
        parts.append(_field(scanner))
    kind = _BYTES if "b" in prefix else _TEMPLATE if "t" in prefix else _TEXT
    items.append(Group(kind, parts))


def append_joining_strings(items: list[Item], group: Group) -> None:
    """Add a group, or its parts if it is a string that continues another."""
    last = item_at(items, len(items) - 1)
    if isinstance(last, Group) and last.opener == group.opener and last.opener.endswith('"'):
        for part in group.items:
            _append_part(last.items, part)
    else:
        items.append(group)


def is_plain(item: Item) -> bool:
    """Whether an item is a string with no code in it."""
    return isinstance(item, Group) and item.opener == _TEXT and not any(map(opener, item.items))


@cache
def _text_pattern(quotes: str, has_fields: bool, is_raw: bool) -> re.Pattern[str]:
    """Text up to the closing quotes or a field."""
    end = quotes if len(quotes) == 3 else rf"{quotes}|\n"
    if not has_fields:
        return re.compile(rf"(?P<text>(?>\\.|.)*?)(?P<end>{end}|\Z)", re.S)
    named = "" if is_raw else r"\\N\{[^}]*\}|"
    piece = rf"(?>{named}\\[^{{]|\{{\{{|[^{{])"
    return re.compile(rf"(?P<text>{piece}*?)(?P<end>{end}|\{{(?!\{{)|\Z)", re.S)


def _plain(text: str, is_raw: bool) -> str:
    if is_raw:
        return text.replace("\\", "\\\\")
    return _CODE_ESCAPE.sub(lambda escape: escape[0].lower(), unescape_quotes(text))


def _field(scanner: Scanner) -> Group:
    simple = _SIMPLE_FIELD.match(scanner.text, scanner.at)
    if simple and all(simple[1].count(a) == simple[1].count(b) for a, b in ("()", "[]")):
        code = scanner.items(":")
        scanner.at = simple.end()
        return Group("{", [*code, '"' + simple[2]])
    return Group("{", scanner.items("}"))


def _append_part(parts: list[Item], part: Item) -> None:
    if part == '"':
        return
    if parts and token_of(parts[-1]) and token_of(part):
        parts[-1] = token_of(parts[-1]) + token_of(part)[1:]
    else:
        parts.append(part)
