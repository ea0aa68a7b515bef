"""The tokens of TypeScript and JavaScript, with templates, lists of types and JSX as groups.

A string, or a piece of text, is one token that starts with a double quote.
"""

import re
from typing import Final

from synapse.languages.notations.parentheses import Level, Operators
from synapse.languages.notations.scanning import (
    NUMBER,
    QUOTED,
    SLASH_COMMENT,
    Group,
    Item,
    Reader,
    Scanner,
    item_at,
    read_number,
    token_of,
    unescape_quotes,
)

OPERATORS: Final = Operators(
    Level(";", "return throw else do case default", idle_at="none"),
    Level(",", idle_at="none"),
    Level(
        "= += -= *= /= %= **= <<= >>= >>>= &= |= ^= &&= ||= ??= => ? : of",
        "yield ...",
        idle_at="right",
    ),
    Level("extends"),
    Level("??", idle_at="both"),
    Level("||", idle_at="both"),
    Level("&&", idle_at="both"),
    Level("|", idle_at="both"),
    Level("^"),
    Level("&", idle_at="both"),
    Level("== != === !=="),
    Level("< > <= >= in instanceof as satisfies"),
    Level("<< >> >>>"),
    Level("+ -"),
    Level("* / %"),
    Level("**", idle_at="right"),
    Level(prefix="! ~ + - ++ -- typeof keyof delete await", idle_at="right"),
    Level("?."),
    closing=":",
    postfix=". ! ++ --",
)

# A `<` that has met no `>` yet. If it never does, it compares.
MAY_OPEN_TYPES: Final = "<?"

_TOKEN = re.compile(
    rf"(?P<skip>\s+|{SLASH_COMMENT})|(?P<string>{QUOTED})|(?P<template>`)|\.\.\."
    rf"|(?P<number>{NUMBER})|(?P<jump>(?:return|break|continue)(?=[ \t]*(?://.*)?\n))|[\w$#]+"
    r"|(?P<slash>/=?)|(?P<less><(?![<=]))|(?P<greater>>)|=>|\+\+|--|\?\.(?!\d)|[=!]==?"
    r"|(?:\*\*|<<|&&|\|\||\?\?|[-+*%&|^<])=?|."
)
_REST_OF_PATTERN = re.compile(r"((?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])*+/)(\w*)")
_TEMPLATE_TEXT = re.compile(r"((?>\\.|.)*?)(`|\$\{|\Z)", re.S)
# Prettier formats the language in a template with such a tag.
_EMBEDDING = re.compile(r"\b(?:css|keyframes|createGlobalStyle|html|gql|graphql|styled\b.*)`\Z")
_TAG_PART = re.compile(rf"""(?:\s|{SLASH_COMMENT})*+([\w$.:-]+|=|"[^"]*"|'[^']*'|\{{|/\s*>|>)""")
_JSX_TEXT = re.compile(r"([^<{]*)(</[^>]*>|<|\{)")
_REST_OF_OPERATOR = re.compile(r">{0,2}=?")
_NOT_IN_TYPES = frozenset({";", "&&", "||", "??", "==", "===", "!=", "!==", "+", "*", "<", ">"})
_SPACED_WITHIN_A_LINE = re.compile(r"\S[ \t]+<\Z")
_LONGEST_TYPES = 200
_JSX_SPACE = " \t\n"


def scan(text: str) -> list[Item]:
    """The items of a text."""
    return Scanner(text, _TOKEN, _READERS).items()


def _expects_operand(items: list[Item]) -> bool:
    return not OPERATORS.ends_operand(items, len(items) - 1)


def _read_string(_: Scanner, token: str, items: list[Item]) -> None:
    items.append('"' + unescape_quotes(token[1:-1]))


def _read_number(scanner: Scanner, token: str, items: list[Item]) -> None:
    """There is one type of number, so `1.0` is `1`."""
    read_number(scanner, token, items)
    items[-1] = re.sub(r"\.(?!\d)", "", token_of(items[-1]))


