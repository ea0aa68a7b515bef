"""The reader of C#: its grammar, walker and rules put together."""

import re

import tree_sitter_c_sharp
from tree_sitter import Node

from synapse.languages.csharp import definitions, members, patterns, values
from synapse.languages.csharp.configuration import read_project
from synapse.languages.csharp.http import CSharpHttp
from synapse.languages.csharp.repairs import REPAIRS
from synapse.languages.csharp.rules import CSharpRules
from synapse.languages.csharp.walker import CSharpWalker
from synapse.languages.grammar import Grammar, blank
from synapse.languages.nominal import code
from synapse.languages.walker import Syntax, TreeLanguage

_ALTERNATIVE = re.compile(rb"#[ \t]*el(?:se|if)\b")
_without_conditions = blank(rb"^[ \t]*(#[ \t]*(?:if|elif|else|endif)\b.*)", re.MULTILINE)


class _Grammar(Grammar):
    def parse(self, source: bytes, nesting: int) -> tuple[Node, list[tuple[int, int]]]:
        """The grammar skips `#else` branches. All are read where they make sense side by side."""
        if _ALTERNATIVE.search(source):
            root, unparsed = _STRICT.parse(_without_conditions(source), nesting)
            if not unparsed:
                return root, unparsed
        return super().parse(source, nesting)


_STRICT = Grammar(tree_sitter_c_sharp.language, REPAIRS, recovers=False)

LANGUAGES = {
    "csharp": TreeLanguage(
        "csharp",
        Syntax(
            _Grammar(tree_sitter_c_sharp.language, REPAIRS),
            code,
            definitions,
            members,
            patterns,
            values,
        ),
        CSharpWalker,
        CSharpRules(),
        stub="library.stub",
        http=CSharpHttp,
        configure=read_project,
    )
}
