"""The patterns, declarations and queries of C#, which bind locals."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Attr, Expr, Step
from synapse.languages.csharp.types import dotted
from synapse.languages.csharp.walker import CSharpWalker
from synapse.languages.nodes import operand, parts
from synapse.languages.nominal import code
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import common

_DECLARING = frozenset({"declaration_pattern", "declaration_expression", "recursive_pattern"})
_POSITIONAL = frozenset(
    {
        "parenthesized_variable_designation",
        "tuple_expression",
        "tuple_pattern",
        "positional_pattern_clause",
    }
)


def match(walker: CSharpWalker, node: Node | None, subject: Expr) -> None:
    """Bind the variables of a pattern, or of the left side of a deconstruction."""
    if node is None:
        return
    kind = node.type
    if kind in _DECLARING:
        _match_declaration(walker, node, subject)
    elif kind in _POSITIONAL:
        _match_positions(walker, node, subject)
    elif kind == "property_pattern_clause":
        _match_properties(walker, node, subject)
    elif kind == "type_pattern":
        walker.type(node.child_by_field_name("type"))
    elif kind.endswith("_pattern"):
        inner = Step(subject, v.ITERATE) if kind == "list_pattern" else subject
        for child in parts(node):
            match(walker, child, inner)
    else:
        walker.visit(node)


def declarators(node: Node) -> list[tuple[Node, Node | None]]:
    """The name and the initial value of each variable of a declaration."""
    return [
        (each.children[0], operand(each) if each.child_count > 1 else None)
        for each in node.named_children
        if each.type == "variable_declarator" and each.child_count
    ]


def on_block(walker: CSharpWalker, node: Node) -> None:
    statements = node.named_children
    with walker.block():
        walker.hoist(statements)
        for statement in statements:
            walker.visit(statement)


def on_is_pattern_expression(walker: CSharpWalker, node: Node) -> Expr:
    subject = walker.visit(node.child_by_field_name("expression"))
    match(walker, node.child_by_field_name("pattern"), subject)
    return walker.boolean


def on_is_expression(walker: CSharpWalker, node: Node) -> Expr:
    walker.visit(node.child_by_field_name("left"))
    walker.type(node.child_by_field_name("right"))
    return walker.boolean


def on_switch_statement(walker: CSharpWalker, node: Node) -> None:
    subject = walker.visit(node.child_by_field_name("value"))
    with walker.block():
        for section in parts(node.child_by_field_name("body")):
            for child in parts(section):
                match(walker, child, subject)


def on_switch_expression(walker: CSharpWalker, node: Node) -> Expr:
    subject, results = walker.visit(node.child(0)), []
    for arm in (c for c in node.named_children if c.type == "switch_expression_arm"):
        result = operand(arm)
        with walker.block():
            for test in parts(arm):
                if test != result:
                    match(walker, test, subject)
            results.append(walker.visit(result))
    return common(walker, results)


def on_variable_declaration(walker: CSharpWalker, node: Node) -> None:
    declared = walker.type(node.child_by_field_name("type"))
    for name, initial in declarators(node):
        value = walker.value(initial, declared)
        if name.type == "identifier":
            walker.local(name, declared, value)
        else:
            match(walker, name, value)


def on_declaration_expression(walker: CSharpWalker, node: Node) -> Expr:
    declared = walker.type(node.child_by_field_name("type"))
    walker.local(node.child_by_field_name("name"), declared)
    return declared


def on_foreach_statement(walker: CSharpWalker, node: Node) -> None:
    left = node.child_by_field_name("left")
    with walker.block():
        item = Step(walker.visit(node.child_by_field_name("right")), v.ITERATE)
        if left and left.type == "identifier":
            walker.local(left, walker.type(node.child_by_field_name("type")), item)
        else:
            match(walker, left, item)
        walker.visit(node.child_by_field_name("body"))


def on_from_clause(walker: CSharpWalker, node: Node) -> None:
    """Also `join`: a range variable, the sequence it runs over, and perhaps keys."""
    name, inner = node.child_by_field_name("name"), parts(node)
    rest = inner[inner.index(name) + 1 :] if name in inner else []
    item = Step(walker.visit(rest[0] if rest else None), v.ITERATE)
    walker.local(name, walker.type(node.child_by_field_name("type")), item)
    for key in rest[1:]:
        if key.type == "join_into_clause":
            walker.local(operand(key), v.builtin("IEnumerable`1", item))
        else:
            walker.visit(key)


def on_let_clause(walker: CSharpWalker, node: Node) -> None:
    walker.local(node.child_by_field_name("name"), UNKNOWN, walker.visit(operand(node)))


def on_query_expression(walker: CSharpWalker, node: Node) -> Expr:
    selected = []
    with walker.block():
        for clause in parts(node):
            if clause.type == "identifier":  # after `into`
                walker.local(clause, UNKNOWN)
            elif clause.type == "select_clause":
                selected = [walker.visit(operand(clause))]
            else:
                walker.visit(clause)
    return v.builtin("IEnumerable`1", *selected)


on_join_clause = on_from_clause
on_catch_declaration = on_declaration_expression
on_using_statement = on_fixed_statement = code.on_block


def _match_declaration(walker: CSharpWalker, node: Node, subject: Expr) -> None:
    named = node.child_by_field_name("type")
    declared = walker.type(named)
    if name := node.child_by_field_name("name"):
        walker.local(name, declared, subject)
    for child in parts(node):
        if child not in (named, name):
            match(walker, child, subject if declared is UNKNOWN else declared)


def _match_positions(walker: CSharpWalker, node: Node, subject: Expr) -> None:
    for index, child in enumerate(parts(node)):
        part = walker.slot(Attr(subject, str(index)))
        if child.type == "identifier":
            walker.local(child, UNKNOWN, part)
        else:
            is_wrapped = child.type in ("argument", "subpattern")
            match(walker, operand(child) if is_wrapped else child, part)


def _match_properties(walker: CSharpWalker, node: Node, subject: Expr) -> None:
    for child in parts(node):
        if len(sides := parts(child)) == 2:
            path, pattern = sides
            held = subject
            for name in dotted(walker, path).names:
                held = walker.reference(Attr(held, name), path.start_byte)
            match(walker, pattern, held)
