"""Where Java differs from C#."""

from typing import Final

from synapse.languages.nominal.vocabulary import ITERATE, Dialect

_TESTS = "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"
ANNOTATION_TAGS: Final = dict.fromkeys(_TESTS, "test") | {"Deprecated": "deprecated"}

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
    steps={ITERATE: ("iterator", "next")},
    inherits_from_interfaces=True,
    spreads_last=True,
    reifies=False,
)
