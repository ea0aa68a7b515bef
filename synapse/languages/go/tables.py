"""Generated tables, which are much of the Go in some projects, and which the parser is spared."""

import re
from typing import Final

from tree_sitter import Node

from synapse.languages.grammar import Grammar

NUMBERED_CONSTANT: Final = re.compile(rb"(\w+) += -?\d\w*")

_NUMBERS = rb"(?:[-,: ]|\d\w*+)++"
_ROW = rb"\t++(?:\{%b\},|%b(?<=,)|%b(?<=, )(?=//))(?: *+//[^\n`*]*+)?\n" % ((_NUMBERS,) * 3)
_STRING = rb'\t++"(?:[^"\\\n`*]++|\\.|\*(?!/))*+" \+\n'
# Group 1 can go and leave the rest valid. A run keeps its first line, which may end an expression.
_TABLES = (
    re.compile(rb",\n(?=\t++[-{\d])%b((?:%b){8,}+)" % (_ROW, _ROW)),
    re.compile(rb'" \+\n((?:%b){8,}+)' % _STRING),
    re.compile(rb"\nconst \(\n((?:\t\w++ ++= -?\d\w*+\n){8,}+)\)"),
)


class GoGrammar(Grammar):
    """Blanks rows of numbers, long sums of strings, and blocks of constants that are numbers.

    The first two name nothing, and the extractor reads the last by `NUMBERED_CONSTANT`.
    """

    def parse(self, source: bytes, nesting: int) -> tuple[Node, list[tuple[int, int]]]:
        spans = [match.span(1) for table in _TABLES for match in table.finditer(source)]
        if spans:
            blanked = bytearray(source)
            for start, end in spans:
                blanked[start : end - 1] = b" " * (end - 1 - start)
            source = bytes(blanked)
        # The grammar rejects a last declaration that no line end follows.
        return super().parse(source if source.endswith(b"\n") else source + b"\n", nesting)
