"""Classes, interfaces, object types, aliases and enumerations."""

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    SELF,
    UNKNOWN,
    Alias,
    Attr,
    Expr,
    Of,
    Special,
    Type,
    TypeOf,
    Var,
)
from synapse.facts.file import EdgeKind
from synapse.languages.builder import OpenDefinition
from synapse.languages.nodes import child_of, parts
from synapse.languages.typescript import names as n
from synapse.languages.typescript.annotations import type_arguments, type_name, type_parameters
from synapse.languages.typescript.forms import Augmentation
from synapse.languages.typescript.members import read_members
from synapse.languages.typescript.nodes import first_operand
from synapse.languages.typescript.scopes import Binding, Owner
from synapse.languages.typescript.values import read_callee
from synapse.languages.typescript.walker import ScriptWalker


def read_class(
    walker: ScriptWalker,
    node: Node,
    name: str,
    span: tuple[int, int],
    at: int,
    binding: Binding | None = None,
) -> Expr:
    """Read a class into the `binding` of its type. Without a `name` it is no symbol."""
    decorators = [*walker.decorators, *node.children_by_field_name("decorator")]
    walker.decorators = []
    if not name:
        return _class(walker, node, "", decorators, binding)
    start = max([span[0], *(decorator.end_byte for decorator in decorators)])
    signature = walker.heading(start, node, node.child_by_field_name("body"))
    with walker.define_documented(name, "class", span, at, signature) as definition:
        return _class(walker, node, definition.id, decorators, binding)


def on_class_declaration(walker: ScriptWalker, node: Node) -> None:
    """`class Cart {…}` declares a value and a type."""
    name = node.child_by_field_name("name")
    text = walker.text(name)
    binding, as_type = walker.own(text), walker.own(n.TYPE + text)
    span = walker.take_start(node), node.end_byte
    read_class(walker, node, text, span, (name or node).start_byte, as_type)
    binding.symbol, binding.members = as_type.symbol, as_type.members
    walker.add(binding, as_type.expr)


on_abstract_class_declaration = on_class_declaration


def on_class(walker: ScriptWalker, node: Node) -> Expr:
    """A class in the place of a value."""
    name = node.child_by_field_name("name")
    return read_class(walker, node, walker.text(name), node.byte_range, (name or node).start_byte)


def on_interface_declaration(walker: ScriptWalker, node: Node) -> None:
    """`interface Cart {…}`, which merges with the others of its name."""
    body = node.child_by_field_name("body")
    with _define_type(walker, node, "interface", body) as definition:
        binding = _type_binding(walker, node)
        with walker.scope():
            generics = type_parameters(walker, node)
            clause = child_of(node, "extends_type_clause")
            bases = [_base(walker, EdgeKind.EXTENDS, base) for base in parts(clause)]
            own = _merge(walker, binding, definition.id, bases, generics, is_class=False)
            owner = Owner(Var(SELF, own))
            read_members(walker, body, owner, owner, own if bases else None)
        walker.declare_members(binding.members, owner)
        if walker.augmented:
            target = Of(Attr(walker.augmented, n.TYPE + definition.name))
            for name in owner.members:
                walker.declare(n.AUGMENTED + name, name, Special(Augmentation(target, own)))


def on_type_alias_declaration(walker: ScriptWalker, node: Node) -> None:
    """`type Cart = …`."""
    value = node.child_by_field_name("value")
    is_object = value is not None and value.type == "object_type"
    with _define_type(walker, node, "type", value if is_object else None) as definition:
        binding = _type_binding(walker, node)
        binding.symbol = definition.id
        with walker.scope():
            generics = type_parameters(walker, node)
            walker.add(binding, Alias(walker.visit(value), definition.id, generics))


def on_enum_declaration(walker: ScriptWalker, node: Node) -> None:
    """`enum Size {…}` declares a value and a type. Its members are no symbols."""
    body = node.child_by_field_name("body")
    with _define_type(walker, node, "enum", body) as definition:
        as_type = _type_binding(walker, node)
        for member in parts(body):
            walker.visit(member.child_by_field_name("value"))
    if not as_type.symbol:
        _merge(walker, as_type, definition.id, [OUTSIDE], (), is_class=True)
        binding = walker.own(definition.name)
        binding.symbol = definition.id
        walker.add(binding, as_type.expr)


