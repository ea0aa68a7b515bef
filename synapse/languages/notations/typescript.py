"""How TypeScript and JavaScript are written."""

from synapse.languages.notations.notation import Notation

NOTATION = Notation(
    common_words=(
        "function class enum interface type const let var public private protected static export "
        "default async await return yield new if else for while in of as try catch throw this "
        "super null undefined true false void any string boolean number error err args Error"
    ),
    conventional_names=r"constructor|default|toString|toJSON",
)
