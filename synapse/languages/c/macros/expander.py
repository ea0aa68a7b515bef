"""Macro replacement as the preprocessor does it, on tokens that know where they were written."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from synapse.languages.c.forms import Replacement

IN_MACRO: Final = -1  # the origin of a token that a macro's own text gave

_TOKEN = re.compile(rb"""(\s*+)(R?"(?:\(\))?"|'0'|[\w$\x80-\xff]++|##|::|->|\S)""")
MOST_STEPS_IN_USE: Final = 10_000  # tokens that one use may take in
_MOST_DEPTH = 40  # of macros in the arguments of macros


class TooMuchError(Exception):
    """A use goes beyond the bounds, or does not fit its macro."""


class Token(NamedTuple):
    """`space` stands before it. It came out of the `hidden` macros, and so is not one of them."""

    text: bytes
    space: bytes
    origin: int
    hidden: frozenset[str] = frozenset()


def tokens_of(code: bytes, start: int, end: int) -> list[Token]:
    """The tokens of text without comments and the insides of literals."""
    return [
        Token(match[2], b"\n" if b"\n" in match[1] else match[1][:1], match.start(2))
        for match in _TOKEN.finditer(code, start, end)
    ]


class Expander:
    """For one use. A macro that the file itself names is expanded only if it `is_wanted`."""

    def __init__(
        self, find: Callable[[str], Replacement | None], is_wanted: Callable[[str], bool]
    ) -> None:
        self._find, self._is_wanted = find, is_wanted
        self.steps = 0
        self.used: set[int] = set()  # the origins of the names that were expanded
        self.pasted: set[int] = set()  # and of those that became a part of another

    def expand(self, tokens: Sequence[Token], depth: int = 0) -> list[Token]:
        """`tokens` with no macro left in them."""
        pending, done = list(reversed(tokens)), []
        while pending:
            token = pending.pop()
            macro = self._macro(token, pending)
            if macro is None:
                done.append(token)
                continue
            self.used.add(token.origin)
            arguments = _take_arguments(macro, pending) if macro.function_like else {}
            replaced = self._substitute(macro, arguments, depth)
            self.steps += len(replaced) + 1
            if self.steps > MOST_STEPS_IN_USE or depth > _MOST_DEPTH:
                raise TooMuchError
            hidden = token.hidden | {macro.name}
            if replaced:
                replaced[0] = replaced[0]._replace(space=token.space or b" ")
            for text, space, origin, own in reversed(replaced):
                pending.append(Token(text, space, origin, hidden | own if own else hidden))
        return done

    def _macro(self, token: Token, pending: list[Token]) -> Replacement | None:
        name = token.text.decode("utf-8", "replace")
        macro = None if name in token.hidden else self._find(name)
        if macro is None or (token.origin != IN_MACRO and not self._is_wanted(name)):
            return None
        is_called = bool(pending) and pending[-1].text == b"("
        return macro if is_called or not macro.function_like else None

    def _substitute(
        self, macro: Replacement, arguments: dict[bytes, list[Token]], depth: int
    ) -> list[Token]:
        has_rest = macro.variadic and bool(arguments[macro.parameters[-1].encode()])
        body = _body(macro.body, has_rest)
        expanded: dict[bytes, list[Token]] = {}
        done: list[Token] = []
        previous: list[Token] = []  # what the last operand came to
        for index, token in enumerate(body):
            before = body[index - 1].text if index else b""
            after = body[index + 1].text if index + 1 < len(body) else b""
            if token.text == b"##" or (token.text == b"#" and after in arguments):
                continue
            if token.text not in arguments:
                piece = [token]
            elif before == b"#":
                piece = [Token(b'""', b" ", IN_MACRO)]
            elif b"##" in (before, after):
                piece = arguments[token.text]
            else:
                if token.text not in expanded:
                    expanded[token.text] = self.expand(arguments[token.text], depth + 1)
                piece = expanded[token.text]
            if piece and token.text in arguments:
                piece = [piece[0]._replace(space=token.space), *piece[1:]]
            if before == b"##" and previous:
                piece = self._paste(done.pop(), piece)
            done += piece
            previous = piece
            if len(done) > MOST_STEPS_IN_USE:
                raise TooMuchError
        return done

    def _paste(self, left: Token, right: list[Token]) -> list[Token]:
        if left.text == b",":  # GNU's way to drop the comma before no arguments
            return [left, *right] if right else []
        if not right:
            return [left]
        self.pasted.update((left.origin, right[0].origin))
        origin = right[0].origin if left.origin == IN_MACRO else left.origin
        return [Token(left.text + right[0].text, left.space, origin), *right[1:]]


@lru_cache(maxsize=1024)
def _body(text: str, has_rest: bool) -> list[Token]:
    """The tokens of a macro's body, for a use that has further arguments or has none."""
    optional = r"__VA_OPT__ ?\(((?:[^()]|\([^()]*\))*)\)"
    code = re.sub(optional, r"\1" if has_rest else "", text).encode()
    return [token._replace(origin=IN_MACRO) for token in tokens_of(code, 0, len(code))]


def _take_arguments(macro: Replacement, pending: list[Token]) -> dict[bytes, list[Token]]:
    """Take a list in parentheses from the end of `pending`. Gives its items by parameter."""
    items: list[list[Token]] = [[]]
    pending.pop()
    depth = 0
    while pending and (depth or pending[-1].text != b")"):
        token = pending.pop()
        is_rest = macro.variadic and len(items) == len(macro.parameters)
        if token.text == b"," and not depth and not is_rest:
            items.append([])
            continue
        if token.text == b"(":
            depth += 1
        elif token.text == b")":
            depth -= 1
        items[-1].append(token)
    if macro.variadic and len(items) == len(macro.parameters) - 1:
        items.append([])
    if not pending or len(items) != max(1, len(macro.parameters)):
        raise TooMuchError
    pending.pop()
    return dict(zip(map(str.encode, macro.parameters), items, strict=False))
