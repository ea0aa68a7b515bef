"""What a condition says of the types of the names and attributes that it tests."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Attr, Cast, Expr, Of, Positional, either
from synapse.languages.python.annotations import Annotations
from synapse.languages.python.rules import EXCEPT


class Narrowing(Annotations):
    """A narrowed attribute is bound like a name, under its text, such as `self.parent`."""

    narrows_attributes = False  # most files never do, and are spared the search

    def narrowed(self, condition: Node | None, holds: bool = True) -> dict[str, Expr]:
        """What `isinstance` settles, where `condition` is as `holds`."""
        if condition is None or self.frame is None:
            return {}
        if self.source.find(b"isinstance(", condition.start_byte, condition.end_byte) < 0:
            return {}
        parts = condition.named_children
        if condition.type in ("not_operator", "parenthesized_expression"):
            return self.narrowed(parts[-1], holds == (condition.type != "not_operator"))
        if condition.type == "boolean_operator":
            both = (self.text(condition.child_by_field_name("operator")) == "and") == holds
            return self.narrowed(parts[0], holds) | self.narrowed(parts[-1], holds) if both else {}
        if condition.type != "call" or self.text(parts[0]) != "isinstance":
            return {}
        args = parts[-1].named_children
        return self.narrow(args[0], self._instances(args[1]), holds) if len(args) == 2 else {}

    def narrow(self, subject: Node, instances: Expr, holds: bool = True) -> dict[str, Expr]:
        """The binding under which `subject` is one of `instances`, or is none of them."""
        name, value = self.text(subject), self.dotted(subject)
        is_plain = value is UNKNOWN or (self.frame and name == self.frame.receiver)  # no union
        if not name.replace(".", "").isidentifier() or (is_plain and not holds):
            return {}
        self.narrows_attributes |= "." in name
        kept = instances if holds else Positional(EXCEPT, (), (value, instances))
        return {name: self.slot(Cast(kept, value))}

    def narrowed_attribute(self, node: Node) -> Expr | None:
        return self.frame.names.get(self.text(node)) if self.frame else None

    def widen(self, target: Node) -> None:
        """Forget what was known of an attribute, or of a name's attributes, that is assigned to."""
        if self.narrows_attributes and self.frame:
            start, names = f"{self.text(target)}.", self.frame.names
            for name in [name for name in names if "." in name and f"{name}.".startswith(start)]:
                del names[name]

    def dotted(self, node: Node | None) -> Expr:
        """What a name or a chain of attributes denotes, without making it a site."""
        if node is not None and node.type == "identifier":
            return self.lookup(self.text(node))
        if node is not None and node.type == "attribute":
            name = self.text(node.child_by_field_name("attribute"))
            return self.narrowed_attribute(node) or Attr(self.dotted(node.child(0)), name)
        return UNKNOWN

    def _instances(self, classes: Node) -> Expr:
        if classes.type in ("tuple", "binary_operator"):
            return either(*map(self._instances, classes.named_children))
        return Of(self.dotted(classes))
