"""Valid C# that the grammar rejects, and how to make it acceptable without moving a byte."""

from typing import Final

from synapse.languages.grammar import blank

REPAIRS: Final = (
    # As the name of a variable. The walker reads names from the source as it is.
    blank(rb"\b(async)(?=\s*(?:[,;:.?)\]}&|]|[=!]=?(?!>)|is\b))", filler=b"_"),
    blank(rb'"""([uU]8)\b'),
)
