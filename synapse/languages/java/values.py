"""Java's types, expressions and statements."""

from tree_sitter import Node

from synapse.facts.expressions import (
    UNKNOWN,
    Attr,
    Call,
    Expr,
    Function,
    Local,
    Of,
    Positional,
    Step,
)
from synapse.languages.java.dialect import JAVA
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import Argument, child_of, operand, parts
from synapse.languages.nominal.definitions import Definitions

_PRIMITIVES = frozenset({"integral_type", "floating_point_type", "boolean_type", "void_type"})
_NAMED = frozenset({"type_identifier", "scoped_type_identifier", "generic_type", "identifier"})
_NAME_ENDINGS = "identifier", "generic_type"
_INT, _LONG = v.builtin("int"), v.builtin("long")


class Values(Definitions):
    dialect = JAVA

    def class_body(self, base: Expr, body: Node) -> Expr:
        """Read an anonymous class, and give its instance."""
        raise NotImplementedError

    def type(self, node: Node | None, refers: bool = True) -> Expr:
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind in _NAMED:
            names, at = self.dotted(node)
            if names == ["var"]:
                return UNKNOWN
            arguments = parts(operand(node)) if kind == "generic_type" else ()
            return self.instance(names, tuple(map(self.type, arguments)), at if refers else -1)
        if kind in _PRIMITIVES:
            return v.builtin(self.text(node))
        if kind == "array_type":
            return self.dimensioned(self.type(node.child_by_field_name("element")), node)
        if kind == "wildcard":
            return self.type(operand(node))
        return self.type(operand(node), refers) if kind == "annotated_type" else UNKNOWN

    def dotted(self, node: Node) -> tuple[list[str], int]:
        """The names in `a.B<T>.C`, and where the last one starts."""
        if not node.named_child_count:
            return [self.text(node)], node.start_byte
        inner = [self.dotted(c) for c in node.named_children if c.type.endswith(_NAME_ENDINGS)]
        names = [name for names, _ in inner for name in names]
        return (names, inner[-1][1]) if inner else ([""], node.start_byte)

    def dimensioned(self, element: Expr, node: Node) -> Expr:
        """`element` in as many arrays as `node` has brackets for."""
        for brackets in node.children_by_field_name("dimensions"):
            is_sized = brackets.type == "dimensions_expr"
            self.children(brackets)
            for _ in range(1 if is_sized else min(self.text(brackets).count("["), 8)):
                element = v.builtin(v.ARRAY, element)
        return element

    def value(self, node: Node | None, expected: Expr | Argument) -> Expr:
        if node is None or node.type != "lambda_expression":
            return self.visit(node)
        params = node.child_by_field_name("parameters")
        listed = [params] if params and params.type == "identifier" else parts(params)
        return self.function(listed, node.child_by_field_name("body"), expected)

    def arguments(self, node: Node, call: Local) -> tuple[Expr, ...]:
        listed = enumerate(parts(node.child_by_field_name("arguments")))
        return tuple([self.value(each, Argument(call, position)) for position, each in listed])

    def on_lambda_expression(self, node: Node) -> Expr:
        return self.value(node, UNKNOWN)

    def on_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        if found := self.names.get(name):
            return found
        if not name[:1].isupper():
            return self.slot(Positional(v.NAME, (self.context, name)))
        found = self.names.get(v.NESTED + name) or Positional(v.NAME, (self.context, name))
        return self.reference(found, node.start_byte)

    def on_this(self, node: Node) -> Expr:
        return self.this

    def on_super(self, node: Node) -> Expr:
        return Positional(v.SUPER, (), (self.this,))

    def on_field_access(self, node: Node) -> Expr:
        base = self.visit(node.child_by_field_name("object"))
        field = node.child_by_field_name("field")
        name = self.text(field)
        if name == "this":
            return Of(base)
        if field and name[:1].isupper():
            return self.reference(Attr(base, name), field.start_byte)
        return self.slot(Attr(base, name))

    def on_method_invocation(self, node: Node) -> Expr:
        target, name = node.child_by_field_name("object"), node.child_by_field_name("name")
        receiver = self.visit(target) if target else None
        if receiver and node.child_count > 5 and (above := child_of(node, "super")):
            receiver = receiver if above == target else self._qualified_super(receiver)
        given = node.child_by_field_name("type_arguments")
        types = tuple(map(self.type, parts(given))) if given else ()
        result = self.reserve()
        call = Call(self.method(self.text(name), receiver), self.arguments(node, result), (), types)
        return self.call(call, (name or node).start_byte, result)

    def on_explicit_constructor_invocation(self, node: Node) -> None:
        self.visit(node.child_by_field_name("object"))
        owner, result = self.visit(node.child_by_field_name("constructor")), self.reserve()
        call = Call(self.method(v.CONSTRUCTOR, owner), self.arguments(node, result))
        self.call(call, node.start_byte, result)

    def on_object_creation_expression(self, node: Node) -> Expr:
        named, first = node.child_by_field_name("type"), node.child(0)
        made = self.type(named, refers=False)
        if named and first and first.is_named:  # `outer.new Inner()`
            made = Of(Attr(self.visit(first), self.dotted(named)[0][-1]))
        result = self.reserve()
        call = Call(UNKNOWN, self.arguments(node, result))
        self.construct(made, call, self.dotted(named or node)[1], result)
        body = operand(node)
        return self.class_body(made, body) if body and body.type == "class_body" else result

    def on_method_reference(self, node: Node) -> Expr:
        first, name = node.children[0], node.children[-1]
        owner = self.type(first) if first.type.endswith("_type") else self.visit(first)
        if name.type == "new":
            return Function(returns=owner if type(owner) is Of else Of(owner), variadic=True)
        group = Positional(v.GROUP, (self.context, self.text(name)), (owner,))
        return self.reference(group, name.start_byte)

    def on_array_access(self, node: Node) -> Expr:
        array = self.visit(node.child_by_field_name("array"))
        self.visit(node.child_by_field_name("index"))
        return self.slot(Step(array, v.ITERATE))

    def on_array_creation_expression(self, node: Node) -> Expr:
        self.children(node.child_by_field_name("value"))
        return self.dimensioned(self.type(node.child_by_field_name("type")), node)

    def on_class_literal(self, node: Node) -> Expr:
        return Of(self.named(("java", "lang", "Class"), self.module), (self.type(operand(node)),))

    def on_ternary_expression(self, node: Node) -> Expr:
        return self.choice(node)

    def on_unary_expression(self, node: Node) -> Expr:
        return self.visit(operand(node))

    def on_instanceof_expression(self, node: Node) -> Expr:
        self.visit(node.child_by_field_name("left"))
        self.visit(node.child_by_field_name("pattern"))
        tested = self.type(node.child_by_field_name("right"))
        if name := node.child_by_field_name("name"):
            self.local(name, tested)
        return self.boolean

    def on_type_pattern(self, node: Node, component: Expr = UNKNOWN) -> None:
        if len(inner := parts(node)) > 1:
            self.local(inner[-1], self.type(inner[-2]), component)

    def on_record_pattern(self, node: Node) -> None:
        whole = self.type(node.named_child(0))
        for index, component in enumerate(parts(child_of(node, "record_pattern_body"))):
            if component.type == "record_pattern_component":
                self.on_type_pattern(component, Attr(whole, str(index)))
            else:
                self.visit(component)

    def on_switch_label(self, node: Node) -> None:
        for child in node.named_children:
            if child.type != "identifier":  # a constant of an enum, which is not in scope
                self.visit(child)

    def on_local_variable_declaration(self, node: Node) -> None:
        declared = self.type(node.child_by_field_name("type"))
        for declarator in node.children_by_field_name("declarator"):
            self._variable(declarator, declared)

    def on_resource(self, node: Node) -> None:
        if declared := node.child_by_field_name("type"):
            self._variable(node, self.type(declared))
        else:
            self.children(node)

    def on_enhanced_for_statement(self, node: Node) -> None:
        count = len(self.shadowed)
        declared = self.dimensioned(self.type(node.child_by_field_name("type")), node)
        items = self.visit(node.child_by_field_name("value"))
        self.local(node.child_by_field_name("name"), declared, Step(items, v.ITERATE))
        self.visit(node.child_by_field_name("body"))
        self.unbind(count)

    def on_catch_formal_parameter(self, node: Node) -> None:
        caught = [self.type(each) for each in parts(child_of(node, "catch_type"))]
        self.local(node.child_by_field_name("name"), self.common(caught))

    def on_labeled_statement(self, node: Node) -> None:
        self.visit(operand(node))

    def on_string_literal(self, node: Node) -> Expr:
        return self.string

    def on_true(self, node: Node) -> Expr:
        return self.boolean

    def on_decimal_integer_literal(self, node: Node) -> Expr:
        return _LONG if self.source[node.end_byte - 1] in b"lL" else _INT

    def on_decimal_floating_point_literal(self, node: Node) -> Expr:
        return v.builtin("float" if self.source[node.end_byte - 1] in b"fF" else "double")

    def on_break_statement(self, node: Node) -> None:
        """A label is no variable."""

    on_continue_statement = on_break_statement
    on_false = on_true
    on_update_expression = on_unary_expression
    on_hex_integer_literal = on_octal_integer_literal = on_decimal_integer_literal
    on_binary_integer_literal = on_decimal_integer_literal
    on_for_statement = on_catch_clause = on_try_with_resources_statement = Definitions.on_block
    on_switch_block = on_switch_rule = Definitions.on_block

    def _variable(self, declarator: Node, declared: Expr) -> None:
        declared = self.dimensioned(declared, declarator)
        value = self.value(declarator.child_by_field_name("value"), declared)
        self.local(declarator.child_by_field_name("name"), declared, value)

    def _qualified_super(self, named: Expr) -> Expr:
        """`Named.super` is an interface itself, but the base of a class."""
        return Positional(v.SUPER, (v.IN_INTERFACES,), (Of(named),))
