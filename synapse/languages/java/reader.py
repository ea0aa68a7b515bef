"""The reader of Java: its grammar, walker and rules put together."""

import tree_sitter_java

from synapse.languages.grammar import Grammar
from synapse.languages.java import definitions, members, statements, values
from synapse.languages.java.configuration import read_build
from synapse.languages.java.http import JavaHttp
from synapse.languages.java.repairs import REPAIRS
from synapse.languages.java.walker import JavaWalker
from synapse.languages.jvm.rules import RULES
from synapse.languages.nominal import code
from synapse.languages.walker import Syntax, TreeLanguage

_GRAMMAR = Grammar(tree_sitter_java.language, REPAIRS)
_SYNTAX = Syntax(_GRAMMAR, code, definitions, members, statements, values)

LANGUAGES = {
    "java": TreeLanguage(
        "java",
        _SYNTAX,
        JavaWalker,
        RULES,
        stub="library.stub",
        configure=read_build,
        http=JavaHttp,
    )
}
