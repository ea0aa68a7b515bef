"""Java: its syntax, read into the terms of `nominal`, whose rules then bind the names.

Start at `walker.py`. `definitions.py` reads imports and types, `members.py` methods and fields, and
`statements.py` and `values.py` their code. `library.stub` describes enough of the JDK to follow a
value through its collections and streams.
"""

import tree_sitter_java

from synapse.languages.grammar import Grammar
from synapse.languages.java import definitions, members, statements, values
from synapse.languages.java.dialect import JAVA
from synapse.languages.java.http import JavaHttp
from synapse.languages.java.walker import JavaWalker
from synapse.languages.nominal import code
from synapse.languages.nominal.names import Names
from synapse.languages.nominal.rules import NominalRules
from synapse.languages.walker import Syntax, TreeLanguage

_SYNTAX = Syntax(Grammar(tree_sitter_java.language), code, definitions, members, statements, values)
_RULES = NominalRules(Names(JAVA))

LANGUAGES = {
    "java": TreeLanguage("java", _SYNTAX, JavaWalker, _RULES, stub="library.stub", http=JavaHttp)
}
