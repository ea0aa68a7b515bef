"""Type syntax. Each handler gives an instance of the type that it reads."""

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Call,
    Expr,
    Of,
    Step,
    Tuple,
    Var,
    either,
)
from synapse.languages.typescript import names as n
from synapse.languages.typescript.scopes import Binding, Frame, Scopes, first_operand, operands
from synapse.languages.walker import Syntax

_VOID = frozenset({"any", "unknown", "never", "void", "undefined", "null", "object"})


class Annotations(Scopes):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.this: Expr = UNKNOWN
        self.generics: tuple[str, ...] = ()  # all type parameters that are in scope

    def type_parameters(self, node: Node) -> tuple[str, ...]:
        """Bind the `<T extends Bound>` of a definition in the current frame, which is its own."""
        listed = node.child_by_field_name("type_parameters") if self.is_typed else None
        if listed is None:
            return ()
        parameters = {self.text(p.child_by_field_name("name")): p for p in operands(listed)}
        for name in parameters:
            self.frame.names[n.TYPE + name] = Binding(Var(name))
        for name, parameter in parameters.items():
            if parameter.named_child_count > 1:
                bound = self.visit(parameter.child_by_field_name("constraint"))
                default = self.visit(parameter.child_by_field_name("value"))
                bound = default if bound is UNKNOWN else bound
                # A bound that names other parameters would be copied into each of their uses.
                if type(bound) is Of and any(type(arg) is not Var for arg in bound.args):
                    bound = Of(bound.type)
                self.frame.names[n.TYPE + name] = Binding(Var(name, _shallow(bound)))
        self.generics = tuple(dict.fromkeys((*self.generics, *parameters)))
        return tuple(parameters)

    def type_arguments(self, node: Node) -> tuple[Expr, ...]:
        listed = node.child_by_field_name("type_arguments") if self.is_typed else None
        return tuple(map(self.visit, operands(listed))) if listed else ()

    def type_name(self, node: Node | None) -> Expr:
        """The type itself that a name, or a name with arguments, stands for."""
        if node is not None and node.type == "generic_type":
            node = node.child_by_field_name("name")
        *path, name = "".join(self.text(node).split()).split(".")
        if not path:
            return self.lookup(n.TYPE + name)
        return Attr(self.dotted(path), n.TYPE + name)

    def dotted(self, path: list[str]) -> Expr:
        expr = self.lookup(path[0])
        for name in path[1:]:
            expr = Attr(expr, name)
        return expr

    def on_type_annotation(self, node: Node) -> Expr:
        return self.visit(first_operand(node))

    on_constraint = on_default_type = on_parenthesized_type = on_type_annotation
    on_readonly_type = on_optional_type = on_type_predicate_annotation = on_type_annotation
    on_opting_type_annotation = on_omitting_type_annotation = on_type_annotation

    def on_predefined_type(self, node: Node) -> Expr:
        return UNKNOWN if self.text(node) in _VOID else OUTSIDE

    on_literal_type = on_predefined_type

    def on_this_type(self, node: Node) -> Expr:
        return self.this

    def on_type_identifier(self, node: Node) -> Expr:
        found = self.use(n.TYPE + self.text(node), node.start_byte)
        return found if type(found) is Var or found is OUTSIDE else Of(found)

    def on_nested_type_identifier(self, node: Node) -> Expr:
        named = self.type_name(node)
        self.reference(named, (node.child_by_field_name("name") or node).start_byte)
        return Of(named)

    def on_generic_type(self, node: Node) -> Expr:
        name, args = node.child_by_field_name("name"), self.type_arguments(node)
        text = self.text(name)
        if args and text in ("ReturnType", "InstanceType", "Awaited"):
            return Step(args[0], n.AWAIT) if text == "Awaited" else Call(args[0])
        plain = self.visit(name)
        return Of(plain.type, args) if type(plain) is Of else plain

    def on_array_type(self, node: Node) -> Expr:
        return n.library("Array", self.visit(first_operand(node)))

    def on_tuple_type(self, node: Node) -> Expr:
        items = (item.child_by_field_name("type") or item for item in operands(node))
        return Tuple(tuple(map(self.visit, items)))

    def on_union_type(self, node: Node) -> Expr:
        sides: list[Node] = []
        kind, left = node.type, node
        while left.type == kind and (parts := operands(left)):  # long unions nest to the left
            left = parts[0]
            sides += parts[1:]
        sides += [left] * (left.type != kind)
        return either(*map(self.visit, reversed(sides)))

    on_intersection_type = on_union_type

    def on_conditional_type(self, node: Node) -> Expr:
        outer = self.frame
        self.frame = Frame(outer)
        parts = [self.visit(part) for part in operands(node)]
        self.frame = outer
        return either(*parts[2:])

    def on_infer_type(self, node: Node) -> None:
        name = self.text(first_operand(node))
        self.frame.names[n.TYPE + name] = Binding(Var(name))

    def on_mapped_type_clause(self, node: Node) -> None:
        self.on_infer_type(node)
        self.visit(node.child_by_field_name("type"))

    def on_lookup_type(self, node: Node) -> Expr:
        parts = operands(node)
        if len(parts) != 2:
            return UNKNOWN
        base, index = self.visit(parts[0]), self.text(parts[1])
        self.visit(parts[1])
        return Attr(base, index[1:-1]) if index.startswith(("'", '"')) else Step(base, n.INDEX)

    on_type_query = on_type_annotation

    def on_type_predicate(self, node: Node) -> Expr:
        return n.library("$Guard", self.visit(node.child_by_field_name("type")))


def _shallow(bound: Expr) -> Expr:
    if type(bound) is Of and bound.args:
        return Of(bound.type, tuple(Var(arg.name) for arg in bound.args if type(arg) is Var))
    return bound
