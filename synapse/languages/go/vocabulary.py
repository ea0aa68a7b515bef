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

# Specials, with their words; operands.
PACKAGE: Final = "package"  # scope, the builds of the viewer, the viewer's path if it is inside
LIBRARY: Final = "library"  # the name of a standard package that the stub describes
IMPORT: Final = "import"  # import path, alias
METHOD: Final = "method"  # key, then the spelling of each parameter and result; function
MEMBER: Final = "member"  # name; owner, own package: a member as some builds see it
LITERAL: Final = "literal"  # name; type
LITERAL_KEY: Final = "literal key"  # ; type, name: a constant, unless it is a field
ARITHMETIC: Final = "arithmetic"  # ; operands
FUNCTION: Final = "function"  # ; a value, which counts only if it is a function
CONCRETE: Final = "concrete"  # ; a type, which counts only if it is no interface
CANDIDATE: Final = "candidate"  # the keys of an interface's own methods; the interface
IMPLEMENTED: Final = "implemented"  # ; type
OVERRIDDEN: Final = "overridden"  # name; receiver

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
    return f"go:/{folder}:{name}"


LIBRARY_SCOPE: Final = package_scope(PRELUDE, "library")
