"""The small language in which every extractor says what a name or a value is.

Extractors translate source into these records, and `synapse.resolve` evaluates them. They hold no
position, so a line shift leaves them equal. A type is represented by its instances: the annotation
`Cart` and the construction `Cart()` evaluate to the same value.

A *scope* is a string that its language chooses: a file's path, a package, a type. Scopes are global
to the project, and any number of files may declare names in one.
"""

from __future__ import annotations

from typing import Final, TypeAlias, TypeVar

from msgspec import Struct

from synapse.facts.forms import AnyForm, Form

F = TypeVar("F", bound=Form)

# Names with a meaning of their own, which no language can spell.
OUTER: Final = "^"  # declared in a scope: where a `Name` that it lacks is sought next
STAR: Final = "*"  # declared in a scope: all members of the value are members of the scope too
CALL: Final = "()"  # the member that calling an instance calls
UNPACKED: Final = "..."  # last among the `names` of a call that unpacks a list or a mapping
SELF: Final = "Self"  # the `Var` that stands for the receiver


class _Node(Struct, frozen=True, array_like=True, gc=False, tag_field="op_code"):
    pass


class Unknown(_Node, frozen=True, tag=0):
    """Could be anything. A call on it is counted as unbound."""


class Outside(_Node, frozen=True, tag=1):
    """Known to come from the standard library or a dependency. It never gets an edge."""


UNKNOWN: Final = Unknown()
OUTSIDE: Final = Outside()


class Local(_Node, frozen=True, tag=2):
    """The expression in a slot of the same file, evaluated once however often it is used."""

    index: int


class Name(_Node, frozen=True, tag=3):
    """`name` as seen from `scope`: its own declarations, its `STAR`s, then its `OUTER` chain."""

    scope: str
    name: str


class Attr(_Node, frozen=True, tag=4):
    """A member of a module, a type or an instance."""

    base: Expr
    name: str


class Call(_Node, frozen=True, tag=5):
    """The result of a call or a construction. `keywords` are the arguments with `names`."""

    callee: Expr
    args: tuple[Expr, ...] = ()
    keywords: tuple[Expr, ...] = ()
    type_args: tuple[Expr, ...] = ()
    names: tuple[str, ...] = ()


class Import(_Node, frozen=True, tag=6):
    """The module that `spec` means in the file `origin`, by `Rules.module`."""

    origin: str
    spec: str


class Scope(_Node, frozen=True, tag=7):
    """A module, package or namespace whose members are the declarations of `key`."""

    key: str
    symbol: str = ""


class Type(_Node, frozen=True, tag=8):
    """A type, named or not, whose members are the declarations of `scope`.

    `bases` evaluate to instances (`Of`), and may mention `generics` as `Var`s.
    """

    scope: str
    symbol: str = ""
    bases: tuple[Expr, ...] = ()
    generics: tuple[str, ...] = ()


class Function(_Node, frozen=True, tag=9):
    """A function, a lambda or a function type. `params` leave out the receiver.

    A `getter` is called by the mere access. `optional` counts the trailing parameters that may be
    left out. With `explicit_receiver`, a call through the type passes the receiver first.
    """

    symbol: str = ""
    params: tuple[Expr, ...] = ()
    returns: Expr = UNKNOWN
    generics: tuple[str, ...] = ()
    optional: int = 0
    variadic: bool = False
    getter: bool = False
    explicit_receiver: bool = False
    names: tuple[str, ...] = ()  # of `params`, where names of arguments choose among overloads


class Alias(_Node, frozen=True, tag=10):
    """Another name for a type: `Of(alias, args)` is `value` with `generics` bound to `args`."""

    value: Expr
    symbol: str = ""
    generics: tuple[str, ...] = ()


class Of(_Node, frozen=True, tag=11):
    """An instance of a type or alias, with its type arguments."""

    type: Expr
    args: tuple[Expr, ...] = ()


class TypeOf(_Node, frozen=True, tag=12):
    """The type of an instance, as a value: the inverse of `Of`."""

    instance: Expr


class Var(_Node, frozen=True, tag=13):
    """A type parameter: what it is bound to, else its `bound`."""

    name: str
    bound: Expr = UNKNOWN


class Either(_Node, frozen=True, tag=14):
    """A union, an intersection, or the value of one branch or another."""

    options: tuple[Expr, ...]


class Tuple(_Node, frozen=True, tag=15):
    """A tuple, or several results."""

    items: tuple[Expr, ...]


class Item(_Node, frozen=True, tag=16):
    """One item of a `Tuple`; of anything else, its `Rules.element_step`."""

    base: Expr
    index: int


class Step(_Node, frozen=True, tag=17):
    """What a construct such as `for`, `await` or `?` makes of a value, by `Rules.step`."""

    base: Expr
    name: str


class Cast(_Node, frozen=True, tag=18):
    """`value` under a declared `type`, which wins unless it is unknown."""

    type: Expr
    value: Expr


class Super(_Node, frozen=True, tag=19):
    """An instance whose members are sought in its bases only."""

    instance: Expr


class Passed(_Node, frozen=True, tag=20):
    """Parameter `index` of the callback that the `Call` in `call` takes at `position`.

    The index -1 is the receiver of a callback whose type has an `explicit_receiver`.
    """

    call: Local
    position: int
    index: int


class Special(_Node, frozen=True, tag=22):
    """What only one language can evaluate, by `Rules.special`; or that language's plain data."""

    form: AnyForm


class Given(_Node, frozen=True, tag=23):
    """A parameter of `function` that has no type. Only inference asks what is passed for it.

    `position` leaves out the receiver, and is -1 where only the `name` can pass it.
    """

    function: str
    position: int
    name: str = ""


Expr: TypeAlias = (
    Unknown
    | Outside
    | Local
    | Name
    | Attr
    | Call
    | Import
    | Scope
    | Type
    | Function
    | Alias
    | Of
    | TypeOf
    | Var
    | Either
    | Tuple
    | Item
    | Step
    | Cast
    | Super
    | Passed
    | Given
    | Special
)


def either(*options: Expr) -> Expr:
    """`Either`, without repeats or unknowns, and without the wrapper where one option is left."""
    known = [option for option in options if option is not UNKNOWN]
    if len(known) > 1 and len(distinct := tuple(dict.fromkeys(known))) > 1:
        return Either(distinct[:8])
    return known[0] if known else UNKNOWN


def form_of(expr: Expr, kind: type[F]) -> F | None:
    """The form in `expr`, if that is a `Special` with a form of this kind."""
    if type(expr) is Special and isinstance(expr.form, kind):
        return expr.form
    return None
