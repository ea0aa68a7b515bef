"""The table of rules of one language, and the keys under which its names are declared."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final, Literal

from synapse.facts.expressions import OUTSIDE, Type
from synapse.facts.file import PRELUDE
from synapse.facts.untyped import Untyped
from synapse.model.ids import format_id

# Declared in the scope of a type or a file, or added to a type from elsewhere.
BASES: Final = "<bases>"  # further bases, from an extension or another part of the type
COMPANION: Final = "<companion>"  # a value whose members the type itself has
RESULT: Final = "<result>"  # what a file returns to those that import it
STATIC: Final = "."  # before the name of a static function, with `Dialect.statics_apart`

# Steps.
EACH: Final = "each"  # what a loop takes from a value
ITEM: Final = "item"  # what an index takes from it

# With `Dialect.overloads`, a call has a label for each argument, and a function for each parameter.
TRAILING: Final = "{"  # the label of a lambda that follows the brackets
OPTIONAL: Final = "?"  # after the label of a parameter that has a default
VARIADIC: Final = "*"  # after that of one that takes any number of arguments


@dataclass(frozen=True)
class Dialect:
    """Where a language differs from the others by mere data."""

    name: str

    top_level: Literal["package", "file"] = "package"
    """Who sees a top-level name: every file of its package, or those that import its file."""

    separators: tuple[str, ...] = (".",)
    """What stands between the parts of a qualified name."""

    default_imports: tuple[str, ...] = ("",)
    """The packages that every file sees. The empty name is that of the root package."""

    builtins: frozenset[str] = frozenset()
    """Global names that are known to be from outside the project."""

    line_comment: str = "//"
    """What starts a line of a doc comment. With `//`, a `/* */` comment counts too."""

    constructor: str = ""
    """The name of the method that takes the arguments of a construction."""

    implicit_self: bool = False
    """Whether the members of a type are visible inside it without a receiver."""

    implicit_parameters: tuple[str, ...] = ()
    """The names that a lambda without parameters has for them."""

    assignment_declares: bool = False
    """Whether assigning to a new name makes a local, and to a member of `self` a field."""

    functions_see_locals: bool = True
    """Whether a named function sees the locals around it. A lambda always does."""

    overloads: Literal["", "types", "labels"] = ""
    """What tells functions of one name apart. With `labels`, a call has to repeat them."""

    named_arguments: bool = False
    """Whether a call may give any argument by the name of its parameter."""

    statics_apart: bool = False
    """Whether a type and its instances have separate methods."""

    reopens: bool = False
    """Whether all definitions of a type with one full name are parts of one type."""

    last_mixin_wins: bool = False
    """Whether of two mixins the later is searched first."""

    steps: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The methods that `EACH` and `ITEM` go through. Else they take the last type argument."""

    test_files: str = ""
    """A pattern for the paths in which the tag `test` counts. By default it does in all."""

    untyped: Untyped | None = None
    """Set where calls on values without a type are to be inferred."""

    @property
    def prelude(self) -> str:
        """The scope of the names in the language's `library.stub`."""
        return PRELUDE + self.name

    def named(self, name: str) -> str:
        """The scope of the top-level definitions of one name, each under its package.

        So a lookup loads only the files that define that name, and never a whole package.
        """
        return f"{self.name}:named:{name}"

    def added(self, member: str) -> str:
        """The scope of the members of one name that are added to types from outside their bodies.

        Each is under the last name of its type, or under "" where that cannot be told.
        """
        return f"{self.name}:added:{member}"

    def reopened(self, full_name: str) -> str:
        """The scope that the parts of a type share."""
        return f"{self.name}:type:{full_name}"

    def foreign(self, name: str) -> Type:
        """A type from outside the project, of which only the last name is known."""
        symbol = format_id(self.prelude, name, "class")
        return Type(symbol, symbol, (OUTSIDE,))
