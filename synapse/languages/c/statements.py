"""Blocks, loops, and the locals that they declare."""

from tree_sitter import Node

from synapse.facts.expressions import (
    UNKNOWN,
    Expr,
    Special,
    Step,
)
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.asides import catch_up
from synapse.languages.c.types import (
    Declarator,
    has_const,
    read_declarator,
    read_parameters,
    type_of,
)
from synapse.languages.c.values import typed
from synapse.languages.c.walker import CWalker, Variable


def on_compound_statement(walker: CWalker, node: Node) -> None:
    with walker.block():
        for child in node.named_children:
            catch_up(walker, child.start_byte)
            walker.visit(child)


on_for_statement = on_if_statement = on_while_statement = on_compound_statement
on_switch_statement = on_compound_statement


def on_catch_clause(walker: CWalker, node: Node) -> None:
    with walker.block():
        read_parameters(walker, node, bind=True)
        walker.visit(node.child_by_field_name("body"))


def on_for_range_loop(walker: CWalker, node: Node) -> None:
    with walker.block():
        walker.visit(node.child_by_field_name("initializer"))
        written = node.child_by_field_name("type")
        base = type_of(walker, written)
        element = walker.slot(Step(walker.visit(node.child_by_field_name("right")), c.ELEMENT))
        found = read_declarator(walker, node.child_by_field_name("declarator"), base)
        bind_local(walker, found, written, base, element)
        walker.visit(node.child_by_field_name("body"))


def bind_local(
    walker: CWalker, declarator: Declarator, written: Node | None, base: Expr, value: Expr
) -> None:
    """Declare a local. Where its `base` type is unknown, as `auto` is, its value tells."""
    name = declarator.name
    if name is None:
        return
    if name.type == "structured_binding_declarator":
        for index, part in enumerate(name.named_children):
            item = walker.slot(Step(value, str(index)))
            walker.variables[walker.text(part)] = Variable(item, item)
    elif base is UNKNOWN:
        # What it holds now says nothing of the function that it will point to.
        held: Expr = Special(forms.Deduced(value))
        if written and has_const(walker, written):
            held = Special(forms.Const(held)) if "*" not in declarator.shape else _to_const(held)
        elif not declarator.shape:
            held = Special(forms.Copied(held))
        walker.variables[walker.text(name)] = Variable(held, typed(walker, held, value))
    else:
        declared = declarator.type
        walker.variables[walker.text(name)] = Variable(declared, typed(walker, declared, value))


def _to_const(pointer: Expr) -> Expr:
    return c.pointer(Special(forms.Const(Step(pointer, c.DEREFERENCE))))
