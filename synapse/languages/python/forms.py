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
    """The folders that one file puts on the import path, relative to the project."""

    folders: tuple[str, ...]
