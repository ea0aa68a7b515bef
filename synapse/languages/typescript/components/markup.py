"""The tags and the embedded code of a component file, with their offsets.

An HTML parser does not do: `{{ a < b }}` and `onclick={() => a > b}` are no HTML.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NEXT = re.compile(rb"<!--|</?[A-Za-z][^\s/>]*|\{")
_ATTRIBUTE = re.compile(rb"\s*+(?:(?P<end>/?>)|(?P<name>(?:[^\s=/>{]|/(?!>))+)\s*(?P<is>=\s*)?|\{)")
_VALUE_ENDS = {b'"': re.compile(rb'["{]'), b"'": re.compile(rb"['{]")}
_BARE_VALUE_END = re.compile(rb"[\s>{]|/>")
_IN_CODE = re.compile(
    rb"""[{}`]|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|//[^\n]*|/\*.*?(?:\*/|\Z)"""
    rb"|[(,=:!&|?]\s*/(?![/*])(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/",  # a regex
    re.DOTALL,
)
_IN_TEMPLATE_STRING = re.compile(rb"\\.|`|\$\{", re.DOTALL)
_VOID = frozenset(
    [
        "area",
        "base",
        "br",
        "col",
        "embed",
        "hr",
        "img",
        "input",
        "link",
        "meta",
        "source",
        "track",
        "wbr",
    ]
)


class Span(NamedTuple):
    """A range of bytes."""

    start: int
    end: int


class Attribute(NamedTuple):
    """`name="value"`. `code` has what is in braces, which in Svelte need no name before them."""

    name: str
    at: int
    value: Span | None
    code: list[Span]


class Tag(NamedTuple):
    """An opening tag. It `is_whole` if no closing tag follows."""

    name: str
    at: int
    attributes: list[Attribute]
    is_whole: bool

    def get(self, name: str) -> Attribute | None:
        """The attribute of this name."""
        return next((each for each in self.attributes if each.name == name), None)


class End(NamedTuple):
    """A closing tag."""

    name: str


class UnclosedError(Exception):
    """What opens at the offset `at` does not close."""

    def __init__(self, at: int) -> None:
        self.at = at


class Scanner:
    """Gives tags and the spans of code in text: in `{ }` with `single_braces`, else in `{{ }}`."""

    def __init__(self, source: bytes, single_braces: bool) -> None:
        self._source, self._single_braces = source, single_braces
        self._at = 0

    def __iter__(self) -> Iterator[Tag | End | Span]:
        while found := _NEXT.search(self._source, self._at):
            mark, self._at = found[0], found.end()
            if mark == b"<!--":
                self._until(b"-->")
            elif mark.startswith(b"</"):
                yield End(mark[2:].decode(errors="replace"))
            elif mark != b"{":
                yield self._tag(mark[1:].decode(errors="replace"), found.start() + 1)
            elif self._single_braces:
                yield self._code()
            elif self._source.startswith(b"{", self._at):
                self._at += 1
                yield self._until(b"}}")

    def raw_text(self, tag: Tag) -> Span:
        """Skip the content of the tag that was just given, which is no markup."""
        return Span(self._at, self._at) if tag.is_whole else self._until(f"</{tag.name}".encode())

    def _until(self, closing: bytes) -> Span:
        start, end = self._at, self._source.find(closing, self._at)
        if end < 0:
            raise UnclosedError(start - 1)
        self._at = end + len(closing)
        return Span(start, end)

    def _tag(self, name: str, at: int) -> Tag:
        attributes: list[Attribute] = []
        while found := _ATTRIBUTE.match(self._source, self._at):
            self._at = found.end()
            if found["end"]:
                return Tag(name, at, attributes, found["end"] == b"/>" or name in _VOID)
            if not found["name"]:
                attributes.append(Attribute("", self._at, None, [self._code()]))
                continue
            code: list[Span] = []
            value = self._value(code) if found["is"] else None
            written = found["name"].decode(errors="replace")
            attributes.append(Attribute(written, found.start("name"), value, code))
        raise UnclosedError(at)

    def _value(self, code: list[Span]) -> Span:
        """Read an attribute's value, and add what it has in braces to `code`."""
        ending = _VALUE_ENDS.get(self._source[self._at : self._at + 1])
        if ending:
            self._at += 1
        start = self._at
        while found := (ending or _BARE_VALUE_END).search(self._source, self._at):
            if found[0] != b"{":
                self._at = found.end() if ending else found.start()
                return Span(start, found.start())
            self._at = found.end()
            if self._single_braces:
                code.append(self._code())
        raise UnclosedError(start - 1)

    def _code(self) -> Span:
        """From after a `{` to the `}` that matches it."""
        start, opened = self._at, [b"{"]
        while opened:
            in_string = opened[-1] == b"`"
            found = (_IN_TEMPLATE_STRING if in_string else _IN_CODE).search(self._source, self._at)
            if found is None:
                raise UnclosedError(start - 1)
            mark, self._at = found[0], found.end()
            if mark == b"}" or (mark == b"`" and in_string):
                opened.pop()
            elif mark in (b"{", b"${", b"`"):
                opened.append(mark)
        return Span(start, self._at - 1)
