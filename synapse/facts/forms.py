"""Records that belong to one language, and travel inside the shared expressions.

The shared expressions cannot say everything: Rust's `*x` and a Go build constraint mean nothing in
other languages. A language declares such things as `Form`s in its own `forms.py`, and puts them in
a `Special`. Shared code stores and compares them, and hands them back to that language's `Rules`.

A stored form starts with its tag, such as `rust.Deref`. That says where its class is, so reading
facts loads no language but the one that wrote them.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from importlib import import_module
from typing import Any, Final

from msgspec import Struct, convert

ROUTING: Final = "routing"  # the one package with forms that is no language


class Aim(IntEnum):
    """What a call may be of, by how it is written. The numbers are stored."""

    ANYTHING = 0
    MEMBER = 1  # of a value, as in `reader.decode()`
    FUNCTION = 2  # of a module, as in `decode()` where methods need a receiver


class AnyForm:
    """The type of a field that may hold any language's form. msgspec leaves it to `read_form`."""

    __slots__ = ()

    def spelling(self) -> str:
        """The name by which a call or an import of this form asks for its target, if any."""
        return ""

    def aim(self) -> Aim:
        """What a call of this form may be of, where its target is not found."""
        return Aim.ANYTHING

    def is_static(self) -> bool:
        """Whether a call of this form runs the very method that it names, and no override."""
        return False


class Form(Struct, AnyForm, frozen=True, array_like=True, gc=False):
    """Fields are text, numbers, booleans, expressions, other forms, or tuples of those.

    A language's forms share a base: `class RustForm(Form, frozen=True, tag=tags_of("rust"))`.
    """


class _Unread(Form, frozen=True):
    stored: list[Any]


def tags_of(package: str) -> Callable[[str], str]:
    """How the forms in `synapse.languages.<package>.forms` are tagged."""
    return lambda class_name: f"{package}.{class_name}"


def read_form(_: type, stored: list[Any]) -> Form:
    """The decoder's hook: a stored form as an instance of its class."""
    return convert(stored, _form_class(stored[0]), dec_hook=read_form)


def leave_unread(_: type, stored: list[Any]) -> Form:
    """The hook for forms that are only compared, which needs no language to be loaded."""
    return _Unread(stored)


@cache
def _form_class(tag: str) -> type[Form]:
    package, _, class_name = tag.rpartition(".")
    home = package if package == ROUTING else f"languages.{package}"
    found: type[Form] = getattr(import_module(f"synapse.{home}.forms"), class_name)
    return found
