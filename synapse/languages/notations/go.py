"""How Go is written."""

from synapse.languages.notations.notation import Notation

NOTATION = Notation(
    common_words=(
        "func struct interface type const var return if else for range nil true false any int "
        "string bool error err panic"
    ),
    conventional_names=r"New|init|main|String|Error|Len|Less|Swap",
)
