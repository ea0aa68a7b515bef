"""How Python is written, and what black and ruff may change of it.

A docstring counts as a comment.
"""

import re
from collections.abc import Iterator

from synapse.languages.notations.notation import Notation
from synapse.languages.notations.parentheses import Level, Operators
from synapse.languages.notations.python_strings import (
    STRING_START,
    append_joining_strings,
    is_plain,
    read_string,
)
from synapse.languages.notations.scanning import (
    NUMBER,
    Group,
    Item,
    Reader,
    Scanner,
    flatten,
    item_at,
    joined,
    read_number,
    split,
    token_of,
)

_TOKEN = re.compile(
    r"(?P<skip>[^\S\n]+|#[^\n]*|\\\n)|(?P<line>\n[ \t\f]*)"
    rf"|(?P<string>{STRING_START})|(?P<number>{NUMBER})|\w+"
    r"|\.\.\.|->|(?:\*\*|//|<<|>>|[-+*/%@&|^<>=!:])=?|."
)
_OPERATORS = Operators(
    Level("for", idle_at="none"),  # a generator needs its parentheses
    Level("; = += -= *= /= //= %= @= &= |= ^= <<= >>= **= -> for-in", "return del import"),
    Level(prefix="yield", idle_at="none"),
    Level(",", "assert raise", idle_at="none"),
    Level("as from", idle_at="none"),
    Level(":=", idle_at="none"),
    Level(": if else lambda=", "lambda", idle_at="right"),
    Level("or"),
    Level("and"),
    Level(prefix="not", idle_at="right"),
    Level("< > <= >= == != in not-in is is-not", idle_at="none"),
    Level("|"),
    Level("^"),
    Level("&"),
    Level("<< >>"),
    Level("+ -"),
    Level("* / // % @"),
    Level(prefix="+ - ~ * **", idle_at="right"),
    Level("**", idle_at="right"),
    Level(prefix="await", idle_at="none"),
    closing=": for-in",
    postfix=".",
)
_OPENS_BLOCK = frozenset(
    {"def", "class", "if", "elif", "else", "for", "while", "try", "except", "finally", "with"}
)
_MAY_OPEN_BLOCK = frozenset({"match", "case"})
_BLOCK_END = "\n"


def _canonical(text: str) -> Iterator[str]:
    items = Scanner(text, _TOKEN, _READERS).items()
    blocks: list[int] = []  # how far each open block's header is indented
    for indent, line in _lines(items):
        while blocks and indent <= blocks[-1]:
            blocks.pop()
            yield _BLOCK_END
        if (colon := _end_of_header(line)) is not None:
            blocks.append(indent)
            yield from flatten([*_header(line[:colon]), ":"])
            line = line[colon + 1 :]
        for statement in split(line, ";"):
            tidied = _statement(statement)
            if not (len(tidied) == 1 and is_plain(tidied[0])):
                yield from flatten([*tidied, ";"])
    yield from [_BLOCK_END] * len(blocks)


def _lines(items: list[Item]) -> list[tuple[int, list[Item]]]:
    """Each logical line that is not empty, with its indentation."""
    lines: list[tuple[int, list[Item]]] = [(0, [])]
    for item in items:
        if _is_line_break(item):
            lines.append((len(token_of(item).expandtabs()) - 1, []))
        else:
            lines[-1][1].append(item)
    return [(indent, line) for indent, line in lines if line]


def _end_of_header(line: list[Item]) -> int | None:
    """The place of the colon with which a line opens a block."""
    keyword = token_of(line[0])
    soft = keyword in _MAY_OPEN_BLOCK and item_at(line, 1) not in (":", "=", ".")
    if not (keyword in _OPENS_BLOCK or keyword == "async" or soft):
        return None
    lambdas = 0
    for place, item in enumerate(line):
        if item == "lambda":
            lambdas += 1
        elif item == ":" and lambdas:
            lambdas -= 1
        elif item == ":":
            return place
    return None


def _header(header: list[Item]) -> list[Item]:
    keywords = 2 if header[0] == "async" or header[:2] == ["except", "*"] else 1
    rest = header[keywords:]
    if "for" in header[:keywords] and "in" in rest:
        rest[rest.index("in")] = "for-in"
    rest = _statement(rest)
    if header[0] == "class" and rest[-1:] == [Group("(", [])]:
        rest.pop()
    if "with" in header[:keywords] and rest[-1:] == [","]:
        rest.pop()
    return header[:keywords] + rest


def _statement(items: list[Item]) -> list[Item]:
    if items[:1] == ["@"]:
        return ["@", *_statement(items[1:])]
    items = _expression(items, edge=";")
    if "import" in items and items[-1] == ",":
        return items[:-1]
    return joined([_without_idle_comma(side, makes_tuple=True) for side in split(items, "=")], "=")


def _expression(items: list[Item], edge: str) -> list[Item]:
    tidied: list[Item] = []
    in_parameters = False  # of a lambda
    for item in items:
        if item in ("lambda", ":"):
            in_parameters = item == "lambda"
        if isinstance(item, Group):
            follows_value = _OPERATORS.ends_operand(tidied, len(tidied) - 1)
            makes_tuple = item.opener == ("[" if follows_value else "(")
            inside = _without_idle_comma(_expression(item.items, ","), makes_tuple)
            append_joining_strings(tidied, Group(item.opener, inside))
        elif (item_at(tidied, len(tidied) - 1), item) in (("is", "not"), ("not", "in")):
            tidied[-1] = f"{tidied[-1]}-{item}"
        elif in_parameters and item == "=":
            tidied.append("lambda=")
        elif not _is_line_break(item):
            tidied.append(item)
    return _OPERATORS.without_idle_parentheses(tidied, edge)


def _without_idle_comma(items: list[Item], makes_tuple: bool) -> list[Item]:
    """A last comma matters only where it makes a tuple of one."""
    if items[-1:] == [","] and not (makes_tuple and items.count(",") == 1):
        return items[:-1]
    return items


def _is_line_break(item: Item) -> bool:
    return token_of(item).startswith("\n")


def _read_line_break(_: Scanner, token: str, items: list[Item]) -> None:
    items.append(token)


_READERS: dict[str, Reader] = {
    "line": _read_line_break,
    "string": read_string,
    "number": read_number,
}

NOTATION = Notation(
    common_words=(
        "def class async await return yield pass if else elif for while in is not and or as try "
        "except raise with match self cls super None True False int str bool type args kwargs "
        "NotImplementedError"
    ),
    conventional_names=r"__\w+__",
    canonical=_canonical,
)
