"""Rust's functions, types, traits, `impl` blocks and constants."""

import re
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    SELF,
    UNKNOWN,
    Alias,
    Either,
    Expr,
    Function,
    Of,
    Special,
    Type,
    Var,
)
from synapse.facts.file import PRELUDE, Definition, EdgeKind
from synapse.languages.builder import OpenDefinition
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.forms import ImplBlock, Qualified, Takes
from synapse.languages.rust.items import define_item
from synapse.languages.rust.patterns import bind, note_borrow, reference_kind
from synapse.languages.rust.types import return_type, type_parameters
from synapse.languages.rust.vocabulary import standard
from synapse.languages.rust.walker import Holder, RustWalker, parts

_TEST = re.compile(r"(?:\w+::)*(?:test|rstest|test_case|bench|quickcheck|\w+_test)\s*(?:\(|$)")
_ATTRIBUTE_PATH = re.compile(r"[\w:]*")
_LIFETIME = re.compile(r"for\s*<[^>]*>|'\w+\s*[,+]?\s*|/\*.*?\*/|//.*")
_LEADING_SEGMENTS = re.compile(r"(?:\w+\s*)?::\s*|r#")
_INNERMOST_ARGUMENTS = re.compile(r"(?<=\w)\s*<(?:->|[^<>])*>")
_DERIVES_CLONE = re.compile(r"\bderive\s*\(.*\bClone\b", re.DOTALL)
_SAME_TYPE = Function(returns=Var(SELF), explicit_receiver=True)
_MODULES = frozenset({"module", "namespace"})


class _Parameters(NamedTuple):
    types: tuple[Expr, ...]  # without the receiver
    has_receiver: bool


def on_function_item(walker: RustWalker, node: Node) -> None:
    if walker.holder:
        _method(walker, node, walker.holder)
    else:
        _free_function(walker, node)


on_function_signature_item = on_function_item


def on_struct_item(walker: RustWalker, node: Node) -> None:
    body = node.child_by_field_name("body")
    with walker.item(), define_item(walker, node, "struct") as definition:
        own = _declare_type(walker, node, definition)
        fields = _fields(walker, body, own, "")
        if body is None:
            walker.provide(node, definition.name, Of(own), own.symbol)
        elif body.type == "ordered_field_declaration_list":
            walker.provide(node, definition.name, own)
            walker.declare(own.scope, v.CONSTRUCTOR, Function("", fields))


on_union_item = on_struct_item


def on_enum_item(walker: RustWalker, node: Node) -> None:
    with walker.item(), define_item(walker, node, "enum") as definition:
        own = _declare_type(walker, node, definition)
        made = Of(own, tuple(map(Var, own.generics)))
        for variant in parts(node.child_by_field_name("body")):
            name, body = walker.name_of(variant), variant.child_by_field_name("body")
            fields = _fields(walker, body, own, name + ".")
            value = Function("", fields, made, own.generics) if body else made
            walker.declare(own.scope, name, value)
            walker.visit(variant.child_by_field_name("value"))


def on_trait_item(walker: RustWalker, node: Node) -> None:
    with walker.item(), define_item(walker, node, "trait") as definition:
        walker.generics = {SELF: Var(SELF)}
        generics = type_parameters(walker, node)
        bases = _supertraits(walker, node)
        for base in bases:
            walker.link(EdgeKind.EXTENDS, base)
        own = Type(_type_scope(walker, definition), definition.id, bases, generics)
        walker.provide(node, v.TYPES + definition.name, own)
        args = tuple(walker.generics[name] for name in generics)
        walker.generics[SELF] = Var(SELF, Of(own, args))
        walker.holder, walker.trait = Holder(own.scope, generics, declared=own), definition.name
        walker.visit(node.child_by_field_name("body"))


def on_impl_item(walker: RustWalker, node: Node) -> None:
    subject, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
    with walker.item():
        walker.generics = {}
        generics = type_parameters(walker, node)
        own = walker.visit(subject)
        if type(own) is Either:  # `dyn Shape + Send`
            own = own.options[0]
        walker.generics[SELF] = own
        implemented = walker.visit(trait)
        walker.trait = v.head(implemented)
        qualifier = _qualifier(walker, subject, trait)
        if walker.is_stub:  # whose blocks are sought nowhere else
            scope = v.type_scope(walker.path, v.head(own))
        else:
            scope = walker.inner_scope(f"impl {qualifier}")
        reference = reference_kind(walker, subject)
        is_negative = trait is not None and walker.source[trait.start_byte - 1] == ord("!")
        if not is_negative:
            block = ImplBlock(scope, reference, generics, own, implemented)
            index = v.BLANKETS + walker.trait if type(own) is Var else v.IMPLS + v.head(own)
            walker.declare(index, v.ENTRY, Special(block))
            if trait is not None and type(own) is Of:
                walker.link(EdgeKind.IMPLEMENTS, implemented, trait.start_byte, source=own)
        walker.holder = Holder(scope, generics, qualifier, implemented, reference)
        walker.visit(node.child_by_field_name("body"))


