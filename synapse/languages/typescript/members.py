"""The bodies of classes, interfaces and object types."""

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import CALL, UNKNOWN, Attr, Expr, Function, Scope, Special, TypeOf
from synapse.facts.file import EdgeKind
from synapse.languages.nodes import has_token, parts
from synapse.languages.typescript import jsdoc
from synapse.languages.typescript import names as n
from synapse.languages.typescript.forms import Literals
from synapse.languages.typescript.functions import define_function, read_function
from synapse.languages.typescript.literals import spellings
from synapse.languages.typescript.nodes import FUNCTIONS
from synapse.languages.typescript.providers import read_decorator
from synapse.languages.typescript.scopes import Owner
from synapse.languages.typescript.walker import ScriptWalker

_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS = frozenset({"public_field_definition", "field_definition", "property_signature"})


def read_members(
    walker: ScriptWalker,
    body: Node | None,
    instances: Owner,
    statics: Owner,
    heir: Expr | None = None,
    are_symbols: bool = True,
) -> None:
    """Collect the members of a type, inside the scope that was entered for it.

    `heir` is an instance of the type, if that has bases whose methods it may override.
    """
    decorators: list[Node] = []
    for node in parts(body):
        kind = node.type
        if kind == "decorator":
            decorators.append(node)
            continue
        key = node.child_by_field_name("property" if kind == "field_definition" else "name")
        has_modifier = key is not None and key.start_byte > node.start_byte
        is_static = kind == "class_static_block" or (has_modifier and has_token(node, "static"))
        owner = walker.owner = statics if is_static else instances
        walker.this = owner.this
        if key is not None and (kind in _METHODS or kind in _FIELDS):
            if has_modifier:
                decorators += node.children_by_field_name("decorator")
            symbol = _member(walker, node, key, tuple(decorators), owner, are_symbols)
            if symbol and heir and not is_static and walker.key(key) != "constructor":
                overridden = Attr(heir, walker.key(key))
                walker.link(EdgeKind.OVERRIDES, overridden, source=Scope("", symbol))
        elif kind == "call_signature" or kind == "construct_signature":
            owner.add(CALL, read_function(walker, node))
        elif kind == "index_signature":
            types = [walker.visit(part) for part in parts(node) if part != key]
            owner.add(n.INDEX, types[-1] if types else UNKNOWN)
        else:
            walker.visit(node)
        decorators = []


def _member(
    walker: ScriptWalker,
    node: Node,
    key: Node,
    decorators: tuple[Node, ...],
    owner: Owner,
    is_symbol: bool,
) -> str:
    """A method or a field. Gives the symbol of a method."""
    name, is_method = walker.key(key), node.type in _METHODS
    start = min(node.start_byte, decorators[0].start_byte) if decorators else node.start_byte
    if key.type == "computed_property_name":
        walker.children(key)
    value = node if is_method else node.child_by_field_name("value")
    declared = UNKNOWN if is_method else walker.visit(node.child_by_field_name("type"))
    if value is None or not (is_method or value.type in FUNCTIONS):
        for decorator in decorators:
            injected = read_decorator(walker, decorator, declared)
            declared = declared if value else injected
        _field(walker, node, name, start, declared, owner)
        return ""
    accessor = ""
    if is_method and key.start_byte > node.start_byte:
        accessor = next((c.type for c in node.children if c.type in ("get", "set")), "")
    function: Function | None
    if is_symbol:
        side = "static" if type(owner.this) is TypeOf else "instance"
        function = define_function(
            walker,
            value,
            name,
            "method",
            (start, node.end_byte),
            key.start_byte,
            owner=owner,
            context=declared,
            decorators=decorators,
            group=f"{side} {accessor}" if is_method else "",
        )
    else:
        function = read_function(walker, value)
    if function and accessor != "set":
        owner.add(name, replace(function, getter=True) if accessor else function)
    return function.symbol if function else ""


def _field(
    walker: ScriptWalker, node: Node, name: str, start: int, declared: Expr, owner: Owner
) -> None:
    """A field's declared type is final; its first value is one assignment among others."""
    held = walker.value(node.child_by_field_name("value"), declared)
    is_annotated = node.child_by_field_name("type") is not None
    if literals := spellings(walker, _fixed_value(node)):
        owner.add(n.TAG + name, Special(Literals(literals)))
    if not is_annotated and declared is UNKNOWN:
        declared = jsdoc.documented(walker, start).get("@type", UNKNOWN)
    if is_annotated or declared is not UNKNOWN:
        owner.add(name, declared)
    elif held is not UNKNOWN:
        owner.assigned.setdefault(name, []).append(held)


def _fixed_value(field: Node) -> Node | None:
    """A field's type, or a first value that it cannot leave."""
    value = field.child_by_field_name("value")
    is_fixed = value is not None and (value.type == "as_expression" or has_token(field, "readonly"))
    return field.child_by_field_name("type") or (value if is_fixed else None)
