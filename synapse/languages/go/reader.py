"""The reader of Go: its grammar, walker and rules put together."""

import tree_sitter_go

from synapse.languages.go import calls, definitions, literals, statements, types, values
from synapse.languages.go.http import GoHttp
from synapse.languages.go.modules import read_configuration
from synapse.languages.go.repairs import REPAIRS
from synapse.languages.go.rules import GoRules
from synapse.languages.go.tables import GoGrammar
from synapse.languages.go.vocabulary import STUB
from synapse.languages.go.walker import GoWalker
from synapse.languages.walker import Syntax, TreeLanguage

_GRAMMAR = GoGrammar(tree_sitter_go.language, REPAIRS)

LANGUAGES = {
    "go": TreeLanguage(
        "go",
        Syntax(_GRAMMAR, types, values, calls, literals, statements, definitions),
        GoWalker,
        GoRules(),
        stub=STUB,
        configure=read_configuration,
        http=GoHttp,
    )
}
