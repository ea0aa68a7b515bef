"""TypeScript, TSX and JavaScript: three grammars, one walker and one set of rules.

They share a package because they share modules: a file of one kind imports those of the others.
JavaScript is read as TypeScript without annotations, plus JSDoc, CommonJS and prototypes.

Start at `walker.py`, which holds all the state of a pass over one file, and at `modules.py`, where
that pass begins. Each module in `HANDLERS` reads one family of syntax. `rules.py` is the other
half: what the facts mean across files. `specifiers.py` finds the file that an import names.
"""

from collections.abc import Sequence
from functools import cache

import tree_sitter_javascript
import tree_sitter_typescript

from synapse.facts.file import Declaration
from synapse.languages.grammar import Grammar
from synapse.languages.typescript import (
    annotations,
    assignments,
    calls,
    classes,
    flow,
    functions,
    modules,
    objects,
    values,
    variables,
)
from synapse.languages.typescript.configuration import read_configuration
from synapse.languages.typescript.http import ScriptHttp
from synapse.languages.typescript.repairs import repair_jsx, repair_types
from synapse.languages.typescript.rules import ScriptRules
from synapse.languages.typescript.walker import ScriptWalker
from synapse.languages.walker import Syntax, TreeLanguage

HANDLERS = (
    annotations,
    assignments,
    calls,
    classes,
    flow,
    functions,
    modules,
    objects,
    values,
    variables,
)

_RULES = ScriptRules()
_TYPESCRIPT = TreeLanguage(
    "typescript",
    Syntax(Grammar(tree_sitter_typescript.language_typescript, [repair_types]), *HANDLERS),
    ScriptWalker,
    _RULES,
    stub="library.stub",
    configure=read_configuration,
    http=ScriptHttp,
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
    "tsx": _Dialect("tsx", Syntax(_TSX, *HANDLERS), ScriptWalker, _RULES, http=ScriptHttp),
    "javascript": _Dialect(
        "javascript", Syntax(_JAVASCRIPT, *HANDLERS), ScriptWalker, _RULES, http=ScriptHttp
    ),
}
