"""Where Java's rules are its own."""

from typing import Final

from synapse.languages.nominal.rules import NominalRules
from synapse.languages.nominal.vocabulary import ITERATE, Dialect

JAVA: Final = Dialect(
    name="java",
    core=("java", "lang"),
    boolean="boolean",
    widening={
        "boolean": "",
        "byte": "short int long float double",
        "short": "int long float double",
        "char": "int long float double",
        "int": "long float double",
        "long": "float double",
        "float": "double",
        "double": "",
    },
    boxes={"int": "Integer", "char": "Character"}
    | {name: name.title() for name in ("boolean", "byte", "short", "long", "float", "double")},
    inherits_from_interfaces=True,
    spreads_last=True,
    reifies=False,
)


class JavaRules(NominalRules):
    steps = {ITERATE: ("iterator", "next")}  # noqa: RUF012
