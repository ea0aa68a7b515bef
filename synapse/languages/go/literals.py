"""Go's composite literals. `T{...}` counts as a call of `T`."""

import re

from tree_sitter import Node

from synapse.facts.expressions import Attr, Call, Expr, Of, Special, Step, Tuple, Type
from synapse.languages.go import vocabulary as go
from synapse.languages.go.forms import CompositeLiteral, LiteralKey
from synapse.languages.go.types import named_type, type_name
from synapse.languages.go.values import part_of, passed
from synapse.languages.go.walker import GoWalker

# The inside of a literal that names nothing and nests nothing, as in a generated table.
_PLAIN = re.compile(rb'(?:[\s,:.+\-]++|\d\w*+|"(?:[^"\\\n]++|\\.)*+"|//[^\n]*+)*+')


def on_composite_literal(walker: GoWalker, node: Node) -> Expr:
    declared, *_, body = node.named_children
    if declared.type in ("type_identifier", "qualified_type", "generic_type"):
        made = named_type(walker, declared, referenced=False)
        name = type_name(declared)
        _construct(walker, made, walker.text(name), name.start_byte)
    else:
        made = walker.visit(declared)
    _read_elements(walker, body, made)
    return made


def _construct(walker: GoWalker, made: Expr, name: str, at: int) -> None:
    if type(made) is Step or (type(made) is Of and type(made.type) is not Type):
        call = Call(Special(CompositeLiteral(walker.slot(made), name)))
        walker.call(call, at, walker.slot(call))


def _read_elements(walker: GoWalker, body: Node, made: Expr) -> None:
    if _PLAIN.fullmatch(walker.source, body.start_byte + 1, body.end_byte - 1):
        return
    for element in body.named_children:
        inner = element.named_children
        if element.type == "keyed_element":
            _read_key(walker, inner[0], made)
            inner = inner[-1].named_children
        for value in inner:
            if value.type == "literal_value":
                _read_untyped_literal(walker, value, part_of(walker, made, go.ELEMENT))
            else:
                passed(walker, value)


def _read_key(walker: GoWalker, element: Node, made: Expr) -> None:
    for key in element.named_children:
        kind = key.type
        if kind == "literal_value":
            _read_untyped_literal(walker, key, part_of(walker, made, go.KEY))
        elif kind != "identifier" or type(made) is Tuple:
            walker.visit(key)
        elif (name := walker.text(key)) not in walker.names and _is_first_use(walker, made, name):
            meaning = LiteralKey(walker.slot(made), Attr(walker.own_slot, name))
            walker.reference(Special(meaning), key.start_byte)


def _read_untyped_literal(walker: GoWalker, body: Node, made: Expr) -> None:
    """An inner `{...}`, which takes its type from the literal around it."""
    if _is_first_use(walker, made, ""):
        _construct(walker, made, "", body.start_byte)
    _read_elements(walker, body, made)


def _is_first_use(walker: GoWalker, made: Expr, key: str) -> bool:
    """A table repeats its type and its keys in every row, and one site for each is enough."""
    count = len(walker.literal_uses)
    walker.literal_uses.add((walker.place, made, key))
    return len(walker.literal_uses) > count
