"""How Java is written."""

from synapse.languages.notations.notation import Notation

NOTATION = Notation(
    common_words=(
        "class enum interface var public private protected static final return new if else for "
        "while try catch throw throws this super null true false void int boolean String Override "
        "UnsupportedOperationException"
    ),
    conventional_names=r"main|toString|equals|hashCode|compareTo",
)
