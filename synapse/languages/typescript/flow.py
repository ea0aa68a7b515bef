"""Blocks, loops and conditions, with the narrowing that tests imply."""

from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Attr, Expr, Local, Special, Step, either
from synapse.languages.nodes import has_token, parts
from synapse.languages.typescript import names as n
from synapse.languages.typescript.forms import Discriminated, Narrowed
from synapse.languages.typescript.hoisting import hoist, read_block
from synapse.languages.typescript.literals import spellings
from synapse.languages.typescript.nodes import first_operand
from synapse.languages.typescript.patterns import destructure
from synapse.languages.typescript.scopes import Binding
from synapse.languages.typescript.walker import ScriptWalker

_JUMPS = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})
_NARROWABLE = "identifier", "member_expression"
_LOGICAL = frozenset({"&&", "||", "??"})
_COMPARISONS = frozenset({"===", "==", "!==", "!="})
_SAME_SCOPE = nullcontext()

# Names, or paths such as `this.cart`, with what they are known to hold.
Known = dict[str, Expr]


class _Test(NamedTuple):
    """The value of a condition, and what is known where it is true and where it is false."""

    value: Expr
    if_true: Known
    if_false: Known


class _Field(NamedTuple):
    """`name.key`, where `name` has the value `held`."""

    name: str
    held: Expr
    key: str

    def knowing(self, literals: tuple[str, ...], holds: bool) -> Known:
        return {self.name: Special(Discriminated(self.held, self.key, literals, holds))}


def on_statement_block(walker: ScriptWalker, node: Node) -> None:
    """Statements with names of their own."""
    with walker.scope():
        read_block(walker, node.named_children)


on_for_statement = on_else_clause = on_statement_block


def on_switch_statement(walker: ScriptWalker, node: Node) -> None:
    """The cases share their names, but what one narrows, the next does not know."""
    subject = first_operand(node.child_by_field_name("value"))
    field = _discriminant(walker, subject, walker.visit(subject))
    cases = parts(node.child_by_field_name("body"))
    with walker.scope():
        for case in cases:
            hoist(walker, case.named_children)
        names = walker.frame.names
        for case, known in zip(cases, _known_in_cases(walker, field, cases), strict=True):
            walker.frame.names = dict(names)
            _assume(walker, known)
            walker.children(case)


def on_catch_clause(walker: ScriptWalker, node: Node) -> None:
    """`catch (error) {…}`."""
    with walker.scope():
        destructure(walker, node.child_by_field_name("parameter"), UNKNOWN, walker.bind)
        walker.visit(node.child_by_field_name("body"))


def on_for_in_statement(walker: ScriptWalker, node: Node) -> None:
    """`for (item of items)` and `for (key in object)`."""
    items = walker.visit(node.child_by_field_name("right"))
    item: Expr = OUTSIDE
    if walker.text(node.child_by_field_name("operator")) == "of":
        item = items if items is UNKNOWN else Step(items, n.ITERATE)
        item = Step(item, n.AWAIT) if has_token(node, "await") else item
    with walker.scope():
        destructure(walker, node.child_by_field_name("left"), item, walker.bind)
        walker.visit(node.child_by_field_name("body"))


def on_if_statement(walker: ScriptWalker, node: Node) -> None:
    """After an `if` that returns, the rest of the block knows that its test failed."""
    test = _test(walker, node.child_by_field_name("condition"))
    consequence = node.child_by_field_name("consequence")
    with _knowing(walker, test.if_true):
        walker.visit(consequence)
    if alternative := node.child_by_field_name("alternative"):
        with _knowing(walker, test.if_false):
            walker.visit(alternative)
    elif test.if_false and not walker.frame.exports and _leaves(consequence):
        _assume(walker, test.if_false)


def on_while_statement(walker: ScriptWalker, node: Node) -> None:
    """`while (test) body`."""
    test = _test(walker, node.child_by_field_name("condition"))
    with _knowing(walker, test.if_true):
        walker.visit(node.child_by_field_name("body"))


def on_ternary_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`test ? yes : no`."""
    expected = walker.take_expected()
    test = _test(walker, node.child_by_field_name("condition"))
    with _knowing(walker, test.if_true):
        yes = walker.value(node.child_by_field_name("consequence"), expected)
    with _knowing(walker, test.if_false):
        no = walker.value(node.child_by_field_name("alternative"), expected)
    return either(yes, no)


def on_binary_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`a && b` reads `b` knowing that `a` holds."""
    return _binary(walker, node).value


def _test(walker: ScriptWalker, node: Node | None) -> _Test:
    if node is None:
        return _Test(UNKNOWN, {}, {})
    kind = node.type
    if kind == "parenthesized_expression":
        return _test(walker, first_operand(node))
    if kind == "binary_expression":
        return _binary(walker, node)
    if kind == "unary_expression" and walker.source[node.start_byte] == ord("!"):
        negated = _test(walker, node.child_by_field_name("argument"))
        return _Test(OUTSIDE, negated.if_false, negated.if_true)
    value = walker.visit(node)
    if kind == "call_expression" and walker.is_typed:
        return _guard(walker, node, value)
    return _Test(value, {}, {})


