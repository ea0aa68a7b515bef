"""The reader of Rust: its grammar, walker and rules put together."""

import tree_sitter_rust

from synapse.languages.grammar import Grammar
from synapse.languages.rust import calls, definitions, imports, items, macros, types, values
from synapse.languages.rust.configuration import read_manifest
from synapse.languages.rust.http import RustHttp
from synapse.languages.rust.repairs import REPAIRS
from synapse.languages.rust.rules import RustRules
from synapse.languages.rust.vocabulary import STUB
from synapse.languages.rust.walker import RustWalker
from synapse.languages.walker import Syntax, TreeLanguage

_GRAMMAR = Grammar(tree_sitter_rust.language, REPAIRS)
_SYNTAX = Syntax(_GRAMMAR, types, values, calls, items, imports, definitions, macros)

LANGUAGES = {
    "rust": TreeLanguage(
        "rust", _SYNTAX, RustWalker, RustRules(), stub=STUB, http=RustHttp, configure=read_manifest
    )
}
