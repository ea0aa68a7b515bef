"""Files, namespaces, classes, enums and type aliases."""

import posixpath
import re

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTER,
    UNKNOWN,
    Alias,
    Expr,
    Name,
    Of,
    Scope,
    Type,
)
from synapse.facts.file import PRELUDE, EdgeKind
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.asides import catch_up, lead_in, open_symbol
from synapse.languages.c.names import Qualifier, last_of, path_of, publish, specialise, spelled
from synapse.languages.c.types import (
    RECORDS,
    bind_type_parameters,
    innermost,
    instance,
    named,
    named_by_path,
    place_of,
    read_declarator,
    read_parameters,
    type_of,
)
from synapse.languages.c.walker import CWalker, Template

_KINDS = {"class_specifier": "class", "enum_specifier": "enum"}
_ENDS = re.compile(rb"\s*;")
_BASES = frozenset({"type_identifier", "qualified_identifier", "template_type"})


def read_file(walker: CWalker, root: Node) -> None:
    """Read a whole file. Its root may be an error node."""
    if not walker.path.startswith(PRELUDE):
        walker.declare(c.BASENAME + posixpath.basename(walker.path), walker.path, UNKNOWN)
    if c.is_sketch(walker.path):
        walker.declare(c.SKETCH + posixpath.dirname(walker.path), walker.path, UNKNOWN)
    on_declaration_list(walker, root)
    catch_up(walker, len(walker.source) + 1)


def on_declaration_list(walker: CWalker, node: Node) -> None:
    for child in node.named_children:
        catch_up(walker, lead_in(walker, child.start_byte))
        walker.visit(child)


