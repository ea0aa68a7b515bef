"""Code as tokens in nested brackets, which is all the structure that a canonical form needs."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple, TypeAlias

_CLOSERS: Final = {"(": ")", "[": "]", "{": "}"}
_DECIMAL = re.compile(r"([\d_]*)\.([\d_]*?)0*((?:e[-+]?[\d_]+)?(?:[a-z]\w*)?)")

SLASH_COMMENT: Final = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
QUOTED: Final = r""""(?:[^"\\\n]|\\(?s:.))*+"|'(?:[^'\\\n]|\\(?s:.))*+'"""
NUMBER: Final = r"0[xX]\w+|(?:\d[\d_]*(?:\.(?!\.)[\d_]*)?|\.\d[\d_]*)(?:[eE][-+]?\d+)?\w*"


class Group(NamedTuple):
    """What stands between two brackets. A literal that holds code has an `opener` of its own."""

    opener: str
    items: "list[Item]"


Item: TypeAlias = str | Group
# Given a token and what came before it in its group, adds what it stands for.
Reader: TypeAlias = Callable[["Scanner", str, list[Item]], None]


class Scanner:
    """One pass over a text. `pattern` matches any token, and each of its named groups has a reader.

    A group named `skip` is left out, and a token in no named group stands for itself.
    """

    def __init__(self, text: str, pattern: re.Pattern[str], readers: Mapping[str, Reader]) -> None:
        self.text, self.at = text, 0
        self.dead_ends: set[int] = set()  # where a reader has looked ahead in vain
        self._pattern, self._readers = pattern, readers

    def items(self, closer: str = "") -> list[Item]:
        """Read up to and past `closer`, or to the end."""
        items: list[Item] = []
        while found := self.take(self._pattern):
            token, kind = found.group(), found.lastgroup
            if kind == "skip":
                continue
            if kind:
                self._readers[kind](self, token, items)
            elif token == closer:
                break
            elif token in _CLOSERS:
                items.append(Group(token, self.items(_CLOSERS[token])))
            else:
                items.append(token)
        return items

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Read what `pattern` matches here, if it does."""
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found


def read_number(_: Scanner, token: str, items: list[Item]) -> None:
    """A number in lower case, without the zeros and the plus sign that say nothing."""
    token = token.lower()
    if decimal := _DECIMAL.fullmatch(token):
        whole, fraction, ending = decimal.groups()
        token = f"{whole or 0}.{fraction}{ending}"
    items.append(re.sub(r"(?<=[\d.]e)\+", "", token))


def unescape_quotes(content: str) -> str:
    """The inside of a string as it would be between quotes that it does not hold."""
    return re.sub(r"""\\(['"])|(\\.)""", lambda found: found[1] or found[2], content)


def opener(item: Item | None) -> str:
    """The bracket that opens a group; empty for anything else."""
    return item.opener if isinstance(item, Group) else ""


def token_of(item: Item | None) -> str:
    """A token; empty for anything else."""
    return item if isinstance(item, str) else ""


def item_at(items: Sequence[Item], place: int) -> Item | None:
    """The item at a place, which may lie outside the list on either side."""
    return items[place] if 0 <= place < len(items) else None


def split(items: Sequence[Item], separator: str) -> list[list[Item]]:
    """The parts between separators, without those that are empty."""
    parts: list[list[Item]] = [[]]
    for item in items:
        if item == separator:
            parts.append([])
        else:
            parts[-1].append(item)
    return [part for part in parts if part]


def joined(parts: Sequence[Sequence[Item]], separator: str) -> list[Item]:
    """The inverse of `split`."""
    return [item for part in parts for item in (separator, *part)][1:]


def without_trailing(items: Sequence[Item], token: str) -> list[Item]:
    """The items, less each `token` at their end."""
    kept = list(items)
    while kept and kept[-1] == token:
        kept.pop()
    return kept


def flatten(items: Sequence[Item]) -> Iterator[str]:
    """The tokens of nested items, with their brackets."""
    for item in items:
        if isinstance(item, Group):
            yield item.opener
            yield from flatten(item.items)
            yield _CLOSERS.get(item.opener, ")")
        else:
            yield item
