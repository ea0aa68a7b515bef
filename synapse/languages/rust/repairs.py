"""Valid Rust that the grammar rejects, and how to make it acceptable without moving a byte."""

from typing import Final

from synapse.languages.grammar import blank

_UNSAFE_EXTERN = blank(rb'\b(unsafe)\s+extern\s*(?:"[^"\n]*"\s*)?\{')
_ITEM_SAFETY = blank(rb"\b(safe(?=\s+(?:fn|static)\b)|unsafe(?=\s+static\b))")
_RARE_TOKENS = blank(rb"(~|\$(?=[\])]))")  # in the arguments of macros
_UNIT_STRUCT_BOUNDS = blank(rb"\bstruct\s+\w+\s+(where\b[^{};]*);")

REPAIRS: Final = (
    lambda text: _ITEM_SAFETY(_UNSAFE_EXTERN(text)),
    _RARE_TOKENS,
    _UNIT_STRUCT_BOUNDS,
)
