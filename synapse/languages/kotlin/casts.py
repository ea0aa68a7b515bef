"""Smart casts: the types that Kotlin's variables are declared with, and shown to have."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Attr, Either, Expr
from synapse.languages.declarative.captures import Construct, Handler
from synapse.languages.declarative.scopes import typed
from synapse.languages.jvm import values
from synapse.languages.jvm.walker import JvmWalker
from synapse.languages.nodes import has_token, parts
from synapse.languages.nominal import vocabulary as v

# Where a test says something of the code that follows. The argument is as in `require(a is B)`.
_CONDITIONS = "if_expression", "when_entry", "while_statement", "value_argument"


def bind(walker: JvmWalker, pattern: Node, value: Expr) -> None:
    """Give `value` to a variable, or its parts to several."""
    walker.take(pattern)
    inner = [each for each in parts(pattern) if each.type != "annotation"]
    if pattern.type == "multi_variable_declaration":
        for position, each in enumerate(inner):
            bind(walker, each, Attr(walker.slot(value), str(position)))
    elif inner:
        declared = walker.type(inner[1]) if len(inner) > 1 else UNKNOWN
        walker.bind(walker.take(inner[0]), typed(declared, value))


def read_if(walker: JvmWalker, construct: Construct) -> Expr:
    """What `is` shows holds in the first branch, and what `!is` rules out holds after that."""
    condition, *branches = parts(construct.node)
    with walker.block():
        for each in condition, *branches[:1]:
            walker.visit(each)
    for test in _denied(walker, condition):
        _narrow(walker, test.one("value"), walker.declared_type(test))
    return values.common(walker, branches)


def read_when(walker: JvmWalker, construct: Construct) -> Expr:
    """In an entry that tests for one type, the subject has that type."""
    subject = parts(construct.one("subject"))
    entries = [each for each in parts(construct.node) if each.type == "when_entry"]
    with walker.block():
        if len(subject) > 1:
            bind(walker, subject[-2], walker.visit(subject[-1]))
        for entry in entries:
            with walker.block():
                if subject and (tested := _tested(walker, entry)):
                    _narrow(walker, subject[0], walker.type(tested))
                walker.children(entry)
    return values.common(walker, [parts(each)[-1] for each in entries if parts(each)])


def read_test(walker: JvmWalker, construct: Construct) -> Expr:
    walker.visit(construct.one("value"))
    if not construct.has("negated") and _is_condition(construct.node):
        _narrow(walker, construct.one("value"), walker.declared_type(construct))
    return v.builtin("boolean")


def read_junction(walker: JvmWalker, construct: Construct) -> Expr:
    """The right side of `&&` may rely on the left, and that of `||` on what the left denies."""
    left = parts(construct.node)[0]
    if _is_conjunction(construct.node) and _is_condition(construct.node):
        walker.children(construct.node)
        return v.builtin("boolean")
    with walker.block():
        if not _is_conjunction(construct.node):
            with walker.block():
                walker.visit(left)
            for test in _denied(walker, left):
                _narrow(walker, test.one("value"), walker.declared_type(test))
        walker.children(construct.node)
    return v.builtin("boolean")


def read_member(walker: JvmWalker, construct: Construct) -> Expr:
    """`a.b`, which may have been tested as a variable is."""
    value, receiver = values.read_member(walker, construct), construct.one("receiver")
    is_short = receiver and receiver.type == "identifier"
    tested = walker.local(walker.text(construct.node)) if is_short else None
    return tested.value if tested else value


def _is_conjunction(node: Node) -> bool:
    return has_token(node, "&&")


def _is_condition(node: Node) -> bool:
    around = node.parent
    if around and around.type == "parenthesized_expression":
        return _is_condition(around)
    return around is not None and (around.type in _CONDITIONS or _is_conjunction(around))


def _tested(walker: JvmWalker, entry: Node) -> Node | None:
    """The one type that an entry of `when` tests for. `grammar.py` made its guard a condition."""
    conditions = entry.children_by_field_name("condition")
    if not conditions or not walker.text(conditions[0]).startswith("is "):
        return None
    is_guarded = walker.source.startswith(b" if ", conditions[0].end_byte)
    return next(iter(parts(conditions[0])), None) if is_guarded or len(conditions) == 1 else None


def _denied(walker: JvmWalker, condition: Node) -> list[Construct]:
    """The tests with `!is` among the alternatives of a condition."""
    if walker.text(condition.child_by_field_name("operator")) == "||":
        return [test for each in parts(condition) for test in _denied(walker, each)]
    test = walker.construct(condition, "value.test")
    return [test] if test and test.has("negated") else []


def _narrow(walker: JvmWalker, node: Node | None, tested: Expr) -> None:
    name = walker.text(node).partition(":")[0]
    if name.replace(".", "", 1).isidentifier():
        variable = walker.local(name)
        walker.bind(name, Either((tested, variable.value if variable else walker.visit(node))))


READERS: dict[str, Handler] = {
    "value.if": read_if,
    "value.when": read_when,
    "value.test": read_test,
    "value.junction": read_junction,
    "value.member": read_member,
}
