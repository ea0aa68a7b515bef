"""What a function takes and what a call gives, as they are written.

These are not stored. Only `changes` needs them, for the few files around an edited signature, so it
has those files read again and the index pays nothing.
"""

from msgspec import Struct


class Parameter(Struct, frozen=True, array_like=True):
    """`type` is its text without white space, and empty where a change to it cannot matter."""

    name: str
    type: str = ""
    optional: bool = False
    by_position: bool = True
    by_name: bool = False


class Signature(Struct, frozen=True, array_like=True):
    """The `parameters` leave out the receiver, and those that collect further arguments.

    `result` is `void` for a function that gives nothing, and empty where that is not said.
    With `has_receiver`, a call through the type passes that first. A `wrapped` function has a
    decorator that may change what it takes. With `packs_keywords`, named arguments are one more
    by position.
    """

    parameters: tuple[Parameter, ...] = ()
    more_by_position: bool = False
    more_by_name: bool = False
    has_receiver: bool = False
    result: str = ""
    is_async: bool = False
    wrapped: bool = False
    packs_keywords: bool = False


class Arguments(Struct, frozen=True, array_like=True):
    """`count` are given by position. With `spread`, there may be any others.

    `qualifier` is the last name of what the callee is a member of, as `Cart` in `shop.Cart.add(…)`.
    `through_type` says that the syntax alone shows this to be a type.
    """

    count: int = 0
    keywords: tuple[str, ...] = ()
    spread: bool = False
    qualifier: str = ""
    through_type: bool = False
    result_used: bool = True


class Shapes(Struct, frozen=True, array_like=True):
    """By the offset of a name in one file. What could not be read is left out."""

    signatures: dict[int, list[Signature]] = {}
    arguments: dict[int, Arguments] = {}
