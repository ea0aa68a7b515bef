"""Type syntax. Each handler gives an instance of the type that it reads."""

import re

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Call,
    Either,
    Expr,
    Import,
    Of,
    Step,
    Tuple,
    Var,
    either,
)
from synapse.facts.file import EdgeKind
from synapse.facts.values import MOST_OPTIONS
from synapse.languages.nodes import parts
from synapse.languages.typescript import names as n
from synapse.languages.typescript.nodes import first_operand
from synapse.languages.typescript.scopes import Binding
from synapse.languages.typescript.walker import ScriptWalker

_IMPORTED = re.compile(r"""import\(\s*["']([^"']*)["'][^)]*\)((?:\.[\w$]+)*)""")
_VOID = frozenset({"any", "unknown", "never", "void", "undefined", "null", "object"})


def type_parameters(walker: ScriptWalker, node: Node) -> tuple[str, ...]:
    """Bind the `<T extends Bound>` of a definition in the current frame, which is its own."""
    listed = node.child_by_field_name("type_parameters") if walker.is_typed else None
    if listed is None:
        return ()
    parameters = {walker.text(p.child_by_field_name("name")): p for p in parts(listed)}
    for name in parameters:
        walker.frame.names[n.TYPE + name] = Binding(Var(name))
    for name, parameter in parameters.items():
        if parameter.named_child_count > 1:
            bound = walker.visit(parameter.child_by_field_name("constraint"))
            default = walker.visit(parameter.child_by_field_name("value"))
            bound = default if bound is UNKNOWN else bound
            walker.frame.names[n.TYPE + name] = Binding(Var(name, _shallow(bound)))
    walker.generics = tuple(dict.fromkeys((*walker.generics, *parameters)))
    return tuple(parameters)


def type_arguments(walker: ScriptWalker, node: Node) -> tuple[Expr, ...]:
    """The `<A, B>` of a call, a base or a type."""
    listed = node.child_by_field_name("type_arguments") if walker.is_typed else None
    return tuple(map(walker.visit, parts(listed))) if listed else ()


def type_name(walker: ScriptWalker, node: Node | None) -> Expr:
    """The type itself that a name, or a name with arguments, stands for."""
    if node is not None and node.type == "generic_type":
        node = node.child_by_field_name("name")
    if imported := _IMPORTED.fullmatch(walker.text(node)):
        return _imported(walker, imported, n.TYPE)
    *path, name = "".join(walker.text(node).split()).split(".")
    if not path:
        return walker.lookup(n.TYPE + name)
    return Attr(walker.dotted(path), n.TYPE + name)


def on_type_annotation(walker: ScriptWalker, node: Node) -> Expr:
    """Syntax that only holds a type."""
    return walker.visit(first_operand(node))


on_constraint = on_default_type = on_parenthesized_type = on_type_annotation
on_readonly_type = on_optional_type = on_type_predicate_annotation = on_type_annotation
on_opting_type_annotation = on_omitting_type_annotation = on_type_annotation


def on_type_query(walker: ScriptWalker, node: Node) -> Expr:
    """`typeof value`, and `typeof import("x")["name"]`."""
    value = first_operand(node)
    is_indexed = value is not None and value.type == "subscript_expression"
    imported = _IMPORTED.fullmatch(walker.text(first_operand(value) if is_indexed else value))
    if imported is None:
        return walker.visit(value)
    found = _imported(walker, imported, "")
    index = value.child_by_field_name("index") if value else None
    return Attr(found, walker.key(index)) if index else found


def on_predefined_type(walker: ScriptWalker, node: Node) -> Expr:
    """`string`, `any`, `"literal"`."""
    return UNKNOWN if walker.text(node) in _VOID else OUTSIDE


on_literal_type = on_predefined_type


def on_this_type(walker: ScriptWalker, node: Node) -> Expr:
    """`this`, as a type."""
    return walker.this


def on_type_identifier(walker: ScriptWalker, node: Node) -> Expr:
    """`Cart`."""
    found = walker.use(n.TYPE + walker.text(node), node.start_byte)
    return found if type(found) is Var or found is OUTSIDE else Of(found)


