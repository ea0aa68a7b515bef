"""The statements and patterns of Java, which bind locals."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Attr, Expr, Step
from synapse.languages.java.types import dimensioned
from synapse.languages.java.walker import JavaWalker
from synapse.languages.nodes import child_of, parts
from synapse.languages.nominal import code
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import common


def on_instanceof_expression(walker: JavaWalker, node: Node) -> Expr:
    walker.visit(node.child_by_field_name("left"))
    walker.visit(node.child_by_field_name("pattern"))
    tested = walker.type(node.child_by_field_name("right"))
    if name := node.child_by_field_name("name"):
        walker.local(name, tested)
    return walker.boolean


def on_type_pattern(walker: JavaWalker, node: Node, component: Expr = UNKNOWN) -> None:
    if len(inner := parts(node)) > 1:
        walker.local(inner[-1], walker.type(inner[-2]), component)


def on_record_pattern(walker: JavaWalker, node: Node) -> None:
    whole = walker.type(node.named_child(0))
    for index, component in enumerate(parts(child_of(node, "record_pattern_body"))):
        if component.type == "record_pattern_component":
            on_type_pattern(walker, component, Attr(whole, str(index)))
        else:
            walker.visit(component)


def on_switch_label(walker: JavaWalker, node: Node) -> None:
    for child in node.named_children:
        if child.type != "identifier":  # a constant of an enum, which is not in scope
            walker.visit(child)


def on_local_variable_declaration(walker: JavaWalker, node: Node) -> None:
    declared = walker.type(node.child_by_field_name("type"))
    for declarator in node.children_by_field_name("declarator"):
        _variable(walker, declarator, declared)


def on_resource(walker: JavaWalker, node: Node) -> None:
    if declared := node.child_by_field_name("type"):
        _variable(walker, node, walker.type(declared))
    else:
        walker.children(node)


def on_enhanced_for_statement(walker: JavaWalker, node: Node) -> None:
    with walker.block():
        declared = dimensioned(walker, walker.type(node.child_by_field_name("type")), node)
        items = walker.visit(node.child_by_field_name("value"))
        walker.local(node.child_by_field_name("name"), declared, Step(items, v.ITERATE))
        walker.visit(node.child_by_field_name("body"))


def on_catch_formal_parameter(walker: JavaWalker, node: Node) -> None:
    caught = [walker.type(each) for each in parts(child_of(node, "catch_type"))]
    walker.local(node.child_by_field_name("name"), common(walker, caught))


def on_break_statement(walker: JavaWalker, node: Node) -> None:
    """A label is no variable."""


on_continue_statement = on_break_statement
on_try_with_resources_statement = on_switch_block = on_switch_rule = code.on_block


def _variable(walker: JavaWalker, declarator: Node, declared: Expr) -> None:
    declared = dimensioned(walker, declared, declarator)
    value = walker.value(declarator.child_by_field_name("value"), declared)
    walker.local(declarator.child_by_field_name("name"), declared, value)
