"""The expressions of C#."""

from itertools import pairwise

from tree_sitter import Node

from synapse.facts.expressions import (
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
    TypeOf,
)
from synapse.languages.csharp.patterns import Patterns
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import Argument, child_of, operand, parts
from synapse.languages.walker import Syntax

_LAMBDAS = frozenset({"lambda_expression", "anonymous_method_expression"})
_ACCESSES = frozenset({"member_access_expression", "member_binding_expression"})
_INTEGERS = {"": "int", "u": "uint", "l": "long"}
_REALS = {"f": "float", "m": "decimal"}


class Values(Patterns):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self._subject: Expr = UNKNOWN  # what stands before the innermost `?.`
        self.local_functions: set[Local] = set()

    def value(self, node: Node | None, expected: Expr | Argument) -> Expr:
        kind = node.type if node else ""
        if node and kind in _LAMBDAS:
            params = node.child_by_field_name("parameters")
            listed = [params] if params and params.type == "implicit_parameter" else parts(params)
            function = self.function(listed, operand(node), expected)
            # `delegate { }` takes whatever it is given.
            return function if params else Function(variadic=True)
        if node is None or isinstance(expected, Argument):
            return self.visit(node)
        if kind == "arrow_expression_clause":
            return self.value(operand(node), expected)
        if kind == "implicit_object_creation_expression":
            return self._create(node, expected, node.start_byte)
        if kind == "initializer_expression":
            self._initialise(node, expected)
            return expected
        if kind == "collection_expression":
            for element in parts(node):
                inner = operand(element)
                self.value(inner and operand(inner), Step(expected, v.ITERATE))
            return expected
        return self.visit(node)

    def invoke(
        self, callee: Expr, arguments: Node | None, at: int, types: tuple[Expr, ...] = ()
    ) -> Local:
        result = self.reserve()
        return self.call(self._arguments(callee, arguments, types, result), at, result)

    def on_lambda_expression(self, node: Node) -> Expr:
        return self.value(node, UNKNOWN)

    def on_implicit_object_creation_expression(self, node: Node) -> Expr:
        return self.value(node, UNKNOWN)

    def on_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        found = self.names.get(name)
        if found is None:
            return self.reference(Positional(v.NAME, (self.context, name)), node.start_byte)
        if type(found) is Local and found in self.local_functions:
            self.reference(found, node.start_byte)
        return found

    def on_generic_name(self, node: Node) -> Expr:
        return self.type(node)

    def on_member_access_expression(self, node: Node) -> Expr:
        receiver, name = self._receiver(node), node.child_by_field_name("name") or node
        if name.type == "generic_name":
            found = self.reference(Attr(receiver, self.dotted(name)[0][0]), name.start_byte)
            return Of(found, tuple(map(self.type, parts(operand(name)))))
        return self.reference(Attr(receiver, self.name(name)), name.start_byte)

    def on_conditional_access_expression(self, node: Node) -> Expr:
        subject = self.visit(node.child_by_field_name("condition"))
        around, self._subject = self._subject, subject
        found = self.visit(operand(node))
        self._subject = around
        return found

    def on_invocation_expression(self, node: Node) -> Expr:
        named = node.child_by_field_name("function") or node
        arguments, receiver = node.child_by_field_name("arguments"), None
        if named.type in _ACCESSES:
            receiver, named = self._receiver(named), named.child_by_field_name("name") or named
        elif named.type not in ("identifier", "generic_name"):
            callee = UNKNOWN if named == node else self.visit(named)
            return self.invoke(callee, arguments, named.start_byte)
        types: tuple[Expr, ...] = ()
        if named.type == "generic_name":
            types, named = tuple(map(self.type, parts(operand(named)))), named.children[0]
        name = self.name(named)
        if receiver is None and name == "nameof":
            self.children(arguments)
            return self.string
        local = self.names.get(name) if receiver is None else None
        return self.invoke(local or self.method(name, receiver), arguments, named.start_byte, types)

    def on_element_access_expression(self, node: Node) -> Expr:
        indexer = self.method(v.INDEXER, self._receiver(node))
        subscript = node.child_by_field_name("subscript") or node
        return self.invoke(indexer, subscript, subscript.start_byte)

    def on_object_creation_expression(self, node: Node) -> Expr:
        named = node.child_by_field_name("type")
        at = self.dotted(named)[1].start_byte if named else node.start_byte
        return self._create(node, self.type(named, refers=False), at)

    def on_array_creation_expression(self, node: Node) -> Expr:
        made = self.type(node.child_by_field_name("type"))
        self._initialise(child_of(node, "initializer_expression"), made)
        return made

    def on_implicit_array_creation_expression(self, node: Node) -> Expr:
        return v.builtin(v.ARRAY, self.common([self.visit(item) for item in parts(operand(node))]))

    def on_anonymous_object_creation_expression(self, node: Node) -> Expr:
        fields, label = {}, ""
        children = [child for child in node.children if not child.is_extra]
        for child, after in pairwise(children[1:]):
            if after.type == "=":
                label = self.name(child)
            elif child.is_named:
                fields[label or self.text(child)[-80:].rpartition(".")[2]] = self.visit(child)
                label = ""
        return v.record(tuple(fields), tuple(fields.values()))

    def on_tuple_expression(self, node: Node) -> Expr:
        items = parts(node)
        labels = [self.name(item.child_by_field_name("name")) for item in items]
        return v.record(tuple(labels), tuple([self.visit(operand(item)) for item in items]))

    def on_with_expression(self, node: Node) -> Expr:
        original = self.visit(node.child(0))
        for change in node.named_children:
            if change.type == "with_initializer":
                self._set(original, change.child(0), operand(change))
        return original

    def on_assignment_expression(self, node: Node) -> Expr:
        left = node.child_by_field_name("left")
        if left and left.type in ("declaration_expression", "tuple_expression"):
            self.match(left, self.visit(node.child_by_field_name("right")))
            return UNKNOWN
        return super().on_assignment_expression(node)

    def on_await_expression(self, node: Node) -> Expr:
        return self.slot(Step(self.visit(operand(node)), v.AWAIT))

    def on_as_expression(self, node: Node) -> Expr:
        value = self.visit(node.child_by_field_name("left"))
        return Cast(self.type(node.child_by_field_name("right")), value)

    def on_conditional_expression(self, node: Node) -> Expr:
        return self.choice(node)

    def on_typeof_expression(self, node: Node) -> Expr:
        self.type(node.child_by_field_name("type"))
        return Of(self.named(("System", "Type"), self.module))

    def on_default_expression(self, node: Node) -> Expr:
        return self.type(node.child_by_field_name("type"))

    def on_string_literal(self, node: Node) -> Expr:
        return self.string

    def on_interpolated_string_expression(self, node: Node) -> Expr:
        self.children(node)
        return self.string

    def on_boolean_literal(self, node: Node) -> Expr:
        return self.boolean

    def on_integer_literal(self, node: Node) -> Expr:
        text = self.text(node).lower()
        return v.builtin(_INTEGERS.get(text[len(text.rstrip("ul")) :], "ulong"))

    def on_real_literal(self, node: Node) -> Expr:
        return v.builtin(_REALS.get(self.text(node)[-1:].lower(), "double"))

    def on_preproc_if(self, node: Node) -> None:
        """The symbols of the preprocessor name nothing in the program."""

    def visit(self, node: Node | None) -> Expr:
        if node is None or node.is_named:
            return super().visit(node)
        if node.type == "base":
            return Positional(v.SUPER, (), (self.this,))
        return self.this if node.type == "this" else UNKNOWN

    on_anonymous_method_expression = on_lambda_expression
    on_predefined_type = on_qualified_name = on_alias_qualified_name = on_generic_name
    on_member_binding_expression = on_member_access_expression
    on_element_binding_expression = on_element_access_expression
    on_stackalloc_expression = on_array_creation_expression
    on_verbatim_string_literal = on_raw_string_literal = on_string_literal
    on_preproc_elif = on_preproc_else = on_preproc_pragma = on_preproc_define = on_preproc_if
    on_prefix_unary_expression = on_postfix_unary_expression = Patterns.on_parenthesized_expression
    on_ref_expression = on_checked_expression = on_argument = Patterns.on_parenthesized_expression
    on_labeled_statement = Patterns.on_parenthesized_expression

    def _receiver(self, access: Node) -> Expr:
        before = access.child_by_field_name("expression")
        return self.visit(before) if before else self._subject

    def _arguments(
        self, callee: Expr, listed: Node | None, types: tuple[Expr, ...], result: Local
    ) -> Call:
        args: list[Expr] = []
        keywords: list[Expr] = []
        waiting: list[tuple[int, Node]] = []  # what takes its type from the chosen overload
        for argument in parts(listed):
            given = operand(argument)
            if argument.child_count > 1 and argument.child_by_field_name("name"):
                keywords.append(self.visit(given))
            elif given and _is_target_typed(given):
                waiting.append((len(args), given))
                args.append(UNKNOWN)
            else:
                args.append(self.value(given, Argument(result, len(args))))
        call = Call(callee, tuple(args), tuple(keywords), types)
        for position, given in waiting:
            expected = self.slot(Positional(v.EXPECTED, (str(position),), (call,)))
            if name := given.child_by_field_name("name"):
                self.local(name, expected)
            else:
                self.value(given, expected)
        return call

    def _create(self, node: Node, made: Expr, at: int) -> Expr:
        result = self.reserve()
        call = self._arguments(TypeOf(made), child_of(node, "argument_list"), (), result)
        self.construct(made, call, at, result)
        self._initialise(child_of(node, "initializer_expression"), result)
        return result

    def _initialise(self, initializer: Node | None, made: Expr) -> None:
        element = Step(made, v.ITERATE)
        for item in parts(initializer):
            left = item.child_by_field_name("left")
            if left and item.type == "assignment_expression":
                self._set(made, left, item.child_by_field_name("right"))
            else:
                self.value(item, UNKNOWN if item.type == "initializer_expression" else element)

    def _set(self, made: Expr, member: Node | None, value: Node | None) -> None:
        target: Expr = UNKNOWN
        if member and member.type == "identifier":
            target = self.reference(Attr(made, self.name(member)), member.start_byte)
        elif member:
            target = self.invoke(self.method(v.INDEXER, made), member, member.start_byte)
        self.value(value, target)


def _is_target_typed(argument: Node) -> bool:
    """Whether an argument is `new()`, `[...]` or `out var x`."""
    if argument.type == "declaration_expression":
        return argument.children[0].type == "implicit_type"
    return argument.type in ("implicit_object_creation_expression", "collection_expression")
