"""Paths, types and type parameters."""

from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    SELF,
    UNKNOWN,
    Attr,
    Expr,
    Function,
    Of,
    Special,
    Tuple,
    TypeOf,
    Var,
    either,
)
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.foreign import names_type
from synapse.languages.rust.forms import Associated, Bound, Qualified, Site
from synapse.languages.rust.vocabulary import standard
from synapse.languages.rust.walker import RustWalker, parts

_SCOPED = frozenset({"scoped_identifier", "scoped_type_identifier"})
_SEGMENTS = frozenset(
    {"identifier", "type_identifier", "primitive_type", "self", "super", "crate", "metavariable"}
)


class Mention(NamedTuple):
    """What a path names, and the offset of its last segment."""

    value: Expr
    at: int


def segments_of(walker: RustWalker, node: Node | None) -> list[str] | None:
    """A path, if it is made of names alone. A leading `::` is an empty segment."""
    names = []
    while node is not None and node.type in _SCOPED:
        names.append(walker.name_of(node))
        node = node.child_by_field_name("path")
    first = walker.name(node)
    if first == "$crate":
        first = "crate"
    if node is not None and (node.type not in _SEGMENTS or first.startswith("$")):
        return None
    return [first, *reversed(names)]


def mention(walker: RustWalker, node: Node, space: str, first_argument: Expr = UNKNOWN) -> Mention:
    """Read a path. The types on it become sites; what to make of its end is up to the caller."""
    if node.type not in _SCOPED:
        name = walker.name(node)
        if name == SELF:
            return Mention(TypeOf(walker.generics.get(SELF, UNKNOWN)), node.start_byte)
        return Mention(walker.named(space, name), node.start_byte)
    last, prefix = node.child_by_field_name("name"), node.child_by_field_name("path")
    name, at = walker.name(last), (last or node).start_byte
    segments = segments_of(walker, prefix)
    if segments is not None and not names_type(segments[-1]):
        return Mention(walker.named(space, *segments, name), at)
    if qualified := _qualified(walker, prefix, name):
        return Mention(qualified, at)
    site = Site(walker.scope, walker.trait)
    return Mention(Special(Associated(_owner(walker, prefix), name, first_argument, site)), at)


def constructor(walker: RustWalker, node: Node, space: str) -> Mention:
    """The struct or variant that a literal or a pattern names."""
    if node.type.startswith("generic_type"):
        type_arguments(walker, node)
        node = node.child_by_field_name("type") or node
    return mention(walker, node, space)


def type_parameters(walker: RustWalker, node: Node) -> tuple[str, ...]:
    """Add the type parameters of an item to a copy of `walker.generics`, and give their names."""
    names, unread = [], walker.unread_bounds
    parameters = node.child_by_field_name("type_parameters")
    walker.generics = dict(walker.generics)
    for parameter in parameters.named_children if parameters else ():
        if parameter.type in ("type_parameter", "const_parameter"):
            names.append(name := walker.text(parameter.child_by_field_name("name")))
            walker.generics[name] = Var(name)
            bounds = parameter.child_by_field_name("bounds")
            if bounds := bounds or parameter.child_by_field_name("default_type"):
                unread[name] = [bounds]
    for predicate in _where_predicates(walker, node):
        if bounds := predicate.child_by_field_name("bounds"):
            unread.setdefault(walker.text(predicate.child_by_field_name("left")), []).append(bounds)
    has_bounds = bool(unread)
    while unread:
        _generic(walker, next(iter(unread)))
    if has_bounds and type(own := walker.generics.get(SELF)) is Of:
        args = (walker.generics.get(a.name, a) if type(a) is Var else a for a in own.args)
        walker.generics[SELF] = Of(own.type, tuple(args))
    return tuple(names)


def type_arguments(walker: RustWalker, node: Node) -> tuple[Expr, ...]:
    """The types between the angle brackets of a generic type or function."""
    written = parts(node.child_by_field_name("type_arguments"))
    return tuple(walker.visit(child) for child in written if child.type != "type_binding")


def return_type(walker: RustWalker, node: Node) -> Expr:
    """What a function or a closure says that it returns."""
    return walker.visit(node.child_by_field_name("return_type"))


def on_type_identifier(walker: RustWalker, node: Node) -> Expr:
    name = walker.name(node)
    if name in walker.generics:
        return _generic(walker, name)
    if name == "_":
        return UNKNOWN
    path = walker.named(v.TYPES, name)
    walker.reference(path, node.start_byte)
    return Of(path)


def on_scoped_type_identifier(walker: RustWalker, node: Node) -> Expr:
    last, prefix = node.child_by_field_name("name"), node.child_by_field_name("path")
    name, segments = walker.name(last), segments_of(walker, prefix)
    if segments is not None and not segments[-1][:1].isupper():
        path = walker.named(v.TYPES, *segments, name)
        walker.reference(path, (last or node).start_byte)
        return Of(path)
    spelling = walker.text(node)
    if spelling in walker.generics or spelling in walker.unread_bounds:
        return _generic(walker, spelling)
    associated = v.TYPES + name
    return _qualified(walker, prefix, associated) or Attr(_owner(walker, prefix), associated)


