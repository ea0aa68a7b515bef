"""Java."""

import tree_sitter_java

from synapse.languages.grammar import Grammar
from synapse.languages.java.definitions import JavaWalker
from synapse.languages.java.dialect import JAVA
from synapse.languages.nominal.names import Names
from synapse.languages.nominal.rules import NominalRules
from synapse.languages.walker import Syntax, TreeLanguage

_GRAMMAR = Grammar(tree_sitter_java.language)
_RULES = NominalRules(Names(JAVA))

LANGUAGES = {
    "java": TreeLanguage(
        "java", Syntax(_GRAMMAR, JavaWalker), JavaWalker, _RULES, stub="library.stub"
    )
}
