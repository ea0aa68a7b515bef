"""The grammars, and the five languages that are made of them."""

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
from synapse.languages.typescript.repairs import (
    repair_default_signature,
    repair_jsx,
    repair_script,
    repair_types,
)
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

_TYPED_REPAIRS = repair_types, repair_default_signature
_TS = Syntax(Grammar(tree_sitter_typescript.language_typescript, _TYPED_REPAIRS), *HANDLERS)
_TSX = Syntax(
    Grammar(tree_sitter_typescript.language_tsx, [repair_jsx, *_TYPED_REPAIRS]), *HANDLERS
)
_JS = Syntax(Grammar(tree_sitter_javascript.language, [repair_jsx, repair_script]), *HANDLERS)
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
