"""What Kotlin and Scala state beyond `nominal`'s vocabulary.

The functions and values at the top of a file are the members of a type, as they are once compiled.
That type is declared under its package in the scope `holders_of(name)`, for each of its members.
An object is a field whose value is its type.
"""

from typing import Final

from synapse.facts.expressions import Expr
from synapse.facts.forms import Form, tags_of

EXTENSION: Final = "<added>"  # before a member's key: a `Function` that takes the receiver first
LOCAL: Final = "|<local>"  # ends the scope of what a block defines
PROPERTIES: Final = "|<properties>|"  # in the scope of a type whose fields are methods to Java
IMPORTED: Final = "<imported>"  # in a context, before a name: an `Attr` for the member that it is
COMPANION: Final = "<companion>"  # the object whose members are reached through a type's name
CONSTRUCTED: Final = "<constructed>"  # a call of the type's name may construct it, whatever else
TRAILING: Final = "<last>"  # the label of a lambda after the brackets
SPREAD: Final = "<spread>"  # the label of a collection that is passed as its elements


class JvmForm(Form, frozen=True, tag=tags_of("jvm")):
    """The base of the forms below."""


class Property(JvmForm, frozen=True):
    """The value `receiver.name`, or a bare `name` that is no local.

    `around` are the receivers of the lambdas and the extensions that it stands in, innermost first.
    """

    context: str
    name: str
    receiver: Expr | None = None
    around: tuple[Expr, ...] = ()

    def spelling(self) -> str:
        return self.name


class FunctionName(JvmForm, frozen=True):
    """All the nearest overloads of a function that is named and not called."""

    named: Property


class Callee(JvmForm, frozen=True):
    """What a call names. It stands for itself until the arguments choose an overload.

    `labels` has an entry for each argument, which is empty for a plain one. It is `None` for a
    name without brackets, which may as well be a value. `local` is a variable of the same name.
    """

    named: Property
    labels: tuple[str, ...] | None
    local: Expr | None = None
    is_implied: bool = False  # by an operator or a loop, so that no name is written
    on_super: bool = False
    is_hidden_by_values: bool = False  # even by those that are not known to be callable

    def spelling(self) -> str:
        return "" if self.is_implied else self.named.name

    def is_static(self) -> bool:
        return self.on_super


def holders_of(name: str) -> str:
    """The scope of the files with a top-level `name`: by package, or by path if it is private."""
    return f"java:member:{name}"
