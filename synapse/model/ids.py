"""Symbol ids, `file:qualified_name:kind[:ordinal]`. No other module formats or parses one."""

import re
from typing import Final, Self

from msgspec import Struct

from synapse.model.errors import InvalidInputError

MODULE_NAME: Final = "<module>"
TYPE_KINDS: Final = frozenset({"class", "struct", "interface", "trait", "enum", "type"})
FUNCTION_KINDS: Final = frozenset({"function", "method"})
KINDS: Final = (
    TYPE_KINDS
    | FUNCTION_KINDS
    | {"module", "constant", "variable", "macro", "namespace", "section", "key", "route"}
)


class SymbolId(Struct, frozen=True, order=True):
    """The identity of a symbol: a pure function of its file's path and content.

    `ordinal` tells apart definitions that agree in all else, counting from 0 in source order.
    """

    file: str
    qualified_name: str
    kind: str
    ordinal: int = 0

    def __post_init__(self) -> None:
        if not (self.file and self.qualified_name):
            raise InvalidInputError("a symbol id needs a file and a qualified name")
        if self.kind not in KINDS:
            raise InvalidInputError(
                f"{self.kind!r} is no kind of symbol; the kinds are {', '.join(sorted(KINDS))}"
            )
        if self.ordinal < 0:
            raise InvalidInputError(f"an ordinal cannot be negative: {self.ordinal}")

    def __str__(self) -> str:
        return format_id(self.file, self.qualified_name, self.kind, self.ordinal)

    @classmethod
    def parse(cls, text: str) -> Self:
        """The inverse of `str`. Raises `InvalidInputError` if `text` is no id."""
        match = _ID.fullmatch(text)
        if not match:
            raise InvalidInputError(
                f"{text!r} is no symbol id: expected file:qualified_name:kind[:ordinal], "
                "with % written as %25 and : as %3A inside a part"
            )
        file, name, kind, ordinal = match.groups()
        return cls(_unescape(file), _unescape(name), kind, int(ordinal or 0))


def format_id(file: str, qualified_name: str, kind: str, ordinal: int = 0) -> str:
    """`str(SymbolId(...))` for parts that are known to be valid."""
    plain = f"{file}:{qualified_name}:{kind}"
    if "%" in plain or plain.count(":") > 2:
        plain = f"{_escape(file)}:{_escape(qualified_name)}:{kind}"
    return f"{plain}:{ordinal}" if ordinal else plain


def module_id(file: str) -> str:
    """The id of the symbol that stands for a whole file."""
    return format_id(file, MODULE_NAME, "module")


def dotted_name(file: str, qualified_name: str) -> str:
    """As people write it: `shop.cart.Cart.fmt` for `<Cart as Display>.fmt` in `shop/cart.rs`."""
    module = re.sub(r"/(?:__init__|index|mod)$", "", file.rpartition(".")[0]).replace("/", ".")
    return f"{module}." + re.sub(r"<(\w+) as .*>", r"\1", qualified_name)


def qualified_name_of(symbol_id: str) -> str:
    """The qualified name in a well-formed id."""
    return _unescape(symbol_id.split(":")[1])


def last_name_of(symbol_id: str) -> str:
    """What follows the last dot of the qualified name in a well-formed id."""
    return qualified_name_of(symbol_id).rpartition(".")[2]


def file_of(symbol_id: str) -> str:
    """The file part of a well-formed id."""
    return _unescape(symbol_id.partition(":")[0])


def kind_of(symbol_id: str) -> str:
    """The kind part of a well-formed id."""
    _file, _name, kind, *_ = symbol_id.split(":")
    return kind


def ordinal_of(symbol_id: str) -> int:
    """The ordinal of a well-formed id."""
    _, _, last = symbol_id.rpartition(":")
    return int(last) if last.isdigit() else 0


_PART = r"((?:[^:%]|%25|%3A)++)"
_ID = re.compile(rf"{_PART}:{_PART}:([a-z]+)(?::(0|[1-9][0-9]{{0,8}}))?")


def _escape(part: str) -> str:
    return part.replace("%", "%25").replace(":", "%3A")


def _unescape(part: str) -> str:
    return part.replace("%3A", ":").replace("%25", "%") if "%" in part else part