def _read_jump(_: Scanner, token: str, items: list[Item]) -> None:
    """At the end of a line, it ends its statement."""
    is_member = item_at(items, len(items) - 1) in (".", "?.")
    items += [token] if is_member else [token, ";"]


def _read_slash(scanner: Scanner, token: str, items: list[Item]) -> None:
    if _expects_operand(items) and (found := scanner.take(_REST_OF_PATTERN)):
        token += found[1] + "".join(sorted(found[2]))
    items.append(token)


def _read_template(scanner: Scanner, _: str, items: list[Item]) -> None:
    line_start = scanner.text.rfind("\n", 0, scanner.at) + 1
    embeds = _EMBEDDING.search(scanner.text, max(line_start, scanner.at - 200), scanner.at)
    parts: list[Item] = []
    while found := scanner.take(_TEMPLATE_TEXT):
        text = re.sub(r"[\s;,]", "", found[1]).replace("'", '"') if embeds else found[1]
        parts.append('"' + text)
        if found[2] != "${":
            break
        parts.append(Group("{", scanner.items("}")))
    items.append(Group("`", parts))


def _read_less(scanner: Scanner, token: str, items: list[Item]) -> None:
    """It opens an element, if all of one follows. Or else it compares, or opens a list of types."""
    start = scanner.at
    if not _expects_operand(items):
        compares = _SPACED_WITHIN_A_LINE.search(scanner.text, max(start - 20, 0), start)
        items.append(token if compares else MAY_OPEN_TYPES)
    elif element := _element(scanner):
        items.append(element)
    else:
        scanner.at = start
        items.append(MAY_OPEN_TYPES)


def _read_greater(scanner: Scanner, token: str, items: list[Item]) -> None:
    for place in reversed(range(len(items))[-_LONGEST_TYPES:]):
        if items[place] == MAY_OPEN_TYPES:
            items[place:] = [Group("types", items[place + 1 :])]
            return
        if token_of(items[place]) in _NOT_IN_TYPES:
            break
    rest = scanner.take(_REST_OF_OPERATOR)
    items.append(token + rest[0] if rest else token)


def _element(scanner: Scanner) -> Group | None:
    start = scanner.at
    if start in scanner.dead_ends:
        return None
    parts: list[Item] = []
    while found := scanner.take(_TAG_PART):
        part = found[1]
        if part == ">":
            if (children := _children(scanner)) is not None:
                return Group("element", [*parts, ">", *children])
            break
        if part.startswith("/"):
            return Group("element", [*parts, ">"])
        if part == "{":
            parts.append(Group("{", scanner.items("}")))
        elif part[0] in "'\"":
            parts.append('"' + part[1:-1].replace("&quot;", '"').replace("&apos;", "'"))
        else:
            parts.append(part)
    scanner.dead_ends.add(start)
    return None


def _children(scanner: Scanner) -> list[Item] | None:
    """Up to the closing tag. Spaces count as they are shown, whether written out or as `{" "}`."""
    children: list[Item] = []
    text = ""
    while found := scanner.take(_JSX_TEXT):
        text += _shown(found[1])
        child = None
        if found[2] == "{":
            child = Group("{", scanner.items("}"))
            if child.items in ([], ['" ']):
                text += " " if child.items else ""
                continue
        elif found[2] == "<" and not (child := _element(scanner)):
            return None
        if text:
            children.append('"' + re.sub(" +", " ", text))
        if child is None:
            return children
        children.append(child)
        text = ""
    return None


def _shown(text: str) -> str:
    """Space that holds a line break is dropped at either end of a text."""
    core = text.strip(_JSX_SPACE)
    if not core:
        return "" if "\n" in text else text
    before, _, after = text.partition(core)
    return _shown(before) + re.sub(r"[ \t\n]+", " ", core) + _shown(after)


_READERS: dict[str, Reader] = {
    "string": _read_string,
    "template": _read_template,
    "number": _read_number,
    "jump": _read_jump,
    "slash": _read_slash,
    "less": _read_less,
    "greater": _read_greater,
}
