"""The tags of a doc comment, and the types that they spell, as PHPStan and Psalm read them."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, Expr
from synapse.languages.declarative.walker import QueryWalker

_TAG = re.compile(r"@(?:phpstan-|psalm-)?([\w-]+)[ \t]+([^\n]*)")
_TOKEN = re.compile(r"\$?[\w\\-]+|\[\]|\.\.\.|\S")
_ARRAYS = re.compile(r"(?:non-empty-)?(?:array|list)|iterable")
_SCALARS = re.compile(
    r"[a-z]+-[a-z-]+|\d+|\W|string|int|integer|float|double|bool|boolean|true|false|null|void|"
    r"never|mixed|object|resource|scalar|numeric"
)
_MOST_TOKENS = 80


class Tag(NamedTuple):
    """`@name text`, without the prefix of a tool."""

    name: str
    text: str


def tags_in(comment: str) -> Iterator[Tag]:
    """In their order."""
    return (Tag(name, text.removesuffix("*/").strip()) for name, text in _TAG.findall(comment))


class DocType:
    """The type at the start of a tag's text. `rest` has the tokens after it."""

    def __init__(self, walker: QueryWalker, text: str) -> None:
        self._walker, self.rest = walker, deque(_TOKEN.findall(text)[:_MOST_TOKENS])
        self.value = self._union()

    @property
    def variable(self) -> str:
        """The name of the variable that the type is of, if the tag gives one."""
        named = (token for token in list(self.rest)[:3] if token.startswith("$"))
        return next(named, "")

    def _union(self) -> Expr:
        options = [self._single()]
        while self._takes("|") or self._takes("&"):
            options.append(self._single())
        return x.either(*options)

    def _single(self) -> Expr:
        self._takes("?")
        if self._takes("("):
            found = x.either(*self._list(")"))
        else:
            found = self._named(self.rest.popleft()) if self.rest else UNKNOWN
        while self._takes("[]"):
            found = array_of(self._walker, found)
        return found

    def _named(self, name: str) -> Expr:
        if name.lstrip("\\") in ("callable", "Closure"):
            params = self._list(")") if self._takes("(") else ()
            returns = self._single() if self._takes(":") else UNKNOWN
            return x.Function(params=params, returns=returns) if params else UNKNOWN
        args = self._list(">") if self._takes("<") else ()
        if self._takes("{"):  # the shape of an array, whose keys are not followed
            self._list("}")
        if name in ("self", "static", "$this"):
            return self._walker.own_instance()
        if name == "class-string" and args:
            return x.TypeOf(args[0])
        if _ARRAYS.fullmatch(name):
            return array_of(self._walker, args[-1] if args else UNKNOWN)
        if _SCALARS.fullmatch(name) or name.startswith("$"):
            return UNKNOWN
        return self._walker.instance(name.split("\\"), args)

    def _list(self, closer: str) -> tuple[Expr, ...]:
        items = []
        while self.rest and not self._takes(closer):
            items.append(self._union())
            while self.rest and self.rest[0] != closer and self.rest.popleft() != ",":
                pass  # the name of a parameter, or the type after a key
        return tuple(items)

    def _takes(self, token: str) -> bool:
        if self.rest and self.rest[0] == token:
            self.rest.popleft()
            return True
        return False


def array_of(walker: QueryWalker, element: Expr) -> Expr:
    """An array. One of unknown elements says nothing."""
    array = x.Name(walker.dialect.prelude, "array")
    return UNKNOWN if element is UNKNOWN else x.Of(array, (element,))
