"""What Swift's walker leaves for its rules to work out."""

from typing import Final

from synapse.facts.expressions import Expr
from synapse.facts.forms import Form, tags_of

TARGETS: Final = "swift:targets"  # the scope in which a manifest declares its modules' folders
PAYLOAD: Final = "()"  # after the name of a case: the member that is the tuple of what it holds


class SwiftForm(Form, frozen=True, tag=tags_of("swift")):
    """The base of the forms below."""


class Module(SwiftForm, frozen=True):
    """A module by its `name`, or without one that of the file `origin`, which is asking."""

    origin: str
    name: str = ""


class Target(SwiftForm, frozen=True):
    """The module of a folder. Without a `name`, each folder in it is a module of its own."""

    name: str = ""


class Constrained(SwiftForm, frozen=True):
    """`self` in an extension whose `where` says more of some type parameters, or of `Self`."""

    instance: Expr
    names: tuple[str, ...]
    bounds: tuple[Expr, ...]


class Wanted(SwiftForm, frozen=True):
    """The type of the parameter that takes the argument at `position`."""

    call: Expr  # a `Call`, unless it was too large for a declaration
    position: int


class Implied(SwiftForm, frozen=True):
    """An argument that starts with `.name`. Its value depends on the overload that it fits."""

    name: str


class Spread(SwiftForm, frozen=True):
    """One of several parameters of a closure. If it is given just a tuple, they take that apart."""

    passed: Expr  # a `Passed`, which is unknown outside its file