def on_object_type(walker: ScriptWalker, node: Node) -> Expr:
    """`{ total(): number }`. Its methods are symbols only where an alias names it."""
    owner = Owner(walker.this)
    is_named = walker.outline[walker.place].kind == "type"
    with walker.scope():
        read_members(walker, node, owner, owner, are_symbols=is_named)
    if not owner.members:
        return UNKNOWN
    scope = walker.anonymous_scope()
    walker.declare_members(scope, owner)
    return Of(Type(scope, generics=walker.generics), tuple(map(Var, walker.generics)))


def _class(
    walker: ScriptWalker, node: Node, symbol: str, decorators: list[Node], binding: Binding | None
) -> Expr:
    for decorator in decorators:
        walker.visit(decorator)
    with walker.scope():
        if binding is None:  # only the class itself sees its name
            slot = walker.reserve()
            binding = Binding(slot, slot, visible=True)
            if name := walker.text(node.child_by_field_name("name")):
                walker.frame.names[name] = walker.frame.names[n.TYPE + name] = binding
        generics = type_parameters(walker, node)
        base, bases = _heritage(walker, node, is_symbol=bool(symbol))
        own = _merge(walker, binding, symbol, bases, generics, is_class=True)
        instances = Owner(Var(SELF, own), base=base)
        statics = Owner(TypeOf(own), base=base)
        body = node.child_by_field_name("body")
        read_members(walker, body, instances, statics, own if bases else None)
    walker.declare_members(binding.members, instances)
    walker.declare_members(binding.members, statics, n.STATIC)
    return binding.expr


def _define_type(walker: ScriptWalker, node: Node, kind: str, body: Node | None) -> OpenDefinition:
    name, start = node.child_by_field_name("name"), walker.take_start(node)
    span, at = (start, node.end_byte), (name or node).start_byte
    signature = walker.heading(start, node, body)
    return walker.define_documented(walker.text(name), kind, span, at, signature)


def _type_binding(walker: ScriptWalker, node: Node) -> Binding:
    return walker.own(n.TYPE + walker.text(node.child_by_field_name("name")))


def _merge(
    walker: ScriptWalker,
    binding: Binding,
    symbol: str,
    bases: list[Expr],
    generics: tuple[str, ...],
    is_class: bool,
) -> Expr:
    """Join a declaration to the earlier ones of its name. Gives an instance of the type."""
    held = walker.held(binding)
    if type(held) is Type:
        bases = [*bases, *held.bases] if is_class else [*held.bases, *bases]
    binding.members = binding.members or symbol or walker.anonymous_scope()
    if is_class or not binding.symbol:
        binding.symbol = symbol
    if binding.slot:
        walker.fill(binding.slot, Type(binding.members, binding.symbol, tuple(bases), generics))
    return Of(binding.expr, tuple(walker.lookup(n.TYPE + name) for name in generics))


def _heritage(walker: ScriptWalker, node: Node, is_symbol: bool) -> tuple[Expr, list[Expr]]:
    """The class that is extended, and instances of it and of the interfaces."""
    heritage = child_of(node, "class_heritage")
    base: Expr = UNKNOWN
    bases: list[Expr] = []
    for clause in parts(heritage):
        if clause.type == "implements_clause":
            kind = EdgeKind.IMPLEMENTS if is_symbol else None
            bases += (_base(walker, kind, each) for each in parts(clause))
            continue
        base, at = read_callee(walker, first_operand(clause) if walker.is_typed else clause)
        args = type_arguments(walker, clause)
        bases.append(Of(base, args) if args else Attr(base, "prototype"))
        if is_symbol:
            walker.link(EdgeKind.EXTENDS, bases[-1], at)
    return base, bases


def _base(walker: ScriptWalker, kind: EdgeKind | None, node: Node) -> Expr:
    named = type_name(walker, node)
    if kind is not None:
        walker.link(kind, named, node.start_byte)
    return Of(named, type_arguments(walker, node))
