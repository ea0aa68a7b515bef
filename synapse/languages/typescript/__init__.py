"""TypeScript, TSX and JavaScript: three grammars, one walker and one set of rules."""

from collections.abc import Sequence
from functools import cache

import tree_sitter_javascript
import tree_sitter_typescript

from synapse.facts.file import Declaration
from synapse.languages.grammar import Grammar
from synapse.languages.typescript.configuration import read_configuration
from synapse.languages.typescript.frameworks import ScriptWalker
from synapse.languages.typescript.repairs import repair_jsx, repair_types
from synapse.languages.typescript.rules import ScriptRules
from synapse.languages.walker import Syntax, TreeLanguage

_RULES = ScriptRules()
_TYPESCRIPT = TreeLanguage(
    "typescript",
    Syntax(Grammar(tree_sitter_typescript.language_typescript, [repair_types]), ScriptWalker),
    ScriptWalker,
    _RULES,
    stub="library.stub",
    configure=read_configuration,
)
_prelude = cache(_TYPESCRIPT.prelude)


class _Dialect(TreeLanguage):
    """A language that shares TypeScript's standard library."""

    def prelude(self) -> Sequence[Declaration]:
        return _prelude()


_TSX = Grammar(tree_sitter_typescript.language_tsx, [repair_jsx, repair_types])
_JAVASCRIPT = Grammar(tree_sitter_javascript.language, [repair_jsx])

LANGUAGES = {
    "typescript": _TYPESCRIPT,
    "tsx": _Dialect("tsx", Syntax(_TSX, ScriptWalker), ScriptWalker, _RULES),
    "javascript": _Dialect("javascript", Syntax(_JAVASCRIPT, ScriptWalker), ScriptWalker, _RULES),
}
