"""Go: its source as facts, and its rules for packages, members and interfaces.

Go declares every type, so a single pass can say what each name means. The rules are left with what
spans files: import paths, build constraints, embedding, and interfaces, which a type implements
without naming them.

Start at `vocabulary.py`, which says how Go maps to the shared expressions. Extraction has its state
in `walker.py` and its handlers in the modules that `Syntax` is given below. Resolution starts in
`rules.py`.
"""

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
