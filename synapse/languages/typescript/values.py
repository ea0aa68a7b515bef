"""Expressions: names, members, calls, literals and JSX."""

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    SELF,
    UNKNOWN,
    Attr,
    Call,
    Cast,
    Expr,
    Import,
    Item,
    Local,
    Positional,
    Step,
    Super,
    Tuple,
    TypeOf,
    Var,
    either,
)
from synapse.facts.file import EdgeKind
from synapse.languages.typescript import names as n
from synapse.languages.typescript.functions import FUNCTIONS, Argument, Functions, parameter_of
from synapse.languages.typescript.scopes import first_operand, operands
from synapse.languages.walker import Syntax

_OPERATIONS = frozenset({"binary_expression", "unary_expression", "await_expression"})
_TAKE_A_TYPE = frozenset({"object", "array", "ternary_expression", "parenthesized_expression"})
_LONGEST_TUPLE = 6


class Values(Functions):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.narrows_members = False  # whether frames may have names such as `this.cart`

    def on_identifier(self, node: Node) -> Expr:
        return self.use(self.text(node), node.start_byte)

    on_shorthand_property_identifier = on_identifier

    def on_this(self, node: Node) -> Expr:
        return self.this

    def on_super(self, node: Node) -> Expr:
        if type(self.this) is TypeOf and self.owner:
            return self.owner.base
        own = self.this
        return Super(own.bound if type(own) is Var and own.name == SELF else own)

    def on_string(self, node: Node) -> Expr:
        return OUTSIDE

    on_number = on_regex = on_true = on_false = on_string

    def on_template_string(self, node: Node) -> Expr:
        self.children(node)
        return OUTSIDE

    def on_comment(self, node: Node) -> None:
        """Nothing in it, or in the other leaves below, can become an edge."""

    on_jsx_closing_element = on_jsx_text = on_break_statement = on_continue_statement = on_comment

    def on_parenthesized_expression(self, node: Node) -> Expr:
        value: Expr = UNKNOWN
        for child in operands(node):
            value = self.visit(child)
        return value

    on_sequence_expression = on_jsx_expression = on_parenthesized_expression

    def on_non_null_expression(self, node: Node) -> Expr:
        inner, awaits = self._last_operand(first_operand(node))
        value = self.visit(inner)
        return Step(value, n.AWAIT) if awaits else value

    def on_instantiation_expression(self, node: Node) -> Expr:
        self.type_arguments(node)
        return self.visit(first_operand(node))

    def on_await_expression(self, node: Node) -> Expr:
        value = self.visit(first_operand(node))
        return value if value is UNKNOWN else Step(value, n.AWAIT)

    def on_as_expression(self, node: Node) -> Expr:
        parts = operands(node)
        declared = self.visit(parts[1]) if len(parts) > 1 else UNKNOWN
        value = self.value(parts[0] if parts else None, declared)
        return value if declared is UNKNOWN else Cast(declared, value)

    def on_satisfies_expression(self, node: Node) -> Expr:
        value = self.on_as_expression(node)
        return value.value if type(value) is Cast else value

    def on_type_assertion(self, node: Node) -> Expr:
        parts = operands(node)
        if len(parts) != 2:
            return UNKNOWN
        declared = self.visit(first_operand(parts[0]))
        return Cast(declared, self.value(parts[1], declared))

    def array(self, node: Node, expected: Expr = UNKNOWN) -> Expr:
        each = expected if expected is UNKNOWN else Step(expected, n.ITERATE)
        items: list[Expr] = []
        spread = False
        for child in operands(node):
            if child.type == "spread_element":
                spread = True
                items.append(Step(self.visit(first_operand(child)), n.ITERATE))
            else:
                items.append(self.value(child, each))
        if spread or not 1 < len(items) <= _LONGEST_TUPLE or not self._may_be_tuple(node):
            return n.library("Array", either(*items))
        return Tuple(tuple(items))

    on_array = array

    def on_subscript_expression(self, node: Node) -> Expr:
        base = self.visit(node.child_by_field_name("object"))
        index = node.child_by_field_name("index")
        self.visit(index)
        if base is UNKNOWN or index is None:
            return UNKNOWN
        base, kind, text = self.slot(base), index.type, self.text(index)
        if kind == "string":
            return Attr(base, text[1:-1])
        if kind == "number" and text.isdecimal() and len(text) < 4:
            return Cast(Item(base, int(text)), Step(base, n.INDEX))
        if kind == "identifier" or text.startswith("Symbol."):  # maybe a computed member's name
            return Cast(Step(base, n.INDEX), Attr(base, f"[{text}]"))
        return Step(base, n.INDEX)

    def on_member_expression(self, node: Node) -> Expr:
        member, at = self.member(node)
        if type(member) is Attr:
            member = UNKNOWN if member.base is UNKNOWN else self.reference(member, at)
        narrowed = self.find(self.text(node)) if self.narrows_members else None
        return narrowed.expr if narrowed else member

    def member(self, node: Node) -> tuple[Expr, int]:
        """A member expression without a reference to it, and where its name starts."""
        holder, name = node.child_by_field_name("object"), node.child_by_field_name("property")
        base, text, at = self.visit(holder), self.text(name), (name or node).start_byte
        if base is OUTSIDE:
            if text == "exports" and self.text(holder) == "module":
                return self.global_name(text), at
            is_global = self.text(holder) in n.GLOBAL_OBJECTS
            return Cast(self.global_name(text), OUTSIDE) if is_global else OUTSIDE, at
        if text == "constructor":
            return TypeOf(base), at
        return Attr(base, text), at

    def callee(self, node: Node | None) -> tuple[Expr, int]:
        if node is None:
            return UNKNOWN, 0
        kind = node.type
        if kind == "identifier":
            return self.lookup(self.text(node)), node.start_byte
        if kind == "member_expression":
            return self.member(node)
        if kind == "non_null_expression":
            return self.callee(self._last_operand(first_operand(node))[0])
        if kind == "parenthesized_expression" and node.named_child_count == 1:
            return self.callee(node.named_child(0))
        if kind == "super":
            return self.owner.base if self.owner else UNKNOWN, node.start_byte
        return self.visit(node), node.start_byte

    def on_call_expression(self, node: Node) -> Expr:
        function, awaits = self._last_operand(node.child_by_field_name("function"))
        if (imported := self.loaded(node, function)) is not None:
            return imported
        callee, at = self.callee(function)
        result = self.invocation(node, callee, at)
        return Step(result, n.AWAIT) if awaits else result

    def on_new_expression(self, node: Node) -> Expr:
        callee, at = self.callee(node.child_by_field_name("constructor"))
        made = self.invocation(node, callee, at)
        if callee is OUTSIDE:
            return OUTSIDE
        prototype = Attr(callee, "prototype")  # of a function, or of a dependency's class
        return self.slot(Cast(made, prototype))

    def invocation(self, node: Node, callee: Expr, at: int) -> Expr:
        """The call or construction `node`, whose callee has been read."""
        type_args = self.type_arguments(node)
        listed = node.child_by_field_name("arguments")
        if callee is OUTSIDE:
            self.children(listed)
            return UNKNOWN
        reserved: Local | None = None
        args: list[Expr] = []
        for argument in listed.named_children if listed else ():
            kind = argument.type
            if kind in FUNCTIONS:
                reserved = reserved or self.reserve()
                args.append(self.function_value(argument, Argument(reserved, len(args), callee)))
            elif kind in _TAKE_A_TYPE:
                args.append(self.value(argument, parameter_of(callee, len(args))))
            elif kind != "comment":
                args.append(self.visit(argument))
        return self.call(Call(callee, tuple(args), (), type_args), at, reserved)

    def loaded(self, call: Node, function: Node | None) -> Expr | None:
        """The value of `require("x")` or `import("x")`; `None` for any other call."""
        if function is None or function.end_byte - function.start_byte not in (6, 7):
            return None
        name = self.text(function)
        if name != "import" and name != "require":
            return None
        argument = first_operand(call.child_by_field_name("arguments"))
        if argument is None or not is_constant_text(argument):
            self.visit(call.child_by_field_name("arguments"))
            return UNKNOWN
        module = self.imported(argument)
        if name == "require":
            return Positional(n.REQUIRE, operands=(module,))
        return n.library("Promise", module)

    def imported(self, source: Node) -> Import:
        module = Import(self.path, self.text(source)[1:-1])
        self.link(EdgeKind.IMPORTS, module, source.start_byte)
        return module

    def on_jsx_opening_element(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        if name is None:
            return
        intrinsic = (
            name.type != "member_expression" and not self.text(name).lstrip("_$")[:1].isupper()
        )
        callee, at = (OUTSIDE, 0) if intrinsic else self.callee(name)
        self.type_arguments(node)
        props = parameter_of(callee, 0)
        for attribute in node.children_by_field_name("attribute"):
            parts = operands(attribute)
            if attribute.type != "jsx_attribute":
                self.children(attribute)
            elif len(parts) == 2 and parts[1].type == "jsx_expression":
                expected = UNKNOWN if intrinsic else Attr(props, self.text(parts[0]))
                self.value(first_operand(parts[1]), expected)
            elif len(parts) == 2:
                self.visit(parts[1])
        if callee is not OUTSIDE:
            self.call(Call(callee, (UNKNOWN,)), at)

    on_jsx_self_closing_element = on_jsx_opening_element

    def _last_operand(self, node: Node | None) -> tuple[Node | None, bool]:
        """The grammar reads `a - b!` as `(a - b)!`, and `await f<T>()` as `(await f)<T>()`.

        Gives the operand that the suffix belongs to, and whether an `await` stands before it.
        """
        awaits = False
        while node is not None and node.type in _OPERATIONS:
            awaits = node.type == "await_expression"
            self.visit(node.child_by_field_name("left"))
            node = node.child_by_field_name("right") or first_operand(node)
        return node, awaits

    def _may_be_tuple(self, array: Node) -> bool:
        """An argument stays an array, so that generic functions can tell the type of its items."""
        return array.parent is not None and array.parent.type != "arguments"


def is_constant_text(node: Node) -> bool:
    if node.type == "template_string":
        return all(child.type != "template_substitution" for child in node.named_children)
    return node.type == "string"
