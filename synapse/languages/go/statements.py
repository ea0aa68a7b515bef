"""Go's statements: the blocks that they open and the names that they bind."""

from tree_sitter import Node

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Expr, Item
from synapse.languages.go.scopes import parts
from synapse.languages.go.values import Values
from synapse.languages.go.vocabulary import ELEMENT, KEY


class Statements(Values):
    on_block = on_if_statement = on_for_statement = Values.scoped
    on_expression_switch_statement = on_expression_case = Values.scoped
    on_default_case = on_communication_case = Values.scoped

    def on_expression_list(self, node: Node) -> None:
        for child in node.named_children:
            self.passed(child)

    on_send_statement = on_expression_list

    def on_short_var_declaration(self, node: Node) -> None:
        self._declare_all(*self._sides(node))

    def on_assignment_statement(self, node: Node) -> None:
        self._assign_all(*self._sides(node))

    def on_range_clause(self, node: Node) -> None:
        container = self.passed(node.named_children[-1])
        self._take(node, [self.part(container, KEY), self.part(container, ELEMENT)])

    def on_receive_statement(self, node: Node) -> None:
        self._take(node, [self.visit(node.named_children[-1]), OUTSIDE])

    def on_type_switch_statement(self, node: Node) -> None:
        around = self.enter()
        self.visit(node.child_by_field_name("initializer"))
        subject = self.visit(node.child_by_field_name("value"))
        alias = self.text(node.child_by_field_name("alias"))
        for case in node.named_children:
            if case.type in ("type_case", "default_case"):
                outer = self.enter()
                listed = [each for each in case.children_by_field_name("type") if each.is_named]
                types = [self.visit(each) for each in listed]
                narrows = len(listed) == 1 and self.text(listed[0]) != "nil"
                self.bind(alias, types[0] if narrows else subject)
                for child in case.named_children[len(listed) :]:
                    if child not in listed:
                        self.visit(child)
                self.leave(outer)
        self.leave(around)

    def unpack(self, nodes: list[Node], count: int) -> list[Expr]:
        """The values that the right side of an assignment has for `count` names."""
        values = [self.passed(node) for node in nodes]
        if len(values) == count:
            return values
        if len(values) == 1 and nodes[0].type in _CALLS:
            if values[0] is OUTSIDE:
                return values * count
            results = self.slot(values[0])
            return [Item(results, place) for place in range(count)]
        rest = OUTSIDE if len(values) == 1 else UNKNOWN  # the `ok` of `v, ok`
        return (values + [rest] * count)[:count]

    def _sides(self, node: Node) -> tuple[list[Node], list[Expr]]:
        inner = node.named_children
        targets, given = inner[0].named_children, inner[-1].named_children
        if len(targets) == len(given) == 1:
            return targets, [self.passed(given[0])]
        targets = parts(inner[0])
        return targets, self.unpack(parts(inner[-1]), len(targets))

    def _take(self, clause: Node, values: list[Expr]) -> None:
        if left := clause.child_by_field_name("left"):
            declares = any(child.type == ":=" for child in clause.children)
            (self._declare_all if declares else self._assign_all)(parts(left), values)

    def _declare_all(self, targets: list[Node], values: list[Expr]) -> None:
        for target, value in zip(targets, values, strict=False):
            name = self.text(target)
            variable = self.names.get(name)
            if variable and variable.depth == self.depth:
                variable.value = value
            else:
                self.bind(name, value)

    def _assign_all(self, targets: list[Node], values: list[Expr]) -> None:
        for target, value in zip(targets, values, strict=False):
            if target.type == "identifier" and (variable := self.names.get(self.text(target))):
                self.assign(variable, value)
            else:
                self.visit(target)


_CALLS = frozenset({"call_expression", "type_conversion_expression"})
