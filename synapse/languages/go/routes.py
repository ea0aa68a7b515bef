"""Gin's routes, as far as one file shows what is an engine or a group."""

import re
from collections.abc import Sequence
from typing import Final

from tree_sitter import Node

from synapse.facts.expressions import Attr, Call, Cast, Expr, Import, Local, Of, form_of
from synapse.languages.go.forms import MemberInBuilds
from synapse.languages.go.vocabulary import OWN

GIN: Final = "github.com/gin-gonic/gin"

_TYPES = "Engine", "RouterGroup", "IRouter", "IRoutes"
_MAKERS = "New", "Default"
_VERBS = frozenset({"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "Any"})
_CHAINED = _VERBS | {"Group", "Use", "With", "Handle"}
_METHOD = re.compile(r'"([A-Z]+)"|\w+\.Method([A-Z][a-z]+)')
_LONGEST_CHAIN = 200


class Routers:
    """`qualifier` is the file's name for Gin, or `OWN` after a dot import."""

    def __init__(self, qualifier: str, source: bytes, slots: Sequence[Expr]) -> None:
        self._qualifier, self._source, self._slots = qualifier, source, slots
        gin = re.escape(qualifier + ".") if qualifier else ""
        router = rf"\*?{gin}(?:{'|'.join(_TYPES)})"
        made = rf"=[ \t]*{gin}(?:{'|'.join(_MAKERS)})\(.*"
        holders = re.findall(
            rf"(?:^[ \t]*(?:var )?|struct ?\{{ ?)(\w+)[ \t]+(?:{router}[ \t]*(?:$|[`/=}}])|{made})"
            rf"|^func (?:\([^()\n]*\) )?(\w+)\(.*\) {router} \{{",
            source.decode("utf-8", "replace"),
            re.MULTILINE,
        )
        # The fields, variables and functions of this file that give a router.
        self._holders = {variable or function for variable, function in holders}

    def route(self, callee: Expr, arguments: list[Node]) -> str:
        """The name of the route that a call registers, or "" for any other call."""
        owner, verb = self._selection(callee)
        if owner is None or not (verb in _VERBS or verb == "Handle") or not self._is_router(owner):
            return ""
        given = [argument for argument in arguments if not argument.is_extra]
        if verb == "Handle":
            method = _METHOD.fullmatch(self._text(given.pop(0))) if given else None
            verb = method[1] or method[2] if method else ""
        if not verb or len(given) < 2 or not given[0].type.endswith("string_literal"):
            return ""
        return f"{verb.upper()} {self._text(given[0])[1:-1] or '/'}"

    def _is_router(self, expr: Expr) -> bool:
        for _ in range(_LONGEST_CHAIN):
            expr = self._held(expr)
            if type(expr) is Cast:
                expr = expr.type
                continue
            inner = expr.callee if type(expr) is Call else expr.type if type(expr) is Of else expr
            owner, name = self._selection(inner)
            if owner is None:
                return False
            package = owner.spec if type(owner) is Import else None
            if package == self._qualifier and name in (_TYPES if type(expr) is Of else _MAKERS):
                return True
            if name in self._holders and type(expr) is not Of and package in (None, OWN):
                return True
            if name not in _CHAINED and name != "RouterGroup":
                return False
            expr = owner
        return False

    def _selection(self, expr: Expr) -> tuple[Expr | None, str]:
        expr = self._held(expr)
        if member := form_of(expr, MemberInBuilds):
            return self._held(member.subject), member.name
        return (self._held(expr.base), expr.name) if type(expr) is Attr else (None, "")

    def _held(self, expr: Expr) -> Expr:
        return self._slots[expr.index] if type(expr) is Local else expr

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode("utf-8", "replace")
