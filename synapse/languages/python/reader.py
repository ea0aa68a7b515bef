"""The reader of Python: its grammar, walker and rules put together."""

import tree_sitter_python

from synapse.languages.grammar import Grammar
from synapse.languages.python import (
    assignments,
    branches,
    calls,
    classes,
    functions,
    imports,
    modules,
    values,
)
from synapse.languages.python.configuration import read_configuration
from synapse.languages.python.http import PythonHttp
from synapse.languages.python.notebooks import PythonLanguage
from synapse.languages.python.repairs import REPAIRS
from synapse.languages.python.rules import PythonRules
from synapse.languages.python.vocabulary import STUB
from synapse.languages.python.walker import PythonWalker
from synapse.languages.walker import Syntax

_GRAMMAR = Grammar(tree_sitter_python.language, REPAIRS)
_SYNTAX = Syntax(
    _GRAMMAR, modules, classes, functions, imports, assignments, branches, calls, values
)

LANGUAGES = {
    "python": PythonLanguage(
        "python",
        _SYNTAX,
        PythonWalker,
        PythonRules(),
        stub=STUB,
        configure=read_configuration,
        http=PythonHttp,
    )
}