def _guard(walker: ScriptWalker, node: Node, result: Expr) -> _Test:
    """A call may be a type guard for its first argument; without any, for its receiver."""
    call, vouched = walker.call_in(result), Step(result, n.GUARDED)
    if call and call.args:
        subject = first_operand(node.child_by_field_name("arguments"))
        return _narrowing(walker, result, subject, call.args[0], vouched)
    function = node.child_by_field_name("function")
    if call and function and type(call.callee) is Attr:
        subject = function.child_by_field_name("object")
        return _narrowing(walker, result, subject, call.callee.base, vouched)
    return _Test(result, {}, {})


def _binary(walker: ScriptWalker, node: Node) -> _Test:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    token = node.child_by_field_name("operator")
    operator = token.type if token else ""
    if operator not in _LOGICAL:
        subject, other = walker.visit(left), walker.visit(right)
        if operator == "instanceof":
            return _narrowing(walker, OUTSIDE, left, subject, Attr(other, "prototype"))
        if operator in _COMPARISONS:
            return _comparison(walker, operator, (left, right), (subject, other))
        return _Test(OUTSIDE, {}, {})
    first = _test(walker, left)
    with _knowing(walker, first.if_true if operator == "&&" else first.if_false):
        second = _test(walker, right)
    if operator == "&&":
        return _Test(second.value, first.if_true | second.if_true, {})
    on_both_sides = {
        name: either(value, second.if_true[name])
        for name, value in first.if_true.items()
        if name in second.if_true
    }
    return _Test(either(first.value, second.value), on_both_sides, first.if_false | second.if_false)


def _comparison(
    walker: ScriptWalker,
    operator: str,
    sides: tuple[Node | None, Node | None],
    values: tuple[Expr, Expr],
) -> _Test:
    """`shape.kind === "circle"`, either way round."""
    for side, value, other in zip(sides, values, reversed(sides), strict=True):
        if (field := _discriminant(walker, side, value)) and (literals := spellings(walker, other)):
            is_equal = operator.startswith("=")
            if_true = field.knowing(literals, is_equal)
            return _Test(OUTSIDE, if_true, field.knowing(literals, not is_equal))
    return _Test(OUTSIDE, {}, {})


def _discriminant(walker: ScriptWalker, node: Node | None, value: Expr) -> _Field | None:
    """The field that `node` reads, if a test of it can narrow what has it."""
    if not walker.is_typed or node is None or node.type != "member_expression":
        return None
    holder = node.child_by_field_name("object")
    read = walker.slots[value.index] if type(value) is Local else value
    if holder is None or holder.type not in _NARROWABLE or type(read) is not Attr:
        return None
    return _Field(walker.text(holder), read.base, read.name)


def _known_in_cases(walker: ScriptWalker, field: _Field | None, cases: list[Node]) -> list[Known]:
    """A case is also reached from those above that fall through, and `default` by no label."""
    if field is None:
        return [{} for _ in cases]
    labels = [spellings(walker, case.child_by_field_name("value")) for case in cases]
    known: list[Known] = []
    reaching: list[tuple[str, ...]] = []
    for case, label in zip(cases, labels, strict=True):
        reaching.append(label)
        if all(reaching):
            known.append(field.knowing(tuple(chain(*reaching)), holds=True))
        elif case.type == "switch_default" and len(reaching) == 1:
            known.append(field.knowing(tuple(chain(*labels)), holds=False))
        else:
            known.append({})
        if _leaves(next(reversed(parts(case)), None)):
            reaching = []
    return known


def _narrowing(
    walker: ScriptWalker, value: Expr, subject: Node | None, held: Expr, tested: Expr
) -> _Test:
    """A test of whether `subject`, which has the value `held`, is of the type `tested`."""
    if subject is None or subject.type not in _NARROWABLE:
        return _Test(value, {}, {})
    name = walker.text(subject)
    if_true = Special(Narrowed(held, tested, holds=True))
    if_false = held if held is UNKNOWN else Special(Narrowed(held, tested, holds=False))
    return _Test(value, {name: if_true}, {name: if_false})


def _knowing(walker: ScriptWalker, known: Known) -> AbstractContextManager[None]:
    """For `with`: a scope in which these names are narrowed."""
    if not known:
        return _SAME_SCOPE
    scope = walker.scope()
    _assume(walker, known)
    return scope


def _assume(walker: ScriptWalker, known: Known) -> None:
    """Narrow local names and paths. A name that may be a symbol has to stay that symbol."""
    for name, value in known.items():
        declared = walker.find(name)
        may_be_symbol = declared.visible if declared else "." not in name
        if value is UNKNOWN or may_be_symbol:
            continue
        narrowed = walker.frame.names[name] = Binding(walker.slot(value))
        if declared:
            narrowed.narrows = declared.narrows or declared
        else:
            walker.narrows_members = True


def _leaves(statement: Node | None) -> bool:
    """Whether control never runs off the end of `statement`."""
    if statement is not None and statement.type == "statement_block":
        statement = next(reversed(parts(statement)), None)
    return statement is not None and statement.type in _JUMPS
