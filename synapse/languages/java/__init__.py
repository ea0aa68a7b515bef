"""Java."""

import tree_sitter_java

from synapse.languages.grammar import Grammar
from synapse.languages.java.definitions import JavaWalker
from synapse.languages.java.rules import JAVA, JavaRules
from synapse.languages.nominal.names import Names
from synapse.languages.walker import TreeLanguage

_GRAMMAR = Grammar(tree_sitter_java.language)

LANGUAGES = {
    "java": TreeLanguage("java", _GRAMMAR, JavaWalker, JavaRules(Names(JAVA)), stub="library.stub")
}
