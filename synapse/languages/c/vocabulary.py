"""The scopes and `Positional`s in which the C and C++ extractor speaks to its rules."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from synapse.facts.expressions import Expr, Of, Positional, Scope, Type
from synapse.facts.file import Declaration

STUB: Final = "std.stub"

# Scopes. Those that end in a colon take a suffix.
NAMED: Final = "c:name:"  # + a bare name: its entries, under the last part of their owner's name
MACROS: Final = "c:macro:"  # + a bare name: its entries, under `MACRO`
FILE: Final = "c:file:"  # + a path: its includes, namespaces and using-directives
BASENAME: Final = "c:basename:"  # + a file name: the paths that end in it
MEMBERS: Final = "c:type:"  # + the id of a class: its entries
NAMESPACE: Final = "c:namespace:"  # + `::a::b`: it declares nothing, and only names the namespace
STD: Final = "c:std"  # the entries of the prelude

# Names in `FILE`, each for a `Positional` of plain words.
INCLUDE: Final = "include"  # the spec with its first delimiter
OPENS: Final = "opens"  # a namespace
USES: Final = "uses"  # a namespace, and the one that it uses as written
RENAMES: Final = "renames"  # a namespace, the one that it renames as written, and the new name
MAIN: Final = "main"
# The id of a definition is one too, for the conditions under which it is compiled.

# Names in `MEMBERS`.
ITSELF: Final = "="
VIRTUAL: Final = "virtual "  # + the name of a method

# Lookups: `Positional(mode, (path, namespace, name), places to search first)`.
VALUE: Final = "value"
CALLEE: Final = "callee"
TYPE: Final = "type"  # or a namespace
TAG: Final = "tag"  # after `struct`, `union`, `class` or `enum`
# Further operations.
WITHIN: Final = "within"  # (mode, path, name), (a namespace or a class): `owner::name`
UNDER: Final = "under"  # (*conditions, name), (a lookup): without what those conditions rule out
EXPANDS: Final = "expands"  # (path, name), (a lookup): as if the file's own macros were defined
CONSTRUCTS: Final = "constructs"  # (), (an instance): its class, if that is the project's
OBJECT: Final = "object"  # (), (a value): the value, unless it is a named function
UNLESS_TYPE: Final = "unless type"  # (), (a value): the `f` of `(f)(x)`, which may be a cast
OVERRIDDEN: Final = "overridden"  # (signature, name), (a class)

# Kinds of `Entry`.
FUNCTION: Final = "function"
VARIABLE: Final = "variable"
RECORD: Final = "record"
SPECIALISATION: Final = "specialisation"  # of a class template
TYPEDEF: Final = "typedef"
USING: Final = "using"
MACRO: Final = "macro"

# Flags of an `Entry`.
DECLARED: Final = "d"  # its definition is elsewhere
INTERNAL: Final = "i"
CONDITIONAL: Final = "c"

# Steps. A number is one too, and takes that part of a pair or a tuple.
ARROW: Final = "operator->"
DEREFERENCE: Final = "operator*"
SUBSCRIPT: Final = "operator[]"
ELEMENT: Final = "element"
ADDRESS: Final = "address"

GLOBAL: Final = Scope(NAMESPACE)
POINTER: Final = Type("c:pointer", generics=("T",))
PRIMITIVE: Final = "c:primitive:"


class Entry(NamedTuple):
    """One declaration or definition of a name. `owner` is its namespace or its class."""

    kind: str
    path: str
    flags: str
    signature: str
    symbol: str
    value: Expr
    owner: Expr

    def packed(self) -> Positional:
        return Positional(self.kind, self[1:5], self[5:])


def entries(declarations: Sequence[Declaration]) -> list[Entry]:
    values = (declaration.value for declaration in declarations)
    return [Entry._make((v.op, *v.words, *v.operands)) for v in values if type(v) is Positional]


def pointer(to: Expr) -> Expr:
    return Of(POINTER, (to,))


def primitive(name: str) -> Expr:
    return Of(Type(PRIMITIVE + name))


def is_header(path: str) -> bool:
    return not path.lower().endswith((".c", ".cc", ".cpp", ".cxx", ".c++"))


def last_part(namespace: str) -> str:
    return namespace.rpartition(":")[2]
