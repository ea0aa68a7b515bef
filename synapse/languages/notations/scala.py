"""How Scala is written. Its formatters change spacing, last commas and semicolons."""

from synapse.languages.notations.plain import plain_notation

NOTATION = plain_notation(
    common_words=(
        "class trait object enum case def val var private protected override final implicit using "
        "new if then else match for yield while try catch throw this super null true false "
        "Unit Int Boolean String Option Some None"
    ),
    conventional_names=r"main|apply|unapply|toString|equals|hashCode",
    string=r'''"""(?s:.*?)"{3,}|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\\w*.?)\'''',
    optional=(";",),
)
