"""How Kotlin is written. Its formatters change spacing, last commas and semicolons."""

from synapse.languages.notations.plain import plain_notation
from synapse.languages.notations.scanning import QUOTED

NOTATION = plain_notation(
    common_words=(
        "class interface object enum data fun val var public private protected internal override "
        "return if else when for in is as while try catch throw this super null true false it "
        "Unit Int Boolean String TODO"
    ),
    conventional_names=r"main|invoke|toString|equals|hashCode|compareTo",
    string=rf'"""(?s:.*?)"{{3,}}|`[^`\n]*`|{QUOTED}',
    optional=(";",),
)
