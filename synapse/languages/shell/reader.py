"""The reader of shell scripts: their grammar and their table."""

import re

import tree_sitter_bash
from tree_sitter import Node

from synapse.languages.declarative.dialect import Dialect
from synapse.languages.declarative.language import QueryLanguage
from synapse.languages.grammar import Grammar
from synapse.languages.shell.rules import ShellRules
from synapse.languages.shell.walker import READERS, ShellWalker

_BATS_TEST = re.compile(
    rb"^([ \t]*)(@test[ \t].*?)(?=\{(?:[ \t]*(?:#.*)?|[ \t].*\}[ \t]*)$)", re.MULTILINE
)
# Those that no one replaces with a function, as some do `cd`.
_BUILTINS = """
: . [ alias break builtin command compgen complete continue echo eval exec exit false getopts printf
read return set shift shopt test trap true type wait
"""


class _BashGrammar(Grammar):
    """Bats' `@test "title" {` is given to the grammar as the head of a function."""

    def parse(self, source: bytes, nesting: int) -> tuple[Node, list[tuple[int, int]]]:
        heads = _BATS_TEST.sub(lambda head: head[1] + b"t" * (len(head[2]) - 2) + b"()", source)
        return super().parse(heads, nesting)


SHELL = Dialect(
    name="shell",
    top_level="file",
    builtins=frozenset(_BUILTINS.split()),
    line_comment="#",
    test_files=r"\.bats$|[_.-]test\.(?:ba)?sh$|(?:^|/)test_[^/]*$",
)

LANGUAGES = {
    "shell": QueryLanguage(
        SHELL,
        _BashGrammar(tree_sitter_bash.language),
        readers=READERS,
        walker=ShellWalker,
        rules=ShellRules(SHELL),
    )
}