def on_type_item(walker: RustWalker, node: Node) -> None:
    holder = walker.holder
    if holder:
        opened = _define_member(walker, node, "type", holder)
    else:
        opened = define_item(walker, node, "type")
    with walker.item(), opened as definition:
        generics = type_parameters(walker, node)
        value = walker.visit(node.child_by_field_name("type") or node.child_by_field_name("bounds"))
    if holder:
        walker.declare(holder.scope, v.TYPES + definition.name, value)
        if holder.qualifier:
            walker.generics[f"{SELF}::{definition.name}"] = value
        return
    walker.provide(node, v.TYPES + definition.name, Alias(value, definition.id, generics))
    if v.head(value) not in ("", definition.name):
        walker.declare(v.SYNONYMS + v.head(value), definition.name, UNKNOWN)


on_associated_type = on_type_item


def on_const_item(walker: RustWalker, node: Node) -> None:
    name = walker.name_of(node)
    if holder := walker.holder:
        walker.declare(holder.scope, name, _constant(walker, node))
    elif name == "_" or walker.outline[walker.place].kind not in _MODULES:
        walker.provide(node, name, _constant(walker, node))
    else:
        kind = "constant" if node.type == "const_item" else "variable"
        with define_item(walker, node, kind) as definition:
            value = _constant(walker, node)
        walker.provide(node, name, value, definition.id)


on_static_item = on_const_item


def _free_function(walker: RustWalker, node: Node) -> None:
    marks = walker.marks()
    is_command = any(_is_tauri_command(walker, mark) for mark in marks)
    tags = []
    if any(map(_TEST.match, marks)):
        tags.append("test")
    if is_command or (not walker.place and walker.name_of(node) == "main"):
        tags.append("entry")
    with walker.item(), define_item(walker, node, "function", tags) as definition:
        walker.generics = {}
        function = _function(walker, node, definition, None)
    walker.provide(node, definition.name, function)
    if is_command:
        walker.declare(f"tauri:command:{definition.name}", definition.name, function)


def _method(walker: RustWalker, node: Node, holder: Holder) -> None:
    with walker.item(), _define_member(walker, node, "method", holder) as definition:
        function = _function(walker, node, definition, holder)
    walker.declare(holder.scope, definition.name, function)
    if function.explicit_receiver:
        own = parts(node.child_by_field_name("parameters"))[0]
        if (takes := reference_kind(walker, own.child_by_field_name("type") or own)) != "&":
            walker.declare(holder.scope, v.TAKES + definition.name, Special(Takes(takes)))
    if holder.declared and not walker.is_stub:
        trait = Type(holder.declared.scope, holder.declared.symbol)
        walker.declare(v.TRAITS + definition.name, walker.trait, trait)


def _function(
    walker: RustWalker, node: Node, definition: Definition, holder: Holder | None
) -> Function:
    """Read the signature and the body of a function or a method."""
    walker.holder, walker.locals = None, {}
    generics = type_parameters(walker, node)
    params, has_receiver = _parameters(walker, node, holder.reference if holder else "")
    returns = return_type(walker, node)
    if walker.source.find(b"async", node.start_byte, definition.name_start) >= 0:
        returns = standard("Task", returns)
    if holder and not has_receiver:  # with no receiver, the arguments tell what `Self` holds
        generics += holder.generics
    walker.visit(node.child_by_field_name("body"))
    return Function(definition.id, params, returns, generics, explicit_receiver=has_receiver)


def _parameters(walker: RustWalker, node: Node, impl_reference: str) -> _Parameters:
    params, has_receiver = [], False
    for parameter in parts(node.child_by_field_name("parameters")):
        pattern = parameter.child_by_field_name("pattern")
        if parameter.type == "self_parameter":
            has_receiver = True
            walker.locals["self"] = walker.slot(walker.generics.get(SELF, UNKNOWN))
            note_borrow(walker, "self", reference_kind(walker, parameter) or impl_reference)
        elif pattern is None:
            params.append(walker.visit(parameter))
        else:
            written = parameter.child_by_field_name("type")
            bind(walker, pattern, value := walker.visit(written))
            note_borrow(walker, walker.text(pattern), reference_kind(walker, written))
            if pattern.type == "self":
                has_receiver = True
            else:
                params.append(value)
    return _Parameters(tuple(params), has_receiver)


