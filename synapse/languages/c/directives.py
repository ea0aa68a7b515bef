"""As much of the preprocessor as one file allows. No byte moves.

Directives leave the text, so that the grammar never meets one in the middle of a construct. All
branches of a conditional stay where each is whole by itself, and otherwise only the first.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_LITERAL = re.compile(
    rb"""//(?:[^\n\\]++|\\\n?)*+ | /\*(?s:.*?)(?:\*/|\Z)
    | "(?<=R")([^\s()\\"]{0,16})\((?s:.*?)(?:\)\1"|\Z)
    | "(?:[^"\\\n]++|\\(?s:.))*+"
    | '(?:(?<![0-9A-Fa-f]')|(?<=u8')|(?<=case'))(?:[^'\\\n]|\\.){1,10}+'
    """,
    re.VERBOSE,
)
_DIRECTIVE = re.compile(rb"\n[ \t\f]*+(#)[ \t]*+(\w*+)((?:[^\n\\]++|\\\n?)*+)")
_INCLUDED = re.compile(rb'[ \t]*(<[^>\n]+|"[^"\n]+)')
_DEFINED = re.compile(rb"[\s\\]*([\w$\x80-\xff]+)(\([^)]*\))?")
_GUARD = re.compile(rb"#\s*if(?:ndef|\s*!\s*defined)[\s(]+(\w++)[\s)]*#\s*define\s+\1\b")
_NOISE = re.compile(rb"\bdefined\s*\(\s*(\w+)\s*\)|\bdefined\b|[\s\\]+")
_MOST_CONDITIONS = 16
_CONTINUES = re.compile(rb"\s*(?:else\b|catch\b|[{:,])")
_LAST_MACRO = re.compile(rb"(?:\A|[;}])\s*[A-Z_][A-Z0-9_]+\s*\([^;{}]*\)\Z")


class Aside(NamedTuple):
    """Text that the grammar does not get to see.

    `kind` is `define`, `undef`, `include`, `use` for a macro that was erased, or `branch` where
    other `conditions` start to hold. `name` starts at `at`, and a macro's body at `rest`.
    """

    start: int
    end: int
    kind: str
    name: str = ""
    at: int = 0
    rest: int = 0
    conditions: tuple[str, ...] = ()


class Preprocessed(NamedTuple):
    """`plain` lacks only comments and the insides of literals; `code` lacks the `asides` too."""

    plain: bytes
    code: bytearray
    asides: list[Aside]


def preprocess(source: bytes) -> Preprocessed:
    plain = _LITERAL.sub(_hollow, source)
    code = bytearray(plain)
    asides: list[Aside] = []
    stack: list[_Conditional] = []
    # With a line end in front, each offset of a match is one too high.
    for match in _DIRECTIVE.finditer(b"\n" + plain):
        start, rest, end = match.start(1) - 1, match.start(3) - 1, match.end() - 1
        word, argument = match[2], match[3].strip()
        erase(code, start, end)
        if word in (b"if", b"ifdef", b"ifndef"):
            stack.append(_Conditional(argument == b"0", end, [_condition(word, argument)]))
            stack[-1].is_guard = bool(_GUARD.match(plain, start))
            asides.append(_branch(stack, start))
        elif word.startswith(b"el") and stack:
            stack[-1].turn(code, start, end, dead=argument == b"0")
            stack[-1].conditions.append(_condition(word, argument))
            asides.append(_branch(stack, start))
        elif word == b"endif" and stack:
            stack[-1].turn(code, start, end, dead=False)
            stack.pop().settle(code)
            asides.append(_branch(stack, start))
        elif any(conditional.dead for conditional in stack):
            continue
        elif word in (b"include", b"include_next", b"import"):
            if spec := _INCLUDED.match(source, rest):
                asides.append(Aside(start, end, "include", _text(spec[1]), spec.start(1) + 1))
        elif word in (b"define", b"undef") and (name := _DEFINED.match(plain, rest, end)):
            end = start + len(plain[start:end].rstrip())
            where = name.start(1), name.end()
            asides.append(Aside(start, end, word.decode(), _text(name[1]), *where))
    return Preprocessed(plain, code, asides)


def erase(code: bytearray, start: int, end: int) -> None:
    code[start:end] = b" " * (end - start)


def negated(condition: str) -> str:
    return condition[1:] if condition.startswith("!") else f"!{condition}"


@dataclass
class _Conditional:
    dead: bool  # whether the open branch is an `#if 0`
    start: int  # of the open branch
    conditions: list[str]  # of each branch so far; "" for `#else`
    is_guard: bool = False
    branches: list[tuple[int, int]] = field(default_factory=list)

    def turn(self, code: bytearray, start: int, end: int, *, dead: bool) -> None:
        if self.dead:
            erase(code, self.start, start)
        else:
            self.branches.append((self.start, start))
        self.dead, self.start, self.is_guard = dead, end, False

    def settle(self, code: bytearray) -> None:
        if len(self.branches) < 2:
            return
        texts = [(span, text) for span in self.branches if (text := code[slice(*span)].strip())]
        are_whole = all(_is_whole(text) for _, text in texts[:-1])
        for span, text in texts[1:]:
            if not (are_whole and _is_balanced(text)):
                erase(code, *span)


def _branch(stack: list[_Conditional], start: int) -> Aside:
    conditions: list[str] = []
    for conditional in stack[:_MOST_CONDITIONS]:
        if not conditional.is_guard:
            *failed, held = conditional.conditions[-_MOST_CONDITIONS:]
            conditions += filter(None, [*map(negated, filter(None, failed)), held])
    return Aside(start, start, "branch", conditions=tuple(conditions))


def _condition(word: bytes, argument: bytes) -> str:
    """`#ifndef A` and `#if !defined(A)` come to the same text."""
    text = _text(_NOISE.sub(rb"\1", argument))
    if word.endswith(b"ndef"):
        return f"!{text}"
    return text if text.removeprefix("!").isidentifier() or not text else f"({text})"


def _is_balanced(text: bytearray) -> bool:
    return text.count(b"{") == text.count(b"}") and text.count(b"(") == text.count(b")")


def _is_whole(text: bytearray) -> bool:
    ends = text[-1] in b";}" or _LAST_MACRO.search(text[-400:])
    return bool(ends) and _is_balanced(text) and not _CONTINUES.match(text)


def _hollow(match: re.Match[bytes]) -> bytes:
    start, end = match.span()
    first = match.string[start : start + 1]
    if first == b"/" or end - start < 2:
        return b" " * (end - start)
    if first == b"'":
        return b"'0'".ljust(end - start)
    # A raw string keeps its `R`, and so needs its parentheses.
    inside = b"" if match[1] is None or end - start < 4 else b"()"
    return (b'"' + inside + b'"').ljust(end - start)


def _text(raw: bytes) -> str:
    return raw.decode("utf-8", "replace")
