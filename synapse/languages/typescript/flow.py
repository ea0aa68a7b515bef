"""Blocks, loops and conditions, with the narrowing that tests imply."""

from collections.abc import Callable

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Call,
    Expr,
    Local,
    Positional,
    Step,
    either,
)
from synapse.languages.typescript import names as n
from synapse.languages.typescript.scopes import Binding, Frame, first_operand, has_token, operands
from synapse.languages.typescript.values import Values

_JUMPS = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})
_LOGICAL = frozenset({"&&", "||", "??"})

# Names, or paths such as `this.cart`, with what they are known to hold.
Known = dict[str, Expr]


class Flow(Values):
    def on_statement_block(self, node: Node) -> None:
        outer = self.frame
        self.frame = Frame(outer)
        self.statements(node)
        self.frame = outer

    on_for_statement = on_else_clause = on_statement_block

    def on_switch_body(self, node: Node) -> None:
        outer = self.frame
        self.frame = Frame(outer)
        cases = node.named_children
        for case in cases:
            self.hoist(case.named_children)
        names = self.frame.names
        for case in cases:
            self.frame.names = dict(names)  # what one case narrows, the next does not know
            self.children(case)
        self.frame = outer

    def on_catch_clause(self, node: Node) -> None:
        outer = self.frame
        self.frame = Frame(outer)
        self.destructure(node.child_by_field_name("parameter"), UNKNOWN, self.bind_node)
        self.visit(node.child_by_field_name("body"))
        self.frame = outer

    def on_for_in_statement(self, node: Node) -> None:
        outer = self.frame
        items = self.visit(node.child_by_field_name("right"))
        self.frame = Frame(outer)
        item: Expr = OUTSIDE
        if self.text(node.child_by_field_name("operator")) == "of":
            item = items if items is UNKNOWN else Step(items, n.ITERATE)
            item = Step(item, n.AWAIT) if has_token(node, "await") else item
        self.destructure(node.child_by_field_name("left"), item, self.bind_node)
        self.visit(node.child_by_field_name("body"))
        self.frame = outer

    def on_if_statement(self, node: Node) -> None:
        _, if_true, if_false = self._test(node.child_by_field_name("condition"))
        consequence = node.child_by_field_name("consequence")
        self._knowing(if_true, lambda: self.visit(consequence))
        if alternative := node.child_by_field_name("alternative"):
            self._knowing(if_false, lambda: self.visit(alternative))
        elif if_false and not self.frame.exports and _leaves(consequence):
            self._assume(if_false)

    def on_while_statement(self, node: Node) -> None:
        _, if_true, _ = self._test(node.child_by_field_name("condition"))
        self._knowing(if_true, lambda: self.visit(node.child_by_field_name("body")))

    def ternary(self, node: Node, expected: Expr = UNKNOWN) -> Expr:
        _, if_true, if_false = self._test(node.child_by_field_name("condition"))
        yes, no = node.child_by_field_name("consequence"), node.child_by_field_name("alternative")
        return either(
            self._knowing(if_true, lambda: self.value(yes, expected)),
            self._knowing(if_false, lambda: self.value(no, expected)),
        )

    on_ternary_expression = ternary

    def on_binary_expression(self, node: Node) -> Expr:
        return self._binary(node)[0]

    def _test(self, node: Node | None) -> tuple[Expr, Known, Known]:
        """The value of a condition, and what is known where it is true and where it is false."""
        if node is None:
            return UNKNOWN, {}, {}
        kind = node.type
        if kind == "parenthesized_expression":
            return self._test(first_operand(node))
        if kind == "binary_expression":
            return self._binary(node)
        if kind == "unary_expression" and self.source[node.start_byte] == ord("!"):
            _, if_true, if_false = self._test(node.child_by_field_name("argument"))
            return OUTSIDE, if_false, if_true
        value = self.visit(node)
        if kind == "call_expression" and self.is_typed and type(value) is Local:
            return value, *self._guarding(node, value)
        return value, {}, {}

    def _guarding(self, node: Node, result: Local) -> tuple[Known, Known]:
        """A call may be a type guard for its first argument; without any, for its receiver."""
        call, vouched = self.slots[result.index], Step(result, n.GUARDED)
        if type(call) is not Call:
            return {}, {}
        if call.args:
            subject = first_operand(node.child_by_field_name("arguments"))
            return self._narrowing(subject, call.args[0], vouched)
        function = node.child_by_field_name("function")
        if function is None or type(call.callee) is not Attr:
            return {}, {}
        return self._narrowing(function.child_by_field_name("object"), call.callee.base, vouched)

    def _binary(self, node: Node) -> tuple[Expr, Known, Known]:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        token = node.child_by_field_name("operator")
        operator = token.type if token else ""
        if operator not in _LOGICAL:
            subject, other = self.visit(left), self.visit(right)
            if operator == "instanceof":
                return OUTSIDE, *self._narrowing(left, subject, Attr(other, "prototype"))
            return OUTSIDE, {}, {}
        first, if_true, if_false = self._test(left)
        outer = self.frame
        if known := (if_true if operator == "&&" else if_false):
            self.frame = Frame(outer)
            self._assume(known)
        second, then_true, then_false = self._test(right)
        self.frame = outer
        if operator == "&&":
            return second, if_true | then_true, {}
        both = {k: either(v, then_true[k]) for k, v in if_true.items() if k in then_true}
        return either(first, second), both, if_false | then_false

    def _narrowing(self, subject: Node | None, held: Expr, tested: Expr) -> tuple[Known, Known]:
        if subject is None or subject.type not in ("identifier", "member_expression"):
            return {}, {}
        name, pair = self.text(subject), (held, tested)
        if_true: Known = {name: Positional(n.ONLY, operands=pair)}
        return if_true, {name: held if held is UNKNOWN else Positional(n.EXCEPT, operands=pair)}

    def _knowing(self, known: Known, read: Callable[[], Expr]) -> Expr:
        if not known:
            return read()
        outer = self.frame
        self.frame = Frame(outer)
        self._assume(known)
        value = read()
        self.frame = outer
        return value

    def _assume(self, known: Known) -> None:
        for name, value in known.items():
            declared = self.find(name)
            if value is UNKNOWN or (declared.visible if declared else "." not in name):
                continue
            self.narrows_members |= declared is None
            narrowed = self.frame.names[name] = Binding(self.slot(value))
            narrowed.narrows = (declared.narrows or declared) if declared else None


def _leaves(statement: Node | None) -> bool:
    """Whether control never runs off the end of `statement`."""
    if statement is not None and statement.type == "statement_block":
        statement = next(reversed(operands(statement)), None)
    return statement is not None and statement.type in _JUMPS
