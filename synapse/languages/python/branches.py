"""Control flow: each branch sees what its condition narrows, and what they bind is joined."""

from functools import reduce

from msgspec import Struct
from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Attr, Expr, Of, either
from synapse.languages.python.assignments import bind_loop_variable
from synapse.languages.python.narrowing import narrow, narrowed
from synapse.languages.python.walker import Names, PythonWalker

_JUMPS = frozenset({"return_statement", "raise_statement"})
# What is bound before one of these lasts, but the next statement is not reached.
_ALL_JUMPS = _JUMPS | {"continue_statement", "break_statement"}


class _Branch(Struct, frozen=True):
    block: Node | None
    narrowed: Names


def on_if_statement(walker: PythonWalker, node: Node) -> None:
    """Each branch also knows that the conditions before it failed."""
    branches: list[_Branch] = []
    denied: Names = {}
    has_else = False
    for clause in (node, *node.children_by_field_name("alternative")):
        condition = clause.child_by_field_name("condition")
        walker.visit(condition)
        has_else = condition is None
        block = clause.child_by_field_name("body" if has_else else "consequence")
        branches.append(_Branch(block, denied | narrowed(walker, condition)))
        denied = denied | narrowed(walker, condition, holds=False)
    if walker.frame is None and walker.text(node.child(1)).startswith("__name__"):
        walker.outline[0].tags += ("entry",)
    _visit_branches(walker, branches, exhaustive=has_else)
    if denied and walker.frame and all(_leaves(branch.block, _ALL_JUMPS) for branch in branches):
        walker.frame.names |= denied


def on_assert_statement(walker: PythonWalker, node: Node) -> None:
    """The condition holds from here on."""
    walker.children(node)
    if walker.frame and node.named_child_count:
        walker.frame.names |= narrowed(walker, node.named_child(0))


def on_while_statement(walker: PythonWalker, node: Node) -> None:
    """The body is read once, as a branch that may not run."""
    condition = node.child_by_field_name("condition")
    walker.visit(condition)
    body = _Branch(node.child_by_field_name("body"), narrowed(walker, condition))
    _visit_branches(walker, [body], exhaustive=False)
    walker.visit(node.child_by_field_name("alternative"))


def on_for_statement(walker: PythonWalker, node: Node) -> None:
    """The body is read once, with the target bound to an item."""
    bind_loop_variable(walker, node)
    walker.children(node.child_by_field_name("body"))
    walker.visit(node.child_by_field_name("alternative"))


def on_except_clause(walker: PythonWalker, node: Node) -> None:
    """A handler is a branch that may not run."""
    for child in node.named_children:
        if child.type == "block":
            _visit_branches(walker, [_Branch(child, {})], exhaustive=False)
        else:
            walker.visit(child)


def on_match_statement(walker: PythonWalker, node: Node) -> None:
    """A case that matches instances of classes narrows the subject to them."""
    subjects = node.children_by_field_name("subject")
    for subject in subjects:
        walker.visit(subject)
    branches: list[_Branch] = []
    body = node.child_by_field_name("body")
    for case in body.named_children if body else ():
        patterns = [child for child in case.named_children if child.type == "case_pattern"]
        matched = _matched(walker, patterns[0]) if len(patterns) == len(subjects) == 1 else UNKNOWN
        narrows = matched is not UNKNOWN and walker.frame
        branches.append(_Branch(case, narrow(walker, subjects[0], matched) if narrows else {}))
    _visit_branches(walker, branches, exhaustive=False)


def on_case_pattern(walker: PythonWalker, node: Node) -> None:
    """In a pattern a bare name is bound, while a dotted one or a class is a reference."""
    for child in node.named_children:
        is_bare = child.type == "dotted_name" and child.named_child_count == 1
        if is_bare or (child.type == "identifier" and node.type != "keyword_pattern"):
            value = _matched(walker, node) if node.type == "as_pattern" else UNKNOWN
            walker.bind(walker.text(child), value)
        elif child.type in ("class_pattern", "dotted_name"):
            walker.visit(child)
        else:
            on_case_pattern(walker, child)


def on_dotted_name(walker: PythonWalker, node: Node) -> None:
    """`Colour.RED` in a pattern."""
    first, *rest = node.named_children
    value = walker.visit(first)
    for part in rest:
        value = walker.reference(Attr(value, walker.text(part)), part.start_byte)


def _matched(walker: PythonWalker, pattern: Node) -> Expr:
    """What a `case` pattern matches, if that is instances of classes."""
    parts = pattern.named_children
    if pattern.type == "class_pattern" and parts[0].named_child_count:
        first, *rest = map(walker.text, parts[0].named_children)
        return Of(reduce(Attr, rest, walker.lookup(first)))
    if pattern.type == "union_pattern":
        return either(*(_matched(walker, part) for part in parts))
    is_wrapper = pattern.type in ("case_pattern", "as_pattern")
    return _matched(walker, parts[0]) if is_wrapper and parts else UNKNOWN


def _visit_branches(walker: PythonWalker, branches: list[_Branch], *, exhaustive: bool) -> None:
    """Visit blocks of which at most one runs (just one, if `exhaustive`), and join their names."""
    frame = walker.frame
    if frame is None:
        for branch in branches:
            walker.children(branch.block)
        return
    before = frame.names
    ends = [] if exhaustive else [before]
    for branch in branches:
        frame.names = before | branch.narrowed
        walker.children(branch.block)
        if not _leaves(branch.block):
            ends.append(_widened(frame.names, branch.narrowed, before))
    frame.names = joined = ends[0] if ends else before
    for names in ends[1:]:
        if names != joined:
            _join(walker, joined, names)


def _join(walker: PythonWalker, joined: Names, names: Names) -> None:
    for name, value in names.items():
        held = joined.setdefault(name, value)
        if held is not value:
            merged = either(held, value)
            joined[name] = merged if merged is UNKNOWN else walker.slot(merged)


def _leaves(block: Node | None, jumps: frozenset[str] = _JUMPS) -> bool:
    """Whether control never runs off the end of `block`."""
    if block is None or not block.named_child_count:
        return False
    return block.named_child(block.named_child_count - 1).type in jumps


def _widened(names: Names, by_condition: Names, before: Names) -> Names:
    """`names` at the end of a block, where what its condition had narrowed holds no longer."""
    for name, value in by_condition.items():
        if names.get(name) is value:
            del names[name]
            if name in before:
                names[name] = before[name]
    return names
