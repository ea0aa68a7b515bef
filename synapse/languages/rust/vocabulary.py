"""The scopes, names and `Positional`s that Rust's extractor writes and its rules read."""

import posixpath
from typing import Final

from synapse.facts.expressions import Expr, Of, Positional, Type
from synapse.facts.file import PRELUDE

STUB: Final = "std.stub"
STANDARD: Final = PRELUDE + STUB

# What goes before a name, since a type, a value, a macro and a field may share one.
TYPES: Final = "::"
VALUES: Final = ""
MACROS: Final = "!"
FIELDS: Final = "."
IMPORTED: Final = "use "  # in whichever namespaces the path has it

# Names that no item can have.
GLOB: Final = "use *"
INCLUDE: Final = "#include"
MACRO_USE: Final = "#macro_use"
CONSTRUCTOR: Final = "#new"
ENTRY: Final = "#"  # the only name of a scope that is just a list

# Project-wide scopes, each completed by a path or a name.
PARENTS: Final = "rust:parent:"  # the `mod` items that may mean a file
MANIFESTS: Final = "rust:manifest:"  # by folder
IMPLS: Final = "rust:impls:"  # by the name of the type, as the `impl` spells it
BLANKETS: Final = "rust:blankets:"  # by the name of the trait
SYNONYMS: Final = "rust:synonyms:"  # the aliases and renamed imports of a name
TRAITS: Final = "rust:traits:"  # by the name of a method
EXPORTED_MACROS: Final = "rust:macros:"

# The `op` of a `Positional`, with its words and then its operands.
PATH: Final = "path"  # scope, namespace, segments
USE: Final = "use"  # scope, segments
CRATE: Final = "crate"  # scope, name
FILE: Final = "file"  # the scope of a `mod` item, the files that it may mean
FOREIGN: Final = "foreign"  # the segments of a path that leaves the project
PRIVATE: Final = "private"  # ; what only its module and those inside can import
SOURCE: Final = "source"  # as `USE`: the last module on the path
EVERYTHING: Final = "everything"  # as `USE`: the public items of a module
IMPL: Final = "impl"  # scope of the members, the kind of reference, generics; type, trait
METHOD: Final = "method"  # scope, enclosing trait, the kind of reference, name; receiver
ASSOCIATED: Final = "associated"  # scope, enclosing trait, name; type, first argument
QUALIFIED: Final = "qualified"  # name; type, trait
BOUND: Final = "bound"  # names of associated types; trait, their values
PART: Final = "part"  # variant, field; constructor, the matched value
COMPLETED: Final = "completed"  # ; a type with holes, a value that fills them

# The names of `Step`s. Most are associated types, which the stub gives to standard types too.
ITEM: Final = TYPES + "Item"
OUTPUT: Final = TYPES + "Output"
TARGET: Final = TYPES + "Target"
SUCCESS: Final = TYPES + "Success"
FAILURE: Final = TYPES + "Failure"
DEREFERENCE: Final = "*"
OPERATE: Final = "+"
SLICE: Final = ".."

PRIMITIVES: Final = frozenset(
    {"bool", "char", "str", "f32", "f64"}
    | {sign + size for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")}
)


def type_scope(symbol: str, name: str) -> str:
    """The scope of a type's own members. Outside the project, `symbol` is `PRELUDE`."""
    return f"{symbol}#{name}"


def name_of(definition: Type) -> str:
    return definition.scope.rpartition("#")[2]


def head(instance: Expr) -> str:
    """The last segment of the path that a type starts with."""
    if type(instance) is Of and type(instance.type) is Positional:
        return instance.type.words[-1]
    return ""


def is_foreign(definition: Type) -> bool:
    return definition.scope[0] == PRELUDE


def standard(name: str, *args: Expr) -> Of:
    """An instance of a type of the standard library."""
    return Of(Positional(FOREIGN, ("std", name)), args)


def file_of_scope(scope: str) -> str:
    """Modules and blocks inside a file have its path, a NUL and more for their scope."""
    return scope.partition("\0")[0]


def beside(file: str, *parts: str) -> str:
    """A path that is relative to the folder of `file`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), *parts))
