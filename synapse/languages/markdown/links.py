"""What a link, or a name in backticks, leads to."""

import posixpath
from typing import Final
from urllib.parse import unquote

from synapse.facts.expressions import Positional, Scope
from synapse.facts.language import Rules, World
from synapse.facts.values import Env, Value
from synapse.languages import ENTRIES, is_configuration
from synapse.model.ids import SymbolId, dotted_name, module_id

LINK: Final = "link"  # the words are the linking file and the destination
NAME: Final = "name"  # the linking file and the text in backticks
ANCHORS: Final = "markdown:anchors:"

_NOT_CODE = frozenset({"section", "key", "route", "module"})


class MarkdownRules(Rules):
    def positional(self, world: World, expr: Positional, env: Env | None) -> Value:
        origin, text = expr.words
        if expr.op == LINK:
            path, _, anchor = map(unquote, text.partition("#"))
            return _file(world, origin, path.partition("?")[0], anchor)
        in_a_file = _file(world, origin, text) or _file(world, origin, f"/{text}")
        return in_a_file or _symbol(world, text)


def _file(world: World, origin: str, path: str, anchor: str = "") -> Value:
    whole = posixpath.normpath(posixpath.join("/", posixpath.dirname(origin), path)).lstrip("/")
    for file in (whole, posixpath.join(whole, "README.md")) if path else (origin,):
        if world.has_file(file) and not any(is_configuration(name, file) for name in ENTRIES):
            section = world.value_of(world.declared(ANCHORS + file, anchor.lower()))
            return section or (Scope("", module_id(file)) if path else None)
    return None


def _symbol(world: World, text: str) -> Value:
    """The one definition that a dotted name can mean. Twins in a file count as their first."""
    dotted = text.replace("::", ".").replace("#", ".")
    found = [
        symbol_id
        for symbol_id in map(SymbolId.parse, world.symbols_named(dotted.rpartition(".")[2]))
        if symbol_id.kind not in _NOT_CODE
        and not symbol_id.ordinal
        and f".{dotted_name(symbol_id.file, symbol_id.qualified_name)}".endswith(f".{dotted}")
        and not _is_constructor(symbol_id, dotted)
    ]
    return Scope("", str(found[0])) if len(found) == 1 else None


def _is_constructor(symbol_id: SymbolId, dotted: str) -> bool:
    """`Cart` means the class, though its constructor bears the name too."""
    return "." not in dotted and f".{symbol_id.qualified_name}".endswith(f".{dotted}.{dotted}")
