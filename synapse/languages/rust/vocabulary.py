"""The scopes and names under which Rust's walker declares things, and its rules seek them."""

import posixpath
from typing import Final

from synapse.facts.expressions import Expr, Of, Special, Type
from synapse.facts.file import PRELUDE
from synapse.languages.rust.forms import Foreign, Path, Private

STUB: Final = "std.stub"
STANDARD: Final = PRELUDE + STUB

# What goes before a name, since a type, a value, a macro and a field may share one.
TYPES: Final = "::"
VALUES: Final = ""
MACROS: Final = "!"
FIELDS: Final = "."
IMPORTED: Final = "use "  # in whichever namespaces the path has it
TAKES: Final = "#takes "  # how a method takes `self`, unless that is as `&self`

# Names that no item can have.
GLOB: Final = "use *"
INCLUDE: Final = "#include"
MACRO_USE: Final = "#macro_use"
CONSTRUCTOR: Final = "#new"
ENTRY: Final = "#"  # the only name of a scope that is just a list

# Project-wide scopes, each completed by a path or a name.
PARENTS: Final = "rust:parent:"  # the `mod` items that may mean a file
MANIFESTS: Final = "rust:manifest:"  # by path
IMPLS: Final = "rust:impls:"  # by the name of the type, as the `impl` spells it
BLANKETS: Final = "rust:blankets:"  # by the name of the trait
SYNONYMS: Final = "rust:synonyms:"  # the aliases and renamed imports of a name
TRAITS: Final = "rust:traits:"  # by the name of a method
EXPORTED_MACROS: Final = "rust:macros:"

# The names of `Step`s. Most are associated types, which the stub gives to standard types too.
ITEM: Final = TYPES + "Item"
OUTPUT: Final = TYPES + "Output"
TARGET: Final = TYPES + "Target"
SUCCESS: Final = TYPES + "Success"
FAILURE: Final = TYPES + "Failure"
DEREFERENCE: Final = "*"
OPERATE: Final = "+"
SLICE: Final = ".."

PERHAPS_REFERENCE: Final = "?"  # beside `&`, `&mut` and nothing

PRIMITIVES: Final = frozenset(
    {"bool", "char", "str", "f32", "f64"}
    | {sign + size for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")}
)


def type_scope(symbol: str, name: str) -> str:
    """The scope of a type's own members. Outside the project, `symbol` is `PRELUDE`."""
    return f"{symbol}#{name}"


def name_of(definition: Type) -> str:
    """The bare name of a type or a trait."""
    return definition.scope.rpartition("#")[2]


def head(instance: Expr) -> str:
    """The last segment of the path that a type starts with."""
    if type(instance) is Of and type(instance.type) is Special:
        path = instance.type.form
        if type(path) is Path or type(path) is Foreign:
            return path.segments[-1]
    return ""


def is_foreign(definition: Type) -> bool:
    """Whether a type or a trait comes from the standard library or a dependency."""
    return definition.scope[0] == PRELUDE


def is_public(item: Expr) -> bool:
    """Whether a declaration can be seen from outside its module."""
    return type(item) is not Special or type(item.form) is not Private


def standard(name: str, *args: Expr) -> Of:
    """An instance of a type of the standard library."""
    return Of(Special(Foreign(("std", name))), args)


def file_of_scope(scope: str) -> str:
    """Modules and blocks inside a file have its path, a NUL and more for their scope."""
    return scope.partition("\0")[0]


def beside(file: str, *parts: str) -> str:
    """A path that is relative to the folder of `file`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), *parts))
