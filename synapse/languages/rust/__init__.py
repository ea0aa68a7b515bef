"""Rust."""

import tree_sitter_rust

from synapse.languages.grammar import Grammar, blank
from synapse.languages.rust.configuration import read_manifest
from synapse.languages.rust.definitions import RustWalker
from synapse.languages.rust.rules import RustRules
from synapse.languages.rust.vocabulary import STUB
from synapse.languages.walker import Syntax, TreeLanguage

_UNSAFE_EXTERN = blank(rb'\b(unsafe)\s+extern\s*(?:"[^"\n]*"\s*)?\{')
_ITEM_SAFETY = blank(rb"\b(safe(?=\s+(?:fn|static)\b)|unsafe(?=\s+static\b))")
_RARE_TOKENS = blank(rb"(~|\$(?=[\])]))")  # in the arguments of macros
_UNIT_STRUCT_BOUNDS = blank(rb"\bstruct\s+\w+\s+(where\b[^{};]*);")

_GRAMMAR = Grammar(
    tree_sitter_rust.language,
    [lambda text: _ITEM_SAFETY(_UNSAFE_EXTERN(text)), _RARE_TOKENS, _UNIT_STRUCT_BOUNDS],
)

LANGUAGES = {
    "rust": TreeLanguage(
        "rust",
        Syntax(_GRAMMAR, RustWalker),
        RustWalker,
        RustRules(),
        stub=STUB,
        configure=read_manifest,
    )
}
