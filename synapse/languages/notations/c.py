"""How C and C++ are written."""

from synapse.languages.notations.notation import Notation

NOTATION = Notation(
    common_words=(
        "class struct enum const public private protected static inline return new if else for "
        "while try catch throw this NULL nullptr true false void int char bool"
    ),
    conventional_names=r"main|operator\W+",
)
