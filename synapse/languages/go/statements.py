"""Go's statements: the blocks that they open and the names that they bind."""

from tree_sitter import Node

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Expr, Item
from synapse.languages.go.values import part_of, passed
from synapse.languages.go.vocabulary import ELEMENT, KEY
from synapse.languages.go.walker import GoWalker
from synapse.languages.nodes import parts

_CALLS = frozenset({"call_expression", "type_conversion_expression"})


def on_block(walker: GoWalker, node: Node) -> None:
    """A block, or a statement whose parts share one."""
    with walker.block():
        for child in node.named_children:
            walker.visit(child)


on_if_statement = on_for_statement = on_expression_switch_statement = on_block
on_expression_case = on_default_case = on_communication_case = on_block


def on_expression_list(walker: GoWalker, node: Node) -> None:
    for child in node.named_children:
        passed(walker, child)


on_send_statement = on_expression_list


def on_short_var_declaration(walker: GoWalker, node: Node) -> None:
    _declare_all(walker, *_sides(walker, node))


def on_assignment_statement(walker: GoWalker, node: Node) -> None:
    _assign_all(walker, *_sides(walker, node))


def on_range_clause(walker: GoWalker, node: Node) -> None:
    container = passed(walker, node.named_children[-1])
    _take(walker, node, [part_of(walker, container, KEY), part_of(walker, container, ELEMENT)])


def on_receive_statement(walker: GoWalker, node: Node) -> None:
    _take(walker, node, [walker.visit(node.named_children[-1]), OUTSIDE])


def on_type_switch_statement(walker: GoWalker, node: Node) -> None:
    with walker.block():
        walker.visit(node.child_by_field_name("initializer"))
        subject = walker.visit(node.child_by_field_name("value"))
        alias = walker.text(node.child_by_field_name("alias"))
        for case in node.named_children:
            if case.type in ("type_case", "default_case"):
                with walker.block():
                    _read_type_case(walker, case, alias, subject)


def unpack(walker: GoWalker, nodes: list[Node], count: int) -> list[Expr]:
    """The values that the right side of an assignment has for `count` names."""
    values = [passed(walker, node) for node in nodes]
    if len(values) == count:
        return values
    if len(values) == 1 and nodes[0].type in _CALLS:
        if values[0] is OUTSIDE:
            return values * count
        results = walker.slot(values[0])
        return [Item(results, place) for place in range(count)]
    rest = OUTSIDE if len(values) == 1 else UNKNOWN  # the `ok` of `v, ok`
    return (values + [rest] * count)[:count]


def _read_type_case(walker: GoWalker, case: Node, alias: str, subject: Expr) -> None:
    listed = [each for each in case.children_by_field_name("type") if each.is_named]
    types = [walker.visit(each) for each in listed]
    narrows = len(listed) == 1 and walker.text(listed[0]) != "nil"
    walker.bind(alias, types[0] if narrows else subject)
    for child in case.named_children[len(listed) :]:
        if child not in listed:
            walker.visit(child)


def _sides(walker: GoWalker, node: Node) -> tuple[list[Node], list[Expr]]:
    """The targets of an assignment, and their values."""
    inner = node.named_children
    targets, given = inner[0].named_children, inner[-1].named_children
    if len(targets) == len(given) == 1:
        return targets, [passed(walker, given[0])]
    targets = parts(inner[0])
    return targets, unpack(walker, parts(inner[-1]), len(targets))


def _take(walker: GoWalker, clause: Node, values: list[Expr]) -> None:
    """Give `values` to the names on the left of a `range` or a receive, if it has any."""
    if left := clause.child_by_field_name("left"):
        if any(child.type == ":=" for child in clause.children):
            _declare_all(walker, parts(left), values)
        else:
            _assign_all(walker, parts(left), values)


def _declare_all(walker: GoWalker, targets: list[Node], values: list[Expr]) -> None:
    for target, value in zip(targets, values, strict=False):
        name = walker.text(target)
        variable = walker.names.get(name)
        if variable and variable.depth == walker.depth:
            variable.value = value
        else:
            walker.bind(name, value)


def _assign_all(walker: GoWalker, targets: list[Node], values: list[Expr]) -> None:
    for target, value in zip(targets, values, strict=False):
        if target.type == "identifier" and (variable := walker.names.get(walker.text(target))):
            walker.assign(variable, value)
        else:
            walker.visit(target)