def on_generic_type(walker: RustWalker, node: Node) -> Expr:
    base = _owner(walker, node.child_by_field_name("type"))
    args = type_arguments(walker, node)
    if type(base) is not Of:
        return base
    written = parts(node.child_by_field_name("type_arguments"))
    bindings = [child for child in written if child.type == "type_binding"]
    if not bindings:
        return Of(base.type, args)
    names = tuple(v.TYPES + walker.text(b.child_by_field_name("name")) for b in bindings)
    values = tuple(walker.visit(binding.child_by_field_name("type")) for binding in bindings)
    return Special(Bound(Of(base.type, args), names, values))


on_generic_type_with_turbofish = on_generic_type


def on_primitive_type(walker: RustWalker, node: Node) -> Expr:
    return standard(walker.text(node))


def on_reference_type(walker: RustWalker, node: Node) -> Expr:
    return walker.visit(node.child_by_field_name("type"))


on_pointer_type = on_higher_ranked_trait_bound = on_reference_type


def on_dynamic_type(walker: RustWalker, node: Node) -> Expr:
    return walker.visit(node.child_by_field_name("trait"))


on_abstract_type = on_dynamic_type


def on_trait_bounds(walker: RustWalker, node: Node) -> Expr:
    return either(*map(walker.visit, parts(node)))


on_bounded_type = on_bracketed_type = on_trait_bounds


def on_array_type(walker: RustWalker, node: Node) -> Expr:
    length = node.child_by_field_name("length")
    walker.visit(length)
    element = walker.visit(node.child_by_field_name("element"))
    return standard("Array" if length else "Slice", element)


def on_tuple_type(walker: RustWalker, node: Node) -> Expr:
    items = tuple(map(walker.visit, parts(node)))
    is_parenthesized = len(items) == 1 and node.child_count == 3  # no comma
    return items[0] if is_parenthesized else Tuple(items)


def on_function_type(walker: RustWalker, node: Node) -> Expr:
    params = (
        p.child_by_field_name("type") if p.type == "parameter" else p
        for p in parts(node.child_by_field_name("parameters"))
    )
    return Function("", tuple(map(walker.visit, params)), return_type(walker, node))


def on_unit_type(walker: RustWalker, node: Node) -> Expr:
    return OUTSIDE


def on_lifetime(walker: RustWalker, node: Node) -> None:
    """The names inside are not the project's, so the children are left unvisited."""


on_label = on_removed_trait_bound = on_line_comment = on_block_comment = on_lifetime
on_attribute_item = on_inner_attribute_item = on_token_tree = on_use_bounds = on_lifetime


def _owner(walker: RustWalker, node: Node | None) -> Expr:
    """A type on a path, where the grammar cannot tell it from a value."""
    if node is not None and node.type == "identifier":
        return on_type_identifier(walker, node)
    if node is not None and node.type == "scoped_identifier":
        return on_scoped_type_identifier(walker, node)
    return walker.visit(node)


def _generic(walker: RustWalker, name: str) -> Expr:
    """A type parameter. Bounds are read when first needed, since one may mention a later one."""
    generics = walker.generics
    if nodes := walker.unread_bounds.pop(name, None):
        base, _, associated = name.rpartition("::")
        if base and name not in generics:
            owner = _generic(walker, base) if base in generics else UNKNOWN
            generics[name] = Attr(owner, v.TYPES + associated)
        bounds = [walker.visit(node) for node in nodes]
        known = generics.get(name, UNKNOWN)
        if type(known) is Var:
            generics[name] = Var(known.name, either(known.bound, *bounds))
        elif base:
            generics[name] = either(known, *bounds)
    return generics.get(name, UNKNOWN)


def _qualified(walker: RustWalker, prefix: Node | None, name: str) -> Expr | None:
    """`prefix::name`, if the prefix is `<Owner as Trait>`."""
    inner = parts(prefix) if prefix is not None and prefix.type == "bracketed_type" else []
    if not inner or inner[0].type != "qualified_type":
        return None
    owner = walker.visit(inner[0].child_by_field_name("type"))
    trait = walker.visit(inner[0].child_by_field_name("alias"))
    return Special(Qualified(owner, trait, name))


def _where_predicates(walker: RustWalker, node: Node) -> list[Node]:
    body = node.child_by_field_name("body")
    end = body.start_byte if body and body.end_byte == node.end_byte else node.end_byte
    if walker.source.find(b"where", node.start_byte, end) < 0:
        return []
    return [p for c in node.named_children if c.type == "where_clause" for p in parts(c)]
