"""Where a file uses macros that are worth expanding."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from synapse.languages.c.directives import Aside, Preprocessed
from synapse.languages.c.forms import Replacement
from synapse.languages.c.macros.expanded import Expansion
from synapse.languages.c.macros.expander import (
    MOST_STEPS_IN_USE,
    Expander,
    Token,
    TooMuchError,
    tokens_of,
)
from synapse.languages.c.macros.replacements import (
    likeliest,
    needed_for,
    read_replacement,
    takes_arguments,
)
from synapse.languages.c.repairs import CONTAINER, LONGEST_HEAD, MACRO, pair_parentheses
from synapse.languages.c.vocabulary import is_test_macro

_MOST_STEPS = 200_000  # of expansion in one file
_BRACE = re.compile(rb"[{}]")
_CONTAINER_WORD = re.compile(rb"class|struct|union|namespace|extern")
_ENUM = re.compile(rb"\benum\b[\w\s:]*\Z")
_MACRO_USE = re.compile(rb"\b%b(?:\s*\((?:[^()]++|\([^()]*+\))*+\))?" % MACRO)
_CALLED = re.compile(rb"\b[A-Za-z_]\w*+(?=\s*+\()")
_CALLED_OR_CAPITALS = re.compile(rb"%b|\b%b" % (_CALLED.pattern, MACRO))
_CAPITALS = re.compile(MACRO)
_OPENING = re.compile(rb"\s*+\(")
_BLOCK = re.compile(rb"\s*+\{")


def names_used(code: bytes) -> tuple[set[str], set[str]]:
    """The words that may be macros: among declarations, and inside functions and initialisers."""
    edges = [0, *_body_edges(code), len(code)]
    pieces = [code[start:end] for start, end in pairwise(edges)]
    outside = set(_CALLED_OR_CAPITALS.findall(b";".join(pieces[::2])))
    inside = set(_CALLED.findall(b";".join(pieces[1::2])))
    return set(map(bytes.decode, outside)), set(map(bytes.decode, inside))


def find_expansions(
    path: str, preprocessed: Preprocessed, borrowed: Sequence[Replacement]
) -> list[Expansion]:
    """What the uses of a file's own macros and of `borrowed` ones come to, in source order."""
    names = {aside.name for aside in preprocessed.asides if aside.kind == "define"}
    names.update(macro.name for macro in borrowed)
    if not names:
        return []
    return list(_Finder(path, preprocessed, borrowed).run({name.encode() for name in names}))


class _Finder:
    """One pass, which keeps track of the macros and the conditions that are in force."""

    def __init__(
        self, path: str, preprocessed: Preprocessed, borrowed: Sequence[Replacement]
    ) -> None:
        self.path, self.plain, self.code = path, preprocessed.plain, bytes(preprocessed.code)
        self.directives = preprocessed.asides[::-1]  # those not yet read, the next one last
        self.conditions: tuple[str, ...] = ()
        self.macros: dict[str, list[Replacement]] = {}
        for macro in borrowed:
            self.macros.setdefault(macro.name, []).append(macro)
        self.worth: dict[tuple[str, bool], bool] = {}  # by name, and whether inside a body
        self.body_edges = _body_edges(self.code)
        self.closing: dict[int, int] = {}
        self.steps = _MOST_STEPS

    def run(self, names: set[bytes]) -> Iterator[Expansion]:
        done = 0
        for match in _CALLED_OR_CAPITALS.finditer(self.code):
            if match[0] not in names or match.start() < done or self.steps <= 0:
                continue
            while self.directives and self.directives[-1].start < match.start():
                self._obey(self.directives.pop())
            if expansion := self._expand(match[0].decode(), *match.span()):
                done = expansion.end
                yield expansion

    def _obey(self, directive: Aside) -> None:
        if directive.kind == "branch":
            self.conditions = directive.conditions
        elif directive.kind in ("define", "undef"):
            self.worth.clear()
            earlier = self.macros.pop(directive.name, [])
            if directive.kind == "define":
                own = read_replacement(self.path, self.plain, directive, self.conditions)
                others = [each for each in earlier if each.conditions != self.conditions]
                kept = others if self.conditions else []
                self.macros[directive.name] = [*kept, own] if own else kept

    def _find(self, name: str) -> list[Replacement]:
        return self.macros.get(name, [])

    def _is_worth(self, name: str, in_body: bool) -> bool:
        if (name, in_body) not in self.worth:
            self.worth[name, in_body] = bool(needed_for(name, self._find, in_body=in_body))
        return self.worth[name, in_body]

    def _expand(self, name: str, start: int, end: int) -> Expansion | None:
        in_body = bisect_right(self.body_edges, start) % 2 == 1
        if not self._is_worth(name, in_body) or not self._may_be_use(start, end, in_body):
            return None
        name_end = end
        if takes_arguments(name, self._find):
            self.closing = self.closing or pair_parentheses(self.code)
            opening = _OPENING.match(self.code, end)
            if not opening or opening.end() - 1 not in self.closing:
                return None
            end = self.closing[opening.end() - 1]
        elif in_body:
            return None
        has_directive = self.code[start:end] != self.plain[start:end]
        if has_directive or (is_test_macro(name) and _BLOCK.match(self.code, end)):
            return None
        expander = Expander(
            cache(lambda word: likeliest(self._find(word), self.conditions)),
            lambda word: not in_body or self._is_worth(word, in_body),
        )
        written = tokens_of(self.code, start, end)
        if in_body and self._passes_macro(written):
            return None
        try:
            tokens = expander.expand(written)
        except TooMuchError:
            self.worth[name, in_body] = expander.steps < MOST_STEPS_IN_USE
            return None
        finally:
            self.steps -= expander.steps
        marks = [token.text for token in tokens]
        if start not in expander.used or marks.count(b"(") != marks.count(b")"):
            return None
        shown = {token.origin for token in tokens} | expander.pasted
        unshown = [token for token in written if token.origin not in shown]
        return Expansion(start, name_end, end, in_body, tokens, unshown)

    def _passes_macro(self, written: list[Token]) -> bool:
        """Whether a use hands on a macro by its name, as to a table that applies it to each row."""
        return any(
            following.text != b"(" and takes_arguments(token.text.decode("latin-1"), self._find)
            for token, following in pairwise(written)
        )

    def _may_be_use(self, start: int, end: int, in_body: bool) -> bool:
        """A function may have the name of a macro that is not defined in every build."""
        before = self.code[max(0, start - 200) : start].rstrip()
        if self.code[start:end].isupper() or _CAPITALS.fullmatch(self.code, start, end):
            return True
        if in_body:
            return not before.endswith((b".", b"->", b"::"))
        return not before or (before[-1] in b";{}):" and not before.endswith(b"::"))


def _body_edges(code: bytes) -> list[int]:
    """The starts and ends, in turn, of the outermost braces that hold no declarations."""
    edges: list[int] = []
    depth = boundary = 0
    for brace in _BRACE.finditer(code):
        at = brace.start()
        if brace[0] == b"}":
            if depth == 1:
                edges.append(at)
            depth = max(0, depth - 1)
        elif depth:
            depth += 1
        elif not _opens_container(code[max(boundary, at - LONGEST_HEAD) : at].rpartition(b";")[2]):
            edges.append(at)
            depth = 1
        boundary = at + 1
    return edges


def _opens_container(head: bytes) -> bool:
    if _ENUM.search(head):
        return True
    return bool(_CONTAINER_WORD.search(head) and CONTAINER.search(_MACRO_USE.sub(b"", head)))
