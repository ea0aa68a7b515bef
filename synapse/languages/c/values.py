"""Expressions and statements."""

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Call,
    Cast,
    Expr,
    Function,
    Local,
    Of,
    Positional,
    Step,
    either,
)
from synapse.languages.c import vocabulary as c
from synapse.languages.c.names import Variable, path_of
from synapse.languages.c.standard import KEYWORDS
from synapse.languages.c.types import Declarator, Types, instance

_INT, _DOUBLE, _BOOL, _CHAR = map(c.primitive, ("int", "double", "bool", "char"))
_STRING, _NULL = c.pointer(_CHAR), c.primitive("nullptr")
_WIDE_STRING = c.pointer(c.primitive("wchar_t"))
_NAMES = frozenset({"identifier", "qualified_identifier", "template_function"})
_CASTS = frozenset({"static_cast", "dynamic_cast", "const_cast", "reinterpret_cast"})
_POINTER_MAKERS = frozenset({"make_unique", "make_shared"})
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


class Values(Types):
    def on_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        if variable := self.variables.get(name):
            return variable.value
        return self.reference(self.lookup(c.VALUE, name), node.start_byte)

    def on_qualified_identifier(self, node: Node) -> Expr:
        return self.named(node, c.VALUE)[0]

    on_template_function = on_qualified_identifier

    def on_type_descriptor(self, node: Node) -> Expr:
        return self.type_of(node)

    on_type_identifier = on_template_type = on_type_descriptor

    def on_this(self, node: Node) -> Expr:
        return c.pointer(Of(self.receiver)) if self.receiver else UNKNOWN

    def on_number_literal(self, node: Node) -> Expr:
        return _DOUBLE if "." in self.text(node) else _INT

    def on_string_literal(self, node: Node) -> Expr:
        return _WIDE_STRING if self.plain[node.start_byte] == ord("L") else _STRING

    on_raw_string_literal = on_string_literal

    def on_concatenated_string(self, node: Node) -> Expr:
        self.children(node)
        return _STRING

    def on_char_literal(self, node: Node) -> Expr:
        return _CHAR

    def on_true(self, node: Node) -> Expr:
        return _BOOL

    on_false = on_true

    def on_null(self, node: Node) -> Expr:
        return _NULL

    def on_attribute_declaration(self, node: Node) -> None:
        """The names in an attribute are the compiler's."""

    def on_call_expression(self, node: Node) -> Expr:
        function = node.child_by_field_name("function")
        listed = node.child_by_field_name("arguments")
        if function is None:
            return UNKNOWN
        kind, at = function.type, function.start_byte
        types: tuple[Expr, ...] = ()
        if kind == "field_expression":
            callee, types, at = self._field(function)
        elif kind == "primitive_type":
            self.children(listed)
            return self.type_of(function)
        elif kind == "parenthesized_expression":
            callee = Positional(c.UNLESS_TYPE, (), (self.visit(function),))
        elif kind not in _NAMES:
            callee = self.visit(function)
        elif variable := self.variables.get(self.text(function)):
            callee = variable.value
        else:
            last = path_of(function)[-1] or function
            name, at = self.spelled(last), last.start_byte
            callee, types = self.named(function, c.CALLEE, refer=False)
            if name in KEYWORDS:
                given = self.arguments(listed)
                return Cast(types[0], *given[:1]) if name in _CASTS and types and given else UNKNOWN
            if name in _POINTER_MAKERS and types:
                given = self.arguments(listed)
                self.construct(types[0], given, at)
                return self.call(Call(callee, given, (), types), at)
        return self.call(Call(callee, self.arguments(listed), (), types), at)

    def on_field_expression(self, node: Node) -> Expr:
        return self.slot(self._field(node)[0])

    def on_subscript_expression(self, node: Node) -> Expr:
        base, *indices = (self.visit(child) for child in node.named_children)
        return self.slot(Step(base, c.SUBSCRIPT)) if indices else UNKNOWN

    def on_pointer_expression(self, node: Node) -> Expr:
        step = c.DEREFERENCE if self.plain[node.start_byte] == ord("*") else c.ADDRESS
        return self.slot(Step(self.visit(node.child_by_field_name("argument")), step))

    def on_parenthesized_expression(self, node: Node) -> Expr:
        values = [self.visit(child) for child in node.named_children]
        return values[-1] if values else UNKNOWN

    def on_cast_expression(self, node: Node) -> Expr:
        wanted = self.type_of(node.child_by_field_name("type"))
        return self._typed(wanted, self.visit(node.child_by_field_name("value")))

    def on_conditional_expression(self, node: Node) -> Expr:
        return self.slot(either(*[self.visit(child) for child in node.named_children][1:]))

    def on_binary_expression(self, node: Node) -> Expr:
        # A chain leans left, and can be far longer than the stack is deep.
        operator = node.child_by_field_name("operator")
        operands = []
        left: Node | None = node
        while left is not None and left.type == "binary_expression":
            operands.append(left.child_by_field_name("right"))
            left = left.child_by_field_name("left")
        for operand in (left, *reversed(operands)):
            self.visit(operand)
        return _BOOL if operator and operator.type in _TESTS else UNKNOWN

    def on_assignment_expression(self, node: Node) -> Expr:
        left = node.child_by_field_name("left")
        target = self.visit(left)
        value = self.visit(node.child_by_field_name("right"))
        if left and left.type == "identifier" and (local := self.variables.get(self.text(left))):
            local.value = self._typed(local.type, value)
            return local.value
        return target

    def on_initializer_list(self, node: Node) -> None:
        for child in node.named_children:
            if child.type != "number_literal":
                self.visit(child)

    def on_new_expression(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        made = self.type_of(written)
        self.children(node.child_by_field_name("placement"))
        self.children(node.child_by_field_name("declarator"))
        given = self.arguments(node.child_by_field_name("arguments"))
        if written:
            self.construct(made, given, (path_of(written)[-1] or written).start_byte)
        return c.pointer(made)

    def on_compound_literal_expression(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        made = self.type_of(written)
        given = self.arguments(node.child_by_field_name("value"))
        if written and written.type != "type_descriptor":
            self.construct(made, given, (path_of(written)[-1] or written).start_byte)
        return made

    def on_field_initializer(self, node: Node) -> None:
        name, *rest = node.named_children
        given = self.arguments(rest[0] if rest else None)
        self.construct(instance(*self.named(name, c.TYPE, refer=False)), given, name.start_byte)

    def on_lambda_expression(self, node: Node) -> Expr:
        saved = self.enter()
        self.type_parameters(node.child_by_field_name("template_parameters"))
        self.children(node.child_by_field_name("captures"))
        function = Function()
        if declarator := node.child_by_field_name("declarator"):
            function = self.parameters(declarator, bind=True)[0]
            function = replace(function, returns=self.result_of(declarator, UNKNOWN))
        self.children(node.child_by_field_name("body"))
        self.leave(saved)
        return self.slot(function)

    def on_lambda_capture_initializer(self, node: Node) -> None:
        value = self.visit(node.child_by_field_name("right"))
        self.variables[self.text(node.child_by_field_name("left"))] = Variable(value, value)

    def on_compound_statement(self, node: Node) -> None:
        saved = self.enter()
        for child in node.named_children:
            self.catch_up(child.start_byte)
            self.visit(child)
        self.leave(saved)

    on_for_statement = on_if_statement = on_while_statement = on_compound_statement
    on_switch_statement = on_compound_statement

    def on_catch_clause(self, node: Node) -> None:
        saved = self.enter()
        self.parameters(node, bind=True)
        self.visit(node.child_by_field_name("body"))
        self.leave(saved)

    on_requires_expression = on_attribute_declaration

    def on_for_range_loop(self, node: Node) -> None:
        saved = self.enter()
        self.visit(node.child_by_field_name("initializer"))
        base = self.type_of(node.child_by_field_name("type"))
        element = self.slot(Step(self.visit(node.child_by_field_name("right")), c.ELEMENT))
        self.bind(self.declarator(node.child_by_field_name("declarator"), base), base, element)
        self.visit(node.child_by_field_name("body"))
        self.leave(saved)

    def bind(self, declarator: Declarator, base: Expr, value: Expr) -> None:
        """Declare a local. Where its `base` type is unknown, as `auto` is, its value tells."""
        name = declarator.name
        if name is None:
            return
        if name.type == "structured_binding_declarator":
            for index, part in enumerate(name.named_children):
                item = self.slot(Step(value, str(index)))
                self.variables[self.text(part)] = Variable(item, item)
        elif base is UNKNOWN:
            # What it holds now says nothing of the function that it will point to.
            held = Positional(c.OBJECT, (), (value,))
            self.variables[self.text(name)] = Variable(held, self._typed(held, value))
        else:
            declared = declarator.type
            self.variables[self.text(name)] = Variable(declared, self._typed(declared, value))

    def arguments(self, listed: Node | None) -> tuple[Expr, ...]:
        return tuple([self.visit(child) for child in listed.named_children]) if listed else ()

    def construct(self, made: Expr, given: tuple[Expr, ...], at: int) -> None:
        if type(made) is Of and type(made.type) is not type(c.POINTER):
            self.call(Call(Positional(c.CONSTRUCTS, (), (made,)), given), at)

    def _typed(self, declared: Expr, value: Expr) -> Expr:
        """`declared`, holding on to `value` if that may be the result of a call."""
        if type(value) is Cast:
            value = value.value
        if type(value) is Local and type(self.slots[value.index]) in (Call, Cast, Step):
            return self.slot(Cast(declared, value))
        return self.slot(declared) if type(declared) is Positional else declared

    def _field(self, node: Node) -> tuple[Expr, tuple[Expr, ...], int]:
        """A member access, its template arguments and the start of its name."""
        base = self.visit(node.child_by_field_name("argument"))
        field, operator = node.child_by_field_name("field"), node.child_by_field_name("operator")
        if field is None or operator is None or operator.type.endswith("*"):
            return UNKNOWN, (), node.start_byte
        kind = field.type
        if kind == "qualified_identifier":
            return *self.named(field, c.VALUE, refer=False), field.start_byte
        if operator.type == "->":
            base = Step(base, c.ARROW)
        if kind == "field_identifier":
            return Attr(base, self.text(field)), (), field.start_byte
        member = OUTSIDE if field.is_missing else Attr(base, self.spelled(field))
        return member, self.template_arguments(field), field.start_byte
