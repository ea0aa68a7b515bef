"""What the extractors of C# and the JVM's languages leave for their rules to work out.

A `context` is the place from which a name is looked up: see `vocabulary.py`.
"""

from typing import Literal

from synapse.facts.expressions import Call, Expr, Function
from synapse.facts.forms import Form, tags_of

OverridePlace = Literal["anywhere", "classes", "interfaces", "from-owner"]


class NominalForm(Form, frozen=True, tag=tags_of("nominal")):
    """The base of the forms below."""


class TypeName(NominalForm, frozen=True):
    """The type that a dotted name means."""

    context: str
    parts: tuple[str, ...]

    def spelling(self) -> str:
        return self.parts[-1]


class DottedName(NominalForm, frozen=True):
    """The type or the namespace that a dotted name means, as in an import."""

    context: str
    parts: tuple[str, ...]

    def spelling(self) -> str:
        return self.parts[-1]


class ValueName(NominalForm, frozen=True):
    """A name in an expression that is no local: a field, a type or a namespace."""

    context: str
    name: str

    def spelling(self) -> str:
        return self.name


class LibraryType(NominalForm, frozen=True):
    """A primitive, or a type from outside the project, by its last name."""

    name: str


class Namespace(NominalForm, frozen=True):
    """A name that is no type of the project. `candidates` are the full names that it may have.

    Whether it is a namespace or a type from outside shows only in how it is used.
    """

    candidates: tuple[str, ...]
    origin: str = ""  # the file that names it, whose project decides what is in it


class Method(NominalForm, frozen=True):
    """A callee. It stands for itself until the call's arguments choose an overload."""

    context: str
    name: str
    receiver: Expr | None = None
    on_super: bool = False

    def spelling(self) -> str:
        return self.name

    def is_static(self) -> bool:
        return self.on_super


class MethodGroup(NominalForm, frozen=True):
    """All overloads of a receiver's method, as in `Cart::add`."""

    context: str
    name: str
    receiver: Expr


class SuperOf(NominalForm, frozen=True):
    """`super` or `base`. In Java's `Named.super`, an interface stands for itself."""

    instance: Expr
    is_named: bool = False


class Overridden(NominalForm, frozen=True):
    """The methods that `method` overrides among the ancestors of `owner`.

    `from-owner` counts `owner` too: it is the interface that an explicit implementation names.
    """

    owner: Expr
    name: str
    method: Function
    place: OverridePlace


class PartialBases(NominalForm, frozen=True):
    """The bases that all parts of a partial type name. `symbol` is one of the parts."""

    scope: str
    symbol: str


class Common(NominalForm, frozen=True):
    """The type that holds each of `branches`."""

    branches: tuple[Expr, ...]


class Arithmetic(NominalForm, frozen=True):
    """What an operator gives: text if an operand is text, else the widest number."""

    operands: tuple[Expr, ...]


class LambdaParameter(NominalForm, frozen=True):
    """A parameter of a lambda that stands where `function_type` is expected."""

    function_type: Expr
    index: int


class ExpectedArgument(NominalForm, frozen=True):
    """The type of the parameter that takes an argument of `call`."""

    call: Call
    position: int
    name: str = ""  # if the argument has one, and so no position


class InNamespace(NominalForm, frozen=True):
    """Says of a context that it is a namespace, inside the context `outer` if there is one."""

    outer: str
    namespace: str


class InType(NominalForm, frozen=True):
    """Says of a context that it is the body of the type of `this`, inside the context `outer`."""

    outer: str
    this: Expr


class NamedArgument(NominalForm, frozen=True):
    """An argument that names its parameter."""

    name: str
    value: Expr


class BuildFile(NominalForm, frozen=True):
    """What a build file says of its project. One without `names` only adds to other projects."""

    names: tuple[str, ...]
    uses_names: tuple[str, ...] = ()
    uses_folders: tuple[str, ...] = ()
    borrowed: tuple[str, ...] = ()  # patterns for sources outside its folder
    names_are_local: bool = False  # each of `uses_names` is a project of this build
    applies_below: bool = False  # to every project in a folder below
    is_open: bool = False
