"""What files say of values that have no type, and what a language says about inferring them.

`languages/handed.py` writes these declarations, and `resolve/untyped/` reads them. A scope has a
name in its key, so that an edit concerns only the files that asked about that name.
"""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Final

from msgspec import Struct

from synapse.facts.expressions import OUTSIDE, Call, Expr

# How the scopes start that say what a file hands to other code. They define and import nothing.
HANDED: Final = "handed:"
# Declared in the scope that a class's id names: the class.
ITSELF: Final = "<itself>"

# Of unknown type, but seen to come from the standard library or a dependency.
FROM_OUTSIDE: Final = Call(OUTSIDE)


class Untyped(Struct, frozen=True, eq=False, dict=True):
    """A language whose code often has no types. Its `Rules` and its walker have this."""

    name: str

    files: re.Pattern[str]
    """The paths in which calls are inferred, and whose classes may be their targets."""

    test_files: re.Pattern[str]

    standard_scope: str
    """How the scopes with the names of the standard types start."""

    builtin_types: tuple[frozenset[str], ...]
    """The members of each common standard type. See `member_lists`."""

    literal_types: int
    """How many of those come first as the types of literals: text, numbers and collections. Such
    arguments are not declared, so what else is passed cannot rule them out."""

    storing: Mapping[str, Callable[[Expr], Expr]]
    """The methods that put their last argument in a container, each with such a container."""

    registering: tuple[str, ...]
    """The members of standard types whose names a project's classes often use to take a value."""

    constructor: str

    prototype: str = ""
    """The member of a function that holds its instances, where functions have any."""

    descriptor: str = ""
    """The method by which the value of a class's attribute says what reading it gives."""

    calling: tuple[str, ...] = ()
    """The members of a function that call it."""

    partials: tuple[str, ...] = ()
    """The functions that fix some arguments of the function that they are given first."""

    counts_arguments: bool = False
    """Whether a call fails if it has too few or too many."""

    only_instances: bool = False
    """Whether use tells only the instances of classes: a class's own methods are apart from theirs,
    and there are no objects without a class."""

    universal: frozenset[str] = frozenset()
    """The members that every object has, so that their use says nothing of it."""

    def passed(self, callee: str) -> str:
        """The scope that declares `Tuple(callee, argument)`, by a position or a keyword."""
        return f"{HANDED}{self.name}:passed:{callee}"

    def stored(self, place: str) -> str:
        """The scope that declares `Tuple(variable or attribute, what is put there)`."""
        return f"{HANDED}{self.name}:stored:{place}"

    def inherited(self, method: str) -> str:
        """The scope that declares `self.method` and the like, where the file has no such method."""
        return f"{HANDED}{self.name}:inherited:{method}"

    def heirs(self, base: str) -> str:
        """The scope that declares the id of each type that extends a base of this name."""
        return f"{HANDED}{self.name}:heirs:{base}"

    @cached_property
    def builtin_members(self) -> frozenset[str]:
        """The members of all of `builtin_types`."""
        return frozenset[str]().union(*self.builtin_types)


def member_lists(text: str) -> tuple[frozenset[str], ...]:
    """Reads the names of members, with a blank line between one type's and the next's."""
    return tuple(frozenset(paragraph.split()) for paragraph in text.split("\n\n"))
