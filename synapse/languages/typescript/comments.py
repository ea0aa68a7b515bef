"""The types that JSDoc comments give to plain JavaScript."""

import re

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Attr, Expr, Import, Of, Positional, either
from synapse.languages.typescript import names as n
from synapse.languages.typescript.annotations import Annotations
from synapse.languages.typescript.scopes import Binding

_TAG = re.compile(r"@(param|returns?|type)\s*\{([^{}\n]{1,200})\}[ \t]*\[?([\w$.]*)")
_TYPEDEF = re.compile(r"@typedef\s*\{\s*(import\([^{}\n<]*?)\s*\}\s*([\w$]+)")
_IMPORTED = re.compile(r"import\([\"']([^\"']*)[\"']\)(?:\.([\w$]+))?")
_GENERIC = re.compile(r"([\w$]+)\.?<(.*)>")
_NAME = re.compile(r"[\w$]+(?:\.[\w$]+)*")
_PRIMITIVES = frozenset({"string", "number", "boolean", "bigint", "symbol"})
_VAGUE = frozenset({"any", "unknown", "void", "null", "undefined", "object", "Object", "Function"})
_LIBRARY = frozenset({"Array", "Map", "Set", "Promise", "Iterable", "Record", "WeakMap"})


class Comments(Annotations):
    def documented(self, start: int) -> dict[str, Expr]:
        """The types in the comment above an offset: by parameter, `@return` and `@type`."""
        if self.is_typed or b"*/" not in self.source[max(0, start - 80) : start]:
            return {}
        if self.source.endswith(b"*/\n\n", 0, start):
            start -= 1
        return {
            name if tag == "param" else "@" + tag.removesuffix("s"): self._type(text)
            for tag, text, name in _TAG.findall(self.comment_above(start))
        }

    def bind_typedefs(self) -> None:
        """`@typedef {import("./cart")} Cart` is how JavaScript imports a type."""
        if not self.is_typed and b"@typedef" in self.source:
            for text, name in _TYPEDEF.findall(self.between(0, len(self.source))):
                self.top.names.setdefault(f"@{name}", Binding(self._type(text)))

    def _type(self, text: str) -> Expr:
        text = text.strip(" ?!=")
        if len(sides := _split(text, "|")) > 1:
            return either(*map(self._type, sides))
        if text.endswith("[]"):
            return n.library("Array", self._type(text[:-2]))
        if text.startswith("(") and text.endswith(")"):
            return self._type(text[1:-1])
        if generic := _GENERIC.fullmatch(text):
            if generic[1] not in _LIBRARY:
                return self._type(generic[1])
            return n.library(generic[1], *map(self._type, _split(generic[2], ",")))
        if imported := _IMPORTED.fullmatch(text):
            module = Positional(n.REQUIRE, operands=(Import(self.path, imported[1]),))
            if not imported[2]:
                return Attr(module, "prototype")
            as_class = Attr(Attr(module, imported[2]), "prototype")
            return either(as_class, Of(Attr(module, n.TYPE + imported[2])))
        if text in _VAGUE or not _NAME.fullmatch(text):
            return UNKNOWN
        if typedef := self.find(f"@{text}"):
            return typedef.expr
        return OUTSIDE if text in _PRIMITIVES else Attr(self.dotted(text.split(".")), "prototype")


def _split(text: str, separator: str) -> list[str]:
    """`text` cut at the separators that are outside all brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<([") - (character in ">)]")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts
