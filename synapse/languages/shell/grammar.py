"""Bash's grammar, with what it takes to read Bats and the valid scripts that it rejects."""

import re
from typing import Final

import tree_sitter_bash
from tree_sitter import Node

from synapse.languages.grammar import Grammar, blank

_BATS_TEST = re.compile(
    rb"^([ \t]*)(@test[ \t].*?)(?=\{(?:[ \t]*(?:#.*)?|[ \t].*\}[ \t]*)$)", re.MULTILINE
)
# What follows the name in `${name:$at:1}` or `${name%\]}`, unless it runs a command.
_OPERATION = re.compile(
    rb"(?<=\$\{)(\w+(?:\[[\w@*]+\])?)([:#%/+-](?:[^{}`$\n]|\$\w|\$\{\w+\})+)(?=\})"
)
_CASE_PATTERN = rb"""^[ \t]*((?=[*?"'$])(?=[^\n)]*\*)[^\n()]*)\)"""  # *"a"*"b")
_HERE_DOCUMENT = re.compile(
    rb"""((?<!<)<<-?[ \t]*["'\\]?([A-Za-z_]\w*)\b[^\n]*\n)(.*?)(?=^\t*\2$)""",
    re.MULTILINE | re.DOTALL,
)


def _plain_expansions(source: bytes) -> bytes:
    return _OPERATION.sub(lambda found: found[1] + b"-".ljust(len(found[2]), b"x"), source)


def _plain_here_documents(source: bytes) -> bytes:
    return _HERE_DOCUMENT.sub(lambda found: found[1] + re.sub(rb".", b"x", found[3]), source)


_REPAIRS = (
    _plain_expansions,
    blank(_CASE_PATTERN, re.MULTILINE, filler=b"x"),
    blank(rb"\w(::)\w", filler=b"_"),  # a=1 b::c
    blank(rb"<(<<)"),  # { a; } <<<"$b", and cat >a <<<"$b"
    blank(rb" (\\[<>]) ", filler=b"="),  # [ a \> b ]
    blank(rb"\[ (?:! )?-v \w+(\[[^\]\n]*\])"),  # [ -v a[$b] ]
    blank(rb"\b(?:export|declare|readonly|typeset|unset) +-f ([^\n;&|)]*)"),  # export -f a::b
    blank(rb"^[ \t]*\w+=\S*[ \t]+(\d?>>? *\S+|<<<.*)(?= *(?:$|[|&;]))", re.MULTILINE),  # a=1 >file
    blank(rb"\d(#)\$", filler=b"+"),  # $((10#$n))
    blank(rb"= (-\*)", filler=b"x"),  # [[ $a = -* && $b ]]
    blank(rb' =( )\*"', filler=b"="),  # [[ $a = *"b c"* ]]
    blank(rb" (\\[()])(?=\s)"),  # [ \( a -o b \) ]
    blank(rb"(<)>", filler=b">"),  # exec 3<>file
    blank(rb"\bfor +\w+( )do\b", filler=b";"),
    blank(rb"= (~)\s", filler=b"x"),  # [ $a = ~ ]
    blank(rb'" ("\$@") \]'),  # [ "$a" "$@" ]
    _plain_here_documents,  # last, since the calls in them are lost
)


class _BashGrammar(Grammar):
    """Bats' `@test "title" {` is given to the grammar as the head of a function."""

    def parse(self, source: bytes, nesting: int) -> tuple[Node, list[tuple[int, int]]]:
        heads = _BATS_TEST.sub(lambda head: head[1] + b"t" * (len(head[2]) - 2) + b"()", source)
        return super().parse(heads, nesting)


GRAMMAR: Final = _BashGrammar(tree_sitter_bash.language, _REPAIRS)
