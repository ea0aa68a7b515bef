"""Rust: from source files and Cargo manifests to facts, and the rules that bind Rust's names.

Reading a file starts at `walker.py`, which holds the state. `items`, `imports`, `definitions`,
`types`, `patterns`, `values`, `calls` and `macros` hold the handlers of the syntax tree's nodes.

Rust's names cannot be bound by the shared scope chain: a module is wherever a `mod` item puts it,
one name has three namespaces, and a method may come from an `impl` in any file. So the handlers
write Rust's own `forms`, and `rules.py` evaluates them: paths through `paths` and `crates`, methods
through `members` and `impls`. `std.stub` describes the standard types that values pass through.
"""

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
