"""Go."""

import re

import tree_sitter_go

from synapse.languages.go.definitions import GoWalker
from synapse.languages.go.modules import read_configuration
from synapse.languages.go.rules import GoRules
from synapse.languages.go.tables import GoGrammar
from synapse.languages.go.vocabulary import STUB
from synapse.languages.walker import Syntax, TreeLanguage


def _respell_new(source: bytes) -> bytes:
    """The grammar lets `new` take only a type; since Go 1.26 it takes a value too."""
    return re.sub(rb"\bnew\((?![\w.*\[\]]+\))", b"neW(", source)


_GRAMMAR = GoGrammar(tree_sitter_go.language, [_respell_new])

LANGUAGES = {
    "go": TreeLanguage(
        "go",
        Syntax(_GRAMMAR, GoWalker),
        GoWalker,
        GoRules(),
        stub=STUB,
        configure=read_configuration,
    )
}
