"""The scopes, names and modes that the C and C++ extractor shares with its rules."""

import re
from collections.abc import Sequence
from typing import Final

from synapse.facts.expressions import Expr, F, Function, Of, Scope, Type, Var, form_of
from synapse.facts.file import Declaration
from synapse.languages.c.forms import Entry, Macro

STUB: Final = "std.stub"

# Scopes. Those that end in a colon take a suffix.
NAMED: Final = "c:name:"  # + a bare name: its entries, under the last part of their owner's name
MACROS: Final = "c:macro:"  # + a bare name: its entries, under `MACRO`
FILE: Final = "c:file:"  # + a path: its includes, namespaces and using-directives
BASENAME: Final = "c:basename:"  # + a file name: the paths that end in it
SKETCH: Final = "c:sketch:"  # + a folder: the paths of its Arduino files
MEMBERS: Final = "c:type:"  # + the id of a class: its entries
NAMESPACE: Final = "c:namespace:"  # + `::a::b`: it declares nothing, and only names the namespace
SPECIALISED: Final = "c:specialised:"  # + a template's name: its specialisations, by their kind
STD: Final = "c:std"  # the entries of the prelude

# Names in `FILE`, each for a form.
INCLUDE: Final = "include"
OPENS: Final = "opens"
USES: Final = "uses"
RENAMES: Final = "renames"
MAIN: Final = "main"  # the file is a program
# The id of a definition is one too, for the conditions under which it is compiled.

MACRO: Final = "macro"  # the one name in `MACROS`

# Names in `MEMBERS`.
ITSELF: Final = "="
VIRTUAL: Final = "virtual "  # + the name of a method

# Modes of a lookup: what the name has to be.
VALUE: Final = "value"
CALLEE: Final = "callee"
TYPE: Final = "type"  # or a namespace
TAG: Final = "tag"  # after `struct`, `union`, `class` or `enum`

# Kinds of `Entry`.
FUNCTION: Final = "function"
VARIABLE: Final = "variable"
RECORD: Final = "record"
SPECIALISATION: Final = "specialisation"  # of a class template
TYPEDEF: Final = "typedef"
USING: Final = "using"

# Steps. A number is one too, and takes that part of a pair or a tuple.
ARROW: Final = "operator->"
DEREFERENCE: Final = "operator*"
SUBSCRIPT: Final = "operator[]"
ELEMENT: Final = "element"
ADDRESS: Final = "address"

# The endings of the names of a template's parameters that need no argument.
PACK: Final = "..."
DEFAULTED: Final = "="

MOVES: Final = "&&"  # in the `Env` of a method that is for temporaries only

GLOBAL: Final = Scope(NAMESPACE)
POINTER: Final = Type("c:pointer", generics=("T",))
CONST: Final = Type("c:const", bases=(Var("T"),), generics=("T",))
PRIMITIVE: Final = "c:primitive:"

SUITE_TEST: Final = re.compile(r"(?:GTEST_|TYPED_)?TEST(?:_[FP])?")  # takes a suite and a name
_TEST = re.compile(r"(?:\w+_)?(?:TEST_CASE|SCENARIO|START_TEST)(?:_\w+)?")


def forms_in(declarations: Sequence[Declaration], kind: type[F]) -> list[F]:
    """The forms of one kind that `declarations` hold."""
    found = (form_of(declaration.value, kind) for declaration in declarations)
    return [form for form in found if form is not None]


def entries(declarations: Sequence[Declaration]) -> list[Entry]:
    """The entries that `declarations` hold."""
    return forms_in(declarations, Entry)


def pointer(to: Expr) -> Expr:
    """A pointer to, or an array of, the instance `to`."""
    return Of(POINTER, (to,))


def primitive(name: str) -> Expr:
    """An instance of a built-in type."""
    return Of(Type(PRIMITIVE + name))


def macro_function(macro: Macro) -> Function:
    """A macro as what a call of it runs."""
    return Function(macro.symbol, variadic=True)


def is_c(path: str) -> bool:
    """Whether the file is surely no C++. A header may be either."""
    return path.lower().endswith(".c")


def is_header(path: str) -> bool:
    """Whether the file is there to be included."""
    return not path.lower().endswith((".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".ino"))


def is_sketch(path: str) -> bool:
    """Whether the file is Arduino's, which joins all such files of a folder into one program."""
    return path.lower().endswith(".ino")


def is_test_macro(name: str) -> bool:
    """Whether a macro of this name heads a test."""
    return bool(SUITE_TEST.fullmatch(name) or _TEST.fullmatch(name))


def last_part(namespace: str) -> str:
    """The `b` of `::a::b`."""
    return namespace.rpartition(":")[2]
