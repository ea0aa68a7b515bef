"""What a condition says of the types of the names and attributes that it tests.

A narrowed attribute is bound like a name, under its text, such as `self.parent`.
"""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Attr, Cast, Expr, Of, Special, either
from synapse.languages.python.forms import Excluding
from synapse.languages.python.walker import Names, PythonWalker


def narrowed(walker: PythonWalker, condition: Node | None, holds: bool = True) -> Names:
    """What `isinstance` settles where `condition` holds, or where it does not."""
    if condition is None or walker.frame is None:
        return {}
    if walker.source.find(b"isinstance(", condition.start_byte, condition.end_byte) < 0:
        return {}
    kind, parts = condition.type, condition.named_children
    if kind == "not_operator":
        return narrowed(walker, parts[-1], not holds)
    if kind == "parenthesized_expression":
        return narrowed(walker, parts[-1], holds)
    if kind == "boolean_operator":
        # Only a true `and` and a false `or` say anything of each side.
        is_and = walker.text(condition.child_by_field_name("operator")) == "and"
        if is_and != holds:
            return {}
        return narrowed(walker, parts[0], holds) | narrowed(walker, parts[-1], holds)
    if kind != "call" or walker.text(parts[0]) != "isinstance":
        return {}
    if len(args := parts[-1].named_children) != 2:
        return {}
    subject, classes = args
    return narrow(walker, subject, _instances(walker, classes), holds)


def narrow(walker: PythonWalker, subject: Node, instances: Expr, holds: bool = True) -> Names:
    """The binding under which `subject` is one of `instances`, or is none of them."""
    name, value = walker.text(subject), dotted(walker, subject)
    is_no_union = value is UNKNOWN or (walker.frame and name == walker.frame.receiver)
    if not name.replace(".", "").isidentifier() or (is_no_union and not holds):
        return {}
    if "." in name:
        walker.narrows_attributes = True
    kept = instances if holds else Special(Excluding(value, instances))
    return {name: walker.slot(Cast(kept, value))}


def narrowed_attribute(walker: PythonWalker, node: Node) -> Expr | None:
    """What an attribute has been narrowed to, if it has."""
    return walker.frame.names.get(walker.text(node)) if walker.frame else None


def widen(walker: PythonWalker, target: Node) -> None:
    """Forget what was known of an attribute, or of a name's attributes, that is assigned to."""
    if walker.frame:
        start, names = f"{walker.text(target)}.", walker.frame.names
        for name in [name for name in names if "." in name and f"{name}.".startswith(start)]:
            del names[name]


def dotted(walker: PythonWalker, node: Node | None) -> Expr:
    """What a name or a chain of attributes denotes, without making it a site."""
    if node is not None and node.type == "identifier":
        return walker.lookup(walker.text(node))
    if node is not None and node.type == "attribute":
        name = walker.text(node.child_by_field_name("attribute"))
        return narrowed_attribute(walker, node) or Attr(dotted(walker, node.child(0)), name)
    return UNKNOWN


def _instances(walker: PythonWalker, classes: Node) -> Expr:
    if classes.type in ("tuple", "binary_operator"):
        return either(*(_instances(walker, each) for each in classes.named_children))
    return Of(dotted(walker, classes))
