"""TypeScript, TSX and JavaScript: three grammars, one walker and one set of rules.

They share a package because they share modules: a file of one kind imports those of the others.
JavaScript is read as TypeScript without annotations, plus JSDoc, CommonJS and prototypes.

Start at `walker.py`, which holds all the state of a pass over one file, and at `modules.py`, where
that pass begins. Each module in `HANDLERS` reads one family of syntax. `rules.py` is the other
half: what the facts mean across files. `specifiers.py` finds the file that an import names.
`components/` reads Vue and Svelte files, and `libraries/` has what is known of frameworks.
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
from synapse.languages.typescript.components import svelte, vue
from synapse.languages.typescript.components.reader import ComponentLanguage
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

_TS = Syntax(Grammar(tree_sitter_typescript.language_typescript, [repair_types]), *HANDLERS)
_TSX = Syntax(Grammar(tree_sitter_typescript.language_tsx, [repair_jsx, repair_types]), *HANDLERS)
_JS = Syntax(Grammar(tree_sitter_javascript.language, [repair_jsx]), *HANDLERS)
_BY_LANG = {"ts": _TS, "typescript": _TS, "tsx": _TSX, "jsx": _JS, "": _JS}  # of a `<script>`

_RULES = ScriptRules()
_TYPESCRIPT = TreeLanguage(
    "typescript",
    _TS,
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


LANGUAGES = {
    "typescript": _TYPESCRIPT,
    "tsx": _Dialect("tsx", _TSX, ScriptWalker, _RULES, http=ScriptHttp),
    "javascript": _Dialect("javascript", _JS, ScriptWalker, _RULES, http=ScriptHttp),
    "vue": ComponentLanguage("vue", vue.split, vue.read, _BY_LANG, _RULES, _prelude),
    "svelte": ComponentLanguage("svelte", svelte.split, svelte.read, _BY_LANG, _RULES, _prelude),
}
