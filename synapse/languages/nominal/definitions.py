"""Types and their members, as both languages define and declare them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Either, Expr, Function, Of, Scope, Special, Type, Var
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.builder import OpenDefinition
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.forms import Overridden, OverridePlace, PartialBases
from synapse.languages.nominal.walker import NominalWalker
from synapse.languages.walker import summary

_LONGEST_SIGNATURE = 1000
_AFTER_SUMMARY = re.compile(r"<(?:p|param|typeparam|returns|remarks|exception|value|example)\b")
_MARKUP = re.compile(
    r'\{@\w+\s+([^}]*)\}|<\w+ (?:cref|name|langword)="([^"]*)"\s*/>|</?[a-z]+\s*/?>'
)


class Annotation(NamedTuple):
    """An annotation or an attribute, by its last name."""

    name: str
    node: Node


class Marks(NamedTuple):
    """What stands before a definition. Its signature starts at `end`, after the annotations."""

    modifiers: set[str]
    annotations: list[Annotation]
    end: int


def define_symbol(
    walker: NominalWalker, node: Node, kind: str, marks: Marks, name: str = ""
) -> OpenDefinition:
    """Start the symbol of `node`, and read its annotations."""
    named = node.child_by_field_name("name")
    body = node.child_by_field_name("body") or node.child_by_field_name("accessors")
    end = min(body.start_byte if body else node.end_byte, marks.end + _LONGEST_SIGNATURE)
    known = walker.annotation_tags
    tags = [known[each.name] for each in marks.annotations if each.name in known]
    if _is_exported(walker, marks.modifiers):
        tags.append("exported")
    opened = walker.define(
        name or walker.name(named),
        kind,
        node.byte_range,
        named.start_byte if named else marks.end,
        signature=walker.between(marks.end, end).partition("=>")[0].rstrip("; \n"),
        doc=_summary(walker.comment_above(node.start_byte)),
        tags=dict.fromkeys(tags),
    )
    read_annotations(walker, marks)
    if "exported" in tags and not opened.definition.parent:
        walker.link(EdgeKind.EXPORTS, Scope("", opened.definition.id))
    return opened


def read_annotations(walker: NominalWalker, marks: Marks) -> None:
    """Note what the annotations refer to."""
    for annotation in marks.annotations:
        walker.visit(annotation.node)


def bind_type_parameters(walker: NominalWalker, bounds: dict[str, list[Node]]) -> tuple[str, ...]:
    """Gives their names. A bound may name a later parameter, which then counts as unbounded."""
    for name in bounds:
        walker.bind(v.NESTED + name, Var(name, v.ANY))
    for name, nodes in bounds.items():
        if nodes:
            types = [walker.type(node) for node in nodes]
            bound = types[0] if len(types) == 1 else Either(tuple(types))
            walker.names[v.NESTED + name] = Var(name, bound)
    return tuple(bounds)


def declare_type(
    walker: NominalWalker,
    definition: Definition,
    name: str,
    generics: tuple[str, ...],
    bases: Sequence[Expr],
    *,
    is_partial: bool = False,
) -> Type:
    """Make the open type known as `name`, unless it is local to a function."""
    dialect = walker.dialect
    scope = f"{dialect.library if walker.is_core_stub else definition.id}|{name}"
    if is_partial:
        scope = f"{dialect.partials}{walker.namespace}.{definition.qualified_name}|{name}"
        walker.declare(scope, v.PART + walker.path, UNKNOWN)
        for base in bases:
            walker.declare(scope, v.BASES, base, definition.id)
        bases = [Special(PartialBases(scope, definition.id))]
    own = Type(scope, definition.id, tuple(bases), generics)
    if walker.is_stub:
        walker.declare(dialect.library if walker.is_core_stub else walker.path, name, own)
    elif walker.owner:
        walker.declare(walker.owner.scope, v.NESTED + name, own)
        walker.declare(dialect.types_named(name), v.NESTED, UNKNOWN)
    elif not definition.parent:
        walker.declare(dialect.types_named(name), walker.namespace, own)
    return own


def declare_member(walker: NominalWalker, key: str, value: Expr, is_private: bool = False) -> None:
    """Make `value` a member of the open type, if there is one."""
    if owner := walker.owner:
        part = owner.symbol if v.PARTIAL in owner.scope else ""
        walker.declare(owner.scope, v.PRIVATE + key if is_private else key, value, part)


def declare_field(
    walker: NominalWalker, name: str, declared: Expr, initial: Node | None, is_private: bool
) -> None:
    """Declare a field, and read its first value."""
    declare_member(walker, v.FIELD + name, declared, is_private)
    if name in walker.names:  # a field of a local class hides a local of the code around it
        walker.bind(name, declared)
    if initial is not None:
        with walker.initialising(name):
            walker.value(initial, declared)


def link_overridden(
    walker: NominalWalker, name: str, method: Function, place: OverridePlace
) -> None:
    """Link the open method to those that it overrides."""
    if walker.owner and walker.owner.bases:
        walker.link(EdgeKind.OVERRIDES, Special(Overridden(walker.this, name, method, place)))


def spread(params: Sequence[Expr], variadic: bool) -> tuple[Expr, ...]:
    """`params` as a `Function` has them: a variadic one by the type of its elements."""
    if not variadic:
        return tuple(params)
    last = params[-1]
    return (*params[:-1], last.args[0] if type(last) is Of and last.args else UNKNOWN)


def _is_exported(walker: NominalWalker, modifiers: set[str]) -> bool:
    around = walker.outline[walker.place]
    if walker.place and "exported" not in around.tags:
        return False
    if walker.owner and not walker.owner.symbol:  # an anonymous class
        return False
    if "public" in modifiers or "protected" in modifiers:
        return True
    return around.kind == "interface" and "private" not in modifiers


def _summary(comment: str) -> str:
    if not comment or comment.startswith("@"):
        return ""
    text = _AFTER_SUMMARY.split(summary(comment), maxsplit=1)[0]
    return _MARKUP.sub(lambda match: match[1] or match[2] or "", text)