def on_nested_type_identifier(walker: ScriptWalker, node: Node) -> Expr:
    """`shop.Cart`."""
    named = type_name(walker, node)
    walker.reference(named, (node.child_by_field_name("name") or node).start_byte)
    return Of(named)


def on_generic_type(walker: ScriptWalker, node: Node) -> Expr:
    """`Box<Cart>`, and the built-in types that compute one from another."""
    name, args = node.child_by_field_name("name"), type_arguments(walker, node)
    text = walker.text(name)
    if args and text in ("ReturnType", "InstanceType", "Awaited"):
        return Step(args[0], n.AWAIT) if text == "Awaited" else Call(args[0])
    plain = walker.visit(name)
    return Of(plain.type, args) if type(plain) is Of else plain


def on_array_type(walker: ScriptWalker, node: Node) -> Expr:
    """`Cart[]`."""
    return n.library("Array", walker.visit(first_operand(node)))


def on_tuple_type(walker: ScriptWalker, node: Node) -> Expr:
    """`[Cart, count: number]`."""
    items = (item.child_by_field_name("type") or item for item in parts(node))
    return Tuple(tuple(map(walker.visit, items)))


def on_union_type(walker: ScriptWalker, node: Node) -> Expr:
    """`A | B` and `A & B`. Long ones nest to the left, so they are read in a loop."""
    sides: list[Node] = []
    kind, left = node.type, node
    while left.type == kind and (pieces := parts(left)):
        left = pieces[0]
        sides += pieces[1:]
    if left.type != kind:
        sides.append(left)
    known = dict.fromkeys(
        side for side in map(walker.visit, reversed(sides)) if side is not UNKNOWN
    )
    # `either` keeps fewer sides than a discriminant may have to choose from.
    return Either(tuple(known)[:MOST_OPTIONS]) if len(known) > 1 else either(*known)


on_intersection_type = on_union_type


def on_conditional_type(walker: ScriptWalker, node: Node) -> Expr:
    """`A extends B ? C : D` may be `C` or `D`."""
    with walker.scope():
        pieces = [walker.visit(part) for part in parts(node)]
    return either(*pieces[2:])


def on_infer_type(walker: ScriptWalker, node: Node) -> None:
    """`infer T` declares a type parameter."""
    name = walker.text(first_operand(node))
    walker.frame.names[n.TYPE + name] = Binding(Var(name))


def on_mapped_type_clause(walker: ScriptWalker, node: Node) -> None:
    """`K in Keys` declares a type parameter."""
    on_infer_type(walker, node)
    walker.visit(node.child_by_field_name("type"))


def on_lookup_type(walker: ScriptWalker, node: Node) -> Expr:
    """`Cart["total"]` and `Carts[number]`."""
    pieces = parts(node)
    if len(pieces) != 2:
        return UNKNOWN
    holder, index = pieces
    base, text = walker.visit(holder), walker.text(index)
    walker.visit(index)
    return Attr(base, text[1:-1]) if text.startswith(("'", '"')) else Step(base, n.INDEX)


def on_type_predicate(walker: ScriptWalker, node: Node) -> Expr:
    """`value is Cart`."""
    return n.library("$Guard", walker.visit(node.child_by_field_name("type")))


def _imported(walker: ScriptWalker, written: re.Match[str], prefix: str) -> Expr:
    """`import("x").a.B` by its text, since a repair may have hidden it from the grammar."""
    specifier, names = written[1], written[2].split(".")[1:]
    found: Expr = Import(walker.path, specifier)
    walker.link(EdgeKind.IMPORTS, found)
    for name in names[:-1]:
        found = Attr(found, name)
    return Attr(found, prefix + names[-1]) if names else found


def _shallow(bound: Expr) -> Expr:
    """A bound is copied into each use of its parameter, so it keeps only bare type parameters."""
    if type(bound) is not Of:
        return bound
    parameters = tuple(Var(arg.name) for arg in bound.args if type(arg) is Var)
    return Of(bound.type, parameters if len(parameters) == len(bound.args) else ())
