"""Valid Rust that the grammar rejects, and how to make it acceptable without moving a byte."""

from typing import Final

from synapse.languages.grammar import blank

_UNSAFE_EXTERN = blank(rb'\b(unsafe)\s+extern\s*(?:"[^"\n]*"\s*)?\{')
_ITEM_SAFETY = blank(rb"\b(safe(?=\s+(?:fn|static)\b)|unsafe(?=\s+static\b))")
_RARE_TOKENS = blank(rb"(~|\$(?=[\])]))")  # in the arguments of macros
_UNIT_STRUCT_BOUNDS = blank(rb"\bstruct\s+\w+\s+(where\b[^{};]*);")

# Attributes on the fields of a pattern, on closures' parameters and on expressions. Those that say
# what an item is are spared.
_INNER_ATTRIBUTES = blank(
    rb"[{(,|=]\s*+(?://.*+\s*+)*+((?:#\[(?:cfg|cfg_attr|allow|expect|rustfmt|inline|cold)\b[^\]]*\]\s*)+)"
    rb"(?!pub\b|fn\b|mod\b|#|\s)"
)
_NEGATIVE_ARGUMENT = blank(rb"::<(?:\w+,\s*)*(-)\d")
_RARE_SUFFIX = blank(rb"\b\d[\d_.]*?(_?f(?:16|128))\b")

# What only the nightly compiler takes, but the standard library and the compiler are full of.
_CONSTANT_TRAITS = blank(
    rb"(\[const\]|~const\b|\bconst(?=\s+(?:unsafe\s+)?(?:trait|impl)\b|\s+(?:move\s+)?\|)"
    rb"|(?<=[l>+:] )const(?=\s+[\w:$]+(?:<[^;{}=]*>)?\s+(?:for\b|\+|\{)|\s+[A-Z]\w*[,>]))"
)
_MARKS = blank(rb"\b(auto(?=\s+trait\b)|super(?=\s+let\b)|box(?=\s+[\w(\[])|final(?=\s+fn\b))")

REPAIRS: Final = (
    lambda text: _ITEM_SAFETY(_UNSAFE_EXTERN(text)),
    _CONSTANT_TRAITS,
    _RARE_TOKENS,
    _UNIT_STRUCT_BOUNDS,
    _INNER_ATTRIBUTES,
    _NEGATIVE_ARGUMENT,
    _RARE_SUFFIX,
    _MARKS,
)
