"""The types that JSDoc comments give to plain JavaScript."""

import re

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Attr, Expr, Import, Of, Special, either
from synapse.languages.typescript import names as n
from synapse.languages.typescript.forms import Required
from synapse.languages.typescript.scopes import Binding
from synapse.languages.typescript.walker import ScriptWalker

_TAG = re.compile(r"@(param|returns?|type)\s*\{([^{}\n]{1,200})\}[ \t]*\[?([\w$.]*)")
_TYPEDEF = re.compile(r"@typedef\s*\{\s*(import\([^{}\n<]*?)\s*\}\s*([\w$]+)")
_IMPORTED = re.compile(r"import\([\"']([^\"']*)[\"']\)(?:\.([\w$]+))?")
_GENERIC = re.compile(r"([\w$]+)\.?<(.*)>")
_NAME = re.compile(r"[\w$]+(?:\.[\w$]+)*")
_PRIMITIVES = frozenset({"string", "number", "boolean", "bigint", "symbol"})
_VAGUE = frozenset({"any", "unknown", "void", "null", "undefined", "object", "Object", "Function"})
_LIBRARY = frozenset({"Array", "Map", "Set", "Promise", "Iterable", "Record", "WeakMap"})


def documented(walker: ScriptWalker, start: int) -> dict[str, Expr]:
    """The types in the comment above an offset: by parameter, `@return` and `@type`."""
    if walker.is_typed or b"*/" not in walker.source[max(0, start - 80) : start]:
        return {}
    if walker.source.endswith(b"*/\n\n", 0, start):
        start -= 1
    return {
        name if tag == "param" else "@" + tag.removesuffix("s"): _type(walker, text)
        for tag, text, name in _TAG.findall(walker.comment_above(start))
    }


def bind_typedefs(walker: ScriptWalker) -> None:
    """`@typedef {import("./cart")} Cart` is how JavaScript imports a type."""
    if not walker.is_typed and b"@typedef" in walker.source:
        for text, name in _TYPEDEF.findall(walker.between(0, len(walker.source))):
            walker.top.names.setdefault(f"@{name}", Binding(_type(walker, text)))


def _type(walker: ScriptWalker, text: str) -> Expr:
    text = text.strip(" ?!=")
    if len(sides := _split(text, "|")) > 1:
        return either(*(_type(walker, side) for side in sides))
    if text.endswith("[]"):
        return n.library("Array", _type(walker, text[:-2]))
    if text.startswith("(") and text.endswith(")"):
        return _type(walker, text[1:-1])
    if generic := _GENERIC.fullmatch(text):
        name, args = generic.groups()
        if name not in _LIBRARY:
            return _type(walker, name)
        return n.library(name, *(_type(walker, arg) for arg in _split(args, ",")))
    if imported := _IMPORTED.fullmatch(text):
        return _imported_type(walker, *imported.groups())
    if text in _VAGUE or not _NAME.fullmatch(text):
        return UNKNOWN
    if typedef := walker.find(f"@{text}"):
        return typedef.expr
    return OUTSIDE if text in _PRIMITIVES else Attr(walker.dotted(text.split(".")), "prototype")


def _imported_type(walker: ScriptWalker, spec: str, name: str | None) -> Expr:
    module = Special(Required(Import(walker.path, spec)))
    if not name:
        return Attr(module, "prototype")
    as_class = Attr(Attr(module, name), "prototype")
    return either(as_class, Of(Attr(module, n.TYPE + name)))


def _split(text: str, separator: str) -> list[str]:
    """`text` cut at the separators that are outside all brackets."""
    parts, depth = [""], 0
    for character in text:
        if character in "<([":
            depth += 1
        elif character in ">)]":
            depth -= 1
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts
