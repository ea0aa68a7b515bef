"""Python."""

import tree_sitter_python

from synapse.languages.grammar import Grammar
from synapse.languages.python.configuration import read_configuration
from synapse.languages.python.definitions import PythonWalker
from synapse.languages.python.repairs import blank_type_parameter_defaults, join_dedented_lines
from synapse.languages.python.rules import STUB, PythonRules
from synapse.languages.walker import Syntax, TreeLanguage

_GRAMMAR = Grammar(
    tree_sitter_python.language, [join_dedented_lines, blank_type_parameter_defaults]
)

LANGUAGES = {
    "python": TreeLanguage(
        "python",
        Syntax(_GRAMMAR, PythonWalker),
        PythonWalker,
        PythonRules(),
        stub=STUB,
        configure=read_configuration,
    )
}
