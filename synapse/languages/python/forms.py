"""What Python's facts say beyond the shared expressions. `PythonRules.special` evaluates them."""

from synapse.facts.expressions import Expr
from synapse.facts.forms import Form, tags_of


class PythonForm(Form, frozen=True, tag=tags_of("python")):
    """The base of Python's forms."""


class Submodule(PythonForm, frozen=True):
    """What `from package import name` gives, if that is a module."""

    package: Expr
    name: str


class Assigned(PythonForm, frozen=True):
    """A value, under the annotation of the local name that it is assigned to."""

    value: Expr
    declared: Expr


class Excluding(PythonForm, frozen=True):
    """A value that an `isinstance` test has shown to be none of `instances`."""

    value: Expr
    instances: Expr


class Operator(PythonForm, frozen=True):
    """The result of a binary operator, which runs `method` of its left operand."""

    left: Expr
    method: str


class StarImport(PythonForm, frozen=True):
    """The names that `from module import *` takes."""

    module: Expr


class ExportList(PythonForm, frozen=True):
    """A module's `__all__`."""

    names: tuple[str, ...]


class TypedKeys(PythonForm, frozen=True):
    """Marks a `TypedDict`, whose members are its keys."""


class ImportRoots(PythonForm, frozen=True):
    """The `folders` that a configuration file in `home` puts on the import path."""

    home: str
    folders: tuple[str, ...]


class AddedRoots(PythonForm, frozen=True):
    """The folders that a module puts at the start and at the end of `sys.path`."""

    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


class After(PythonForm, frozen=True):
    """`super(Base, self)`: an instance whose members are sought in the classes after `base`."""

    instance: Expr
    base: Expr


class Library(PythonForm, frozen=True):
    """A module of a dependency that a stub describes, or a package on the way to one."""

    name: str


class WithArguments(PythonForm, frozen=True):
    """`Self[T]` in a stub: the receiver, with these type arguments if it has none."""

    instance: Expr
    args: tuple[Expr, ...]


class ClassAttribute(PythonForm, frozen=True):
    """What a class body assigns from a call, which may be a descriptor."""

    value: Expr


class ClassNamed(PythonForm, frozen=True):
    """A string in the file `origin` that may stand for a class, as `"shop.Order"` does."""

    origin: str
    text: str


class Relation(PythonForm, frozen=True):
    """A `field` of the class `model`, made from another class and these keywords' `strings`."""

    field: Expr
    holder: Expr  # an instance of `model`
    model: str
    strings: tuple[tuple[str, str], ...]


class Fixture(PythonForm, frozen=True):
    """The fixture that the symbol `asker`, in the file `origin` and the class `owner`, names."""

    origin: str
    owner: Expr
    name: str
    asker: str


class FixtureValue(PythonForm, frozen=True):
    """What a fixture gives to those that name it."""

    fixture: Fixture


class Plugins(PythonForm, frozen=True):
    """A module's `pytest_plugins`."""

    modules: tuple[str, ...]