def on_namespace_definition(walker: CWalker, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    parts = [part.split()[-1] for part in walker.text(name).split("::") if part.strip()]
    around = walker.namespace
    with walker.block():
        if name is None or not parts:
            walker.internal = True
            walker.visit(body)
            return
        for part in parts:
            walker.namespace += f"::{part}"
            walker.note(c.OPENS, forms.Opens(walker.namespace))
        walker.namespaces.update(parts)
        if node.children[0].type == "inline":
            walker.note(c.USES, forms.Uses(around, walker.namespace))
        *outer, own = parts
        with open_symbol(
            walker, own, "namespace", node.byte_range, *name.byte_range, qualifier=".".join(outer)
        ):
            walker.visit(body)


def on_namespace_alias_definition(walker: CWalker, node: Node) -> None:
    name, target = node.named_children[0], node.named_children[-1]
    walker.namespaces.add(walker.text(name))
    written = "".join(walker.text(target).split())
    walker.note(c.RENAMES, forms.Renames(walker.namespace, written, walker.text(name)))


def on_using_declaration(walker: CWalker, node: Node) -> None:
    if not node.named_child_count:
        return
    target = node.named_children[-1]
    name = spelled(walker, last_of(target))
    if any(child.type in ("namespace", "enum") for child in node.children):
        walker.namespaces.add(name)
        if walker.caller:
            walker.places += (named(walker, target, c.TYPE)[0],)
        else:
            walker.note(c.USES, forms.Uses(walker.namespace, "".join(walker.text(target).split())))
    elif walker.is_local:
        walker.bind_type(name, named(walker, target, c.VALUE)[0])
    else:
        publish(walker, name, c.USING, named(walker, target, c.VALUE)[0], members=walker.members)


def on_template_declaration(walker: CWalker, node: Node) -> None:
    with walker.block():
        start = walker.template.start if walker.template else node.start_byte
        generics = bind_type_parameters(walker, node.child_by_field_name("parameters"))
        template = Template(start, generics, specialises=not generics)
        for child in node.named_children[1:]:
            walker.template = None if child.type == "requires_clause" else template
            walker.visit(child)
        walker.template = None


def on_template_instantiation(walker: CWalker, node: Node) -> None:
    """It declares nothing new."""


def on_friend_declaration(walker: CWalker, node: Node) -> None:
    with walker.block():
        walker.members = ""
        for child in node.named_children:
            if child.type == "function_definition":
                walker.visit(child)
    walker.template = None


def on_concept_definition(walker: CWalker, node: Node) -> None:
    _alias(walker, node, node.child_by_field_name("name"), node.named_children[-1], None)


def on_alias_declaration(walker: CWalker, node: Node) -> None:
    _alias(walker, node, node.child_by_field_name("name"), node.child_by_field_name("type"), None)


def on_type_definition(walker: CWalker, node: Node) -> None:
    written = node.child_by_field_name("type")
    declarators = node.children_by_field_name("declarator")
    base = None
    if written and written.type in RECORDS and written.child_by_field_name("body"):
        plain = [each for each in declarators if not each.type.endswith("_declarator")]
        if plain and not written.child_by_field_name("name"):
            declarators.remove(plain[0])
            base = _record(walker, written, plain[0], node)
        else:
            base = type_of(walker, written)
    for declarator in declarators:
        _alias(walker, node, innermost(declarator)[0], written, declarator, base)


def on_struct_specifier(walker: CWalker, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    if node.child_by_field_name("body"):
        return _record(walker, node, name, node)
    walker.template = None
    if name is None:
        return UNKNOWN
    if name.type == "type_identifier" and _ENDS.match(walker.plain, name.end_byte):
        publish(
            walker, walker.text(name), c.RECORD, UNKNOWN, declared_only=True, members=walker.members
        )
        return UNKNOWN
    return instance(*named(walker, name, c.TAG))


on_class_specifier = on_union_specifier = on_enum_specifier = on_struct_specifier


def _record(walker: CWalker, node: Node, name: Node | None, whole: Node) -> Expr:
    template = walker.take_template(whole)
    body = node.child_by_field_name("body") or node
    if name is None:
        return _anonymous(walker, node, body)
    *scopes, last = path_of(name)
    last = last or name
    qualifiers = [spelled(walker, scope) for scope in scopes if scope]
    with (
        walker.block(),
        open_symbol(
            walker,
            spelled(walker, last),
            _KINDS.get(node.type, "struct"),
            (template.start, whole.end_byte),
            last.start_byte,
            body.start_byte,
            qualifier=".".join(qualifiers),
        ) as definition,
    ):
        scope = c.MEMBERS + definition.id
        itself = Name(scope, c.ITSELF)
        owner = Qualifier(qualifiers[-1], place_of(walker, scopes)) if qualifiers else None
        kind = c.SPECIALISATION if last.type == "template_type" else c.RECORD
        _publish_type(walker, definition.name, kind, itself, definition.id, owner)
        if kind == c.SPECIALISATION:
            primary, arguments = named_by_path(walker, [*scopes, last], c.TYPE, refer=False)
            specialise(walker, definition.name, c.RECORD, primary, arguments, itself)
        walker.places = (owner.place, *walker.places) if owner else walker.places
        around = walker.places[0] if walker.places else Scope(c.NAMESPACE + walker.namespace)
        walker.declare(scope, OUTER, around)
        walker.declare(
            scope, c.ITSELF, Type(scope, definition.id, _bases(walker, node), template.generics)
        )
        if node.type == "enum_specifier":
            is_scoped = any(child.type in ("class", "struct") for child in node.children)
            _enumerators(walker, body, Of(itself), definition.id, scope, is_scoped)
        else:
            walker.places, walker.receiver, walker.members = (itself, *walker.places), itself, scope
            walker.variables, walker.in_const = {}, False
            on_declaration_list(walker, body)
    if walker.is_local:
        walker.bind_type(definition.name, itself)  # for the rest of the function
    return Of(itself)


def _anonymous(walker: CWalker, node: Node, body: Node) -> Expr:
    """Its members count as those of the class around it, or of a class with no symbol."""
    if node.type == "enum_specifier":
        _enumerators(walker, body, c.primitive("int"), "", "", False)
        return c.primitive("int")
    scope = walker.members or f"{c.MEMBERS}{walker.outline[walker.place].id}:anonymous"
    with walker.block():
        walker.members = scope
        on_declaration_list(walker, body)
    return Of(Type(scope))


def _bases(walker: CWalker, node: Node) -> tuple[Expr, ...]:
    bases = []
    for clause in node.named_children:
        for base in clause.named_children if clause.type == "base_class_clause" else ():
            if base.type in _BASES:
                bases.append(instance(*named(walker, base, c.TYPE, refer=False)))
                at = last_of(base).start_byte
                walker.link(EdgeKind.EXTENDS, bases[-1], at)
    return tuple(bases)


def _enumerators(
    walker: CWalker, body: Node, value: Expr, enum: str, scope: str, is_scoped: bool
) -> None:
    """An enumerator is no symbol: a use of one refers to its enum."""
    for node in body.named_children:
        name = walker.text(node.child_by_field_name("name"))
        walker.visit(node.child_by_field_name("value"))
        if name and scope:
            publish(walker, name, c.VARIABLE, value, symbol=enum, members=scope)
        if name and not is_scoped:
            publish(walker, name, c.VARIABLE, value, symbol=enum, members=walker.members)


def _alias(
    walker: CWalker,
    node: Node,
    name: Node | None,
    written: Node | None,
    declarator: Node | None,
    base: Expr | None = None,
) -> None:
    template = walker.take_template(node)
    span = template.start, node.end_byte
    if name is None or name.is_missing:
        return
    if declarator and (base or len(node.children_by_field_name("declarator")) > 1):
        span = declarator.byte_range
    with open_symbol(
        walker, walker.text(name), "type", span, name.start_byte, span[1]
    ) as definition:
        found = read_declarator(walker, declarator, base or type_of(walker, written))
        if found.function:
            read_parameters(walker, found.function, bind=False)
        if base:
            walker.link(EdgeKind.REFERENCES, base)
    value = Alias(UNKNOWN if found.function else found.type, definition.id, template.generics)
    _publish_type(walker, definition.name, c.TYPEDEF, value, definition.id, None)


def _publish_type(
    walker: CWalker, name: str, kind: str, value: Expr, symbol: str, owner: Qualifier | None
) -> None:
    if walker.is_local:
        walker.bind_type(name, value)
        return
    members = "" if owner else walker.members
    publish(walker, name, kind, value, symbol=symbol, members=members, qualifier=owner)
    if members and kind == c.RECORD and c.is_c(walker.path):  # C does not nest tags
        publish(walker, name, kind, value, symbol=symbol)