def _define_member(walker: RustWalker, node: Node, kind: str, holder: Holder) -> OpenDefinition:
    opened = define_item(walker, node, kind, qualifier=holder.qualifier)
    if holder.qualifier and type(own := walker.generics.get(SELF)) is Of:
        walker.link(EdgeKind.MEMBER_OF, own)
    if kind == "method" and holder.implemented is not UNKNOWN:
        declared = Qualified(UNKNOWN, holder.implemented, opened.definition.name)
        walker.link(EdgeKind.OVERRIDES, Special(declared))
    return opened


def _constant(walker: RustWalker, node: Node) -> Expr:
    """Read a `const` or a `static`, and give its type."""
    value = walker.visit(node.child_by_field_name("type"))
    if walker.macros and walker.macros[-1].endswith("thread_local"):
        value = standard("LocalKey", value)
    with walker.item():
        walker.holder = None
        walker.visit(node.child_by_field_name("value"))
    return value


def _supertraits(walker: RustWalker, node: Node) -> tuple[Expr, ...]:
    own = walker.generics[SELF]
    bases = [walker.visit(bound) for bound in parts(node.child_by_field_name("bounds"))]
    if type(own) is Var:  # `where Self: Base`
        bases += own.bound.options if type(own.bound) is Either else [own.bound]
    return tuple(base for base in bases if base is not UNKNOWN)


def _declare_type(walker: RustWalker, node: Node, definition: Definition) -> Type:
    walker.generics = {}
    generics = type_parameters(walker, node)
    own = Type(_type_scope(walker, definition), definition.id, (), generics)
    walker.generics[SELF] = Of(own, tuple(walker.generics[name] for name in generics))
    walker.provide(node, v.TYPES + definition.name, own)
    if any(map(_DERIVES_CLONE.search, walker.marks())):  # or `Deref` would find another `clone`
        walker.declare(own.scope, "clone", _SAME_TYPE)
    if any("pin_project" in mark for mark in (*walker.macros, *walker.marks())):
        walker.declare(own.scope, "project", _SAME_TYPE)  # a projection has the same fields
    return own


def _type_scope(walker: RustWalker, definition: Definition) -> str:
    if walker.path == v.STANDARD:
        return v.type_scope(PRELUDE, definition.name)
    return v.type_scope(walker.path if walker.is_stub else definition.id, definition.name)


def _fields(walker: RustWalker, body: Node | None, owner: Type, prefix: str) -> tuple[Expr, ...]:
    """Declare the fields of a struct or a variant, and give those that have positions."""
    if body is None:
        return ()
    placed = tuple(map(walker.visit, body.children_by_field_name("type")))
    for index, value in enumerate(placed):
        walker.declare(owner.scope, f"{v.FIELDS}{prefix}{index}", value)
    for field in () if placed else parts(body):
        value = walker.visit(field.child_by_field_name("type"))
        walker.declare(owner.scope, v.FIELDS + prefix + walker.name_of(field), value)
    return placed


def _qualifier(walker: RustWalker, subject: Node | None, trait: Node | None) -> str:
    """What goes before the names of an `impl`'s members: `Coin`, or `<Coin as From<u8>>`."""
    name, removed = _without_paths_and_lifetimes(walker.text(subject)), 1
    while removed:
        name, removed = _INNERMOST_ARGUMENTS.subn("", name)
    name = re.sub(r"(?<!\w) | (?!\w)", "", " ".join(name.split()))
    if trait is None:
        return name.removeprefix("dyn ").partition("+")[0] or "_"
    spelled = "".join(_without_paths_and_lifetimes(walker.text(trait)).split())
    return f"<{name} as {spelled.replace(',>', '>').replace('<>', '')}>"


def _without_paths_and_lifetimes(text: str) -> str:
    return _LEADING_SEGMENTS.sub("", _LIFETIME.sub("", text))


def _is_tauri_command(walker: RustWalker, mark: str) -> bool:
    found = _ATTRIBUTE_PATH.match(mark)
    first, *rest = (found[0] if found else "").removeprefix("::").split("::")
    if (first, rest) == ("command", []) and first not in walker.imports:
        return walker.imports.get("tauri::*") == ("tauri",)
    return (*walker.imports.get(first, (first,)), *rest) == ("tauri", "command")
