"""Parsing, and second tries at what a grammar rejects. No repair moves a byte."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import tree_sitter
from tree_sitter import Node

Repair = Callable[[bytes], bytes]

_CONFLICT_MARKER = re.compile(rb"^(?:<{7}|\|{7}|>{7})(?: .*)?$|^={7}$", re.MULTILINE)
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_LINE_CROSSING = 100  # in bytes: such an error has often merged two definitions
_REPARSED_BYTES = 1_500_000  # what the search for broken lines may parse for one file


class TooDeepError(Exception):
    """The syntax tree nests deeper than the limit."""


class Grammar:
    """A tree-sitter grammar, with the `repairs` for valid code that it is known to reject.

    With `recovers`, a line whose error swallows the code after it is blanked. That does not suit
    a language whose sound files are full of errors, as with a preprocessor.
    """

    def __init__(
        self, load: Callable[[], object], repairs: Sequence[Repair] = (), *, recovers: bool = True
    ) -> None:
        self._load, self._repairs, self._recovers = load, repairs, recovers

    @cached_property
    def language(self) -> tree_sitter.Language:
        return tree_sitter.Language(self._load())

    def parse(self, source: bytes, nesting: int) -> tuple[Node, list[tuple[int, int]]]:
        """The best tree to be had, and the byte ranges that it does not account for."""
        parser = tree_sitter.Parser(self.language)
        root = _within(parser.parse(source).root_node, nesting)
        if not root.has_error:
            return root, []
        lost: list[tuple[int, int]] = []
        if b"<<<<<<<" in source:
            lost += (match.span() for match in _CONFLICT_MARKER.finditer(source))
            source = _CONFLICT_MARKER.sub(lambda match: b" " * len(match[0]), source)
            root = parser.parse(source).root_node
        for repair in (_blank_interpreter_line, *self._repairs):
            if root.has_error and (repaired := repair(source)) != source:
                other = parser.parse(repaired).root_node
                if _damage(other) < _damage(root):
                    root, source = other, repaired
        tries = min(_REPARSED_BYTES // len(source), 24) if self._recovers else 0
        while root.has_error and tries > 0:
            best = None
            least = _damage(root)
            for start, end in _suspect_lines(root, source)[: min(tries, 8)]:
                tries -= 1
                blanked = source[:start] + b" " * (end - start) + source[end:]
                other = parser.parse(blanked).root_node
                if (damage := _damage(other) + end - start) < least:
                    best, least = (other, blanked, (start, end)), damage
                    if not other.has_error:
                        break
            if best is None:
                break
            root, source, line = best
            lost.append(line)
        return _within(root, nesting), sorted(lost + [e.byte_range for e in _errors(root)])


def blank(pattern: bytes, flags: int = 0, *, filler: bytes = b" ") -> Repair:
    """A repair that turns group 1 of each match into spaces or a `filler`, line ends aside."""
    compiled = re.compile(pattern, flags)

    def spaces(match: re.Match[bytes]) -> bytes:
        start, end = (offset - match.start() for offset in match.span(1))
        return match[0][:start] + re.sub(rb"[^\n]", filler, match[1]) + match[0][end:]

    return lambda source: compiled.sub(spaces, source)


_blank_interpreter_line = blank(rb"\A(#! ?/.*)")


def _within(root: Node, nesting: int) -> Node:
    """`root`, unless it nests too deeply. Only subtrees big enough to do so are entered."""
    level = [root]
    for left in range(nesting, 0, -1):
        level = [c for node in level if node.descendant_count > left for c in node.named_children]
        if not level:
            return root
    raise TooDeepError


def _errors(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        broken = [] if node.is_error else [child for child in node.children if child.has_error]
        pending += reversed(broken)
        if not broken and node.has_error:
            yield node


def _damage(root: Node) -> int:
    """The bytes that errors cover. A missing token may have moved the end of all its parent."""
    damage = 0
    for error in _errors(root):
        node = (error.parent or error) if error.is_missing else error
        damage += node.end_byte - node.start_byte + 1
        if node.start_point.row != node.end_point.row:
            damage += _LINE_CROSSING
    return damage


def _suspect_lines(root: Node, source: bytes) -> list[tuple[int, int]]:
    """The lines to try without: where errors start, and where their unclosed brackets open."""
    offsets = []
    for error in _errors(root):
        unclosed: list[int] = []
        for child in error.children:
            if child.type in _OPENING:
                unclosed.append(child.start_byte)
            elif child.type in _CLOSING and unclosed:
                unclosed.pop()
        loose = [child.start_byte for child in error.children if not child.is_named]
        opened = [(error.parent or error).start_byte] if error.is_missing else []
        offsets += [*unclosed[-3:], error.start_byte, *opened, *loose[:1]]
    lines = []
    for offset in offsets:
        end = source.find(b"\n", offset)
        lines.append((source.rfind(b"\n", 0, offset) + 1, len(source) if end < 0 else end))
    return list(dict.fromkeys(lines))
