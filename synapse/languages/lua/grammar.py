"""Lua's grammar, kept from misreading what quoted strings hold.

In one, it takes `--[[` for the start of a comment, and rejects the escapes that Lua 5.1 allows.
"""

import re
from typing import Final

import tree_sitter_lua
from tree_sitter import Node

from synapse.languages.grammar import Grammar, blank

_TEXT = re.compile(
    rb"(?:--)?\[(?P<level>=*)\[.*?(?:\](?P=level)\]|\Z)|--[^\n]*"
    rb"""|(?P<quote>["'])(?:\\z\s*|\\\r?\n|\\.|(?!(?P=quote))[^\\\n])*+(?P=quote)""",
    re.DOTALL,
)
_MISREAD = re.compile(rb"--|\\[^z\r\n]")


class _LuaGrammar(Grammar):
    def parse(self, source: bytes, nesting: int) -> tuple[Node, list[tuple[int, int]]]:
        return super().parse(_TEXT.sub(_plain, source), nesting)


def _plain(text: re.Match[bytes]) -> bytes:
    return _MISREAD.sub(b"xx", text[0]) if text["quote"] else text[0]


_GOTO_AS_A_NAME = blank(rb"\b(goto)\s*[=(.,:)]", filler=b"x")  # before Lua 5.2
GRAMMAR: Final = _LuaGrammar(tree_sitter_lua.language, [_GOTO_AS_A_NAME])
