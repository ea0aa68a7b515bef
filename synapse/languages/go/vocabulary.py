"""How Go is put into the shared expressions: what the extractor writes and the rules read.

A pointer is what it points to. A slice, array, map or channel is a `Tuple` of its key and its
element. A named type has two scopes: `Type.scope` holds the methods, from any file of the package,
and its id holds the fields, or an interface's methods. Its `bases` are what it embeds, or the type
that it is defined as, and its type parameters go by position, since each method names them anew.
A type is declared with its symbol, like a variable, which makes a conversion a reference to it.
"""

from typing import Final

from synapse.facts.file import PRELUDE

STUB: Final = "library.stub"

# Scopes, each followed by a path or a name.
FILE: Final = "go:file:"  # a file's imports, by the name that they seem to have
FOLDER: Final = "go:folder:"  # the names of a folder's packages, once for each file
INTERFACES: Final = "go:interfaces:"  # those that need a method, by its key
EMBEDDERS: Final = "go:embedders:"  # the types that embed one of this name

# Names in a file's scope. `Import(file, name)` is the import of that name.
OWN: Final = ""  # the file's own package
DOT: Final = "."  # imports whose names are visible without a qualifier
UNNAMED: Final = "?"  # imports without an alias, whose package may have any name

ASSERTED: Final = "!"  # among a type's methods: `I` for each `var _ I = T{}`

# Steps.
KEY: Final = "key"
ELEMENT: Final = "element"

ANY_TYPE: Final = "?"  # the spelling of a type that mentions a type parameter

BASIC_TYPES: Final = frozenset(
    {"bool", "byte", "rune", "string", "error", "uintptr", "float32", "float64"}
    | {"complex64", "complex128"}
    | {f"{sign}int{bits}" for sign in ("", "u") for bits in ("", 8, 16, 32, 64)}
)
# So common, and so rarely redefined, that no other file is asked about them.
RESERVED: Final = BASIC_TYPES | {"len", "cap", "make", "new", "append", "panic", "_"}
PREDECLARED: Final = RESERVED | {
    *("any", "comparable", "clear", "close", "complex", "copy", "delete", "imag"),
    *("max", "min", "print", "println", "real", "recover"),
}


def package_scope(folder: str, name: str) -> str:
    """The scope of the package `name` in `folder`."""
    return f"go:/{folder}:{name}"


LIBRARY_SCOPE: Final = package_scope(PRELUDE, "library")
