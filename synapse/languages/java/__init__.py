"""Java: its syntax, read into the terms of `nominal`, whose rules then bind the names.

Start at `walker.py`. `definitions.py` reads imports and types, `members.py` methods and fields, and
`statements.py` and `values.py` their code. `library.stub` describes enough of the JDK to follow a
value through its collections and streams.
"""

import tree_sitter_java

from synapse.languages.grammar import Grammar
from synapse.languages.java import definitions, members, statements, values
from synapse.languages.java.configuration import read_build
from synapse.languages.java.dialect import JAVA
from synapse.languages.java.http import JavaHttp
from synapse.languages.java.names import JavaNames
from synapse.languages.java.repairs import REPAIRS
from synapse.languages.java.walker import JavaWalker
from synapse.languages.nominal import code
from synapse.languages.nominal.rules import NominalRules
from synapse.languages.walker import Syntax, TreeLanguage

_GRAMMAR = Grammar(tree_sitter_java.language, REPAIRS)
_SYNTAX = Syntax(_GRAMMAR, code, definitions, members, statements, values)
_RULES = NominalRules(JavaNames(JAVA))

LANGUAGES = {
    "java": TreeLanguage(
        "java",
        _SYNTAX,
        JavaWalker,
        _RULES,
        stub="library.stub",
        configure=read_build,
        http=JavaHttp,
    )
}
