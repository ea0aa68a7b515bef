"""The types of C#, and the patterns and declarations that bind locals."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Attr, Expr, Of, Step
from synapse.languages.csharp.rules import CSHARP
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import operand, parts
from synapse.languages.nominal.definitions import Definitions

_NAMED = frozenset({"identifier", "generic_name", "qualified_name", "alias_qualified_name"})
_WRAPPERS = frozenset({"nullable_type", "ref_type", "pointer_type", "scoped_type"})
_POSITIONAL = frozenset(
    {
        "parenthesized_variable_designation",
        "tuple_expression",
        "tuple_pattern",
        "positional_pattern_clause",
    }
)


class Patterns(Definitions):
    dialect = CSHARP

    def type(self, node: Node | None, refers: bool = True) -> Expr:
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind == "predefined_type":
            name = self.text(node)
            if name == "object":
                return Of(self.named(("System", "Object"), self.module))
            return self.string if name == "string" else v.builtin(name)
        if kind in _NAMED:
            names, last = self.dotted(node)
            given = parts(operand(last)) if last.type == "generic_name" else ()
            args = tuple(map(self.type, given))
            if names[-1] == "Nullable`1" and args:
                return args[0]
            if names[0] == "global" and len(names) > 1:
                whole = self.named(names[1:], self.module)
                self.reference(whole, last.start_byte)
                return Of(whole, args)
            return self.instance(names, args, last.start_byte if refers else -1)
        if kind == "array_type":
            self.children(node.child_by_field_name("rank"))
            return v.builtin(v.ARRAY, self.type(node.child_by_field_name("type")))
        if kind == "function_pointer_type":
            return v.builtin("delegate*")
        if kind == "tuple_type":
            items = parts(node)
            labels = [self.text(item.child_by_field_name("name")) for item in items]
            types = [self.type(item.child_by_field_name("type")) for item in items]
            return v.record(tuple(labels), tuple(types))
        return self.type(node.child_by_field_name("type"), refers) if kind in _WRAPPERS else UNKNOWN

    def dotted(self, node: Node) -> tuple[list[str], Node]:
        """The names in `A.B<T>.C`, each with its number of type arguments, and the last node."""
        if node.type == "generic_name":
            given = operand(node)
            count = sum(child.type == "," for child in given.children) + 1 if given else 0
            return [f"{self.name(node.named_child(0))}`{count}"], node
        inner = [self.dotted(child) for child in parts(node)]
        if not inner:
            return [self.name(node)], node
        return [name for names, _ in inner for name in names], inner[-1][1]

    def match(self, node: Node | None, subject: Expr) -> None:
        """Bind the variables of a pattern, or of the left side of a deconstruction."""
        if node is None:
            return
        kind = node.type
        if kind in ("declaration_pattern", "declaration_expression", "recursive_pattern"):
            named = node.child_by_field_name("type")
            declared = self.type(named)
            if name := node.child_by_field_name("name"):
                self.local(name, declared, subject)
            for child in parts(node):
                if child not in (named, name):
                    self.match(child, subject if declared is UNKNOWN else declared)
        elif kind in _POSITIONAL:
            for index, child in enumerate(parts(node)):
                part = self.slot(Attr(subject, str(index)))
                if child.type == "identifier":
                    self.local(child, UNKNOWN, part)
                else:
                    is_wrapped = child.type in ("argument", "subpattern")
                    self.match(operand(child) if is_wrapped else child, part)
        elif kind == "property_pattern_clause":
            for child in parts(node):
                if len(sides := parts(child)) == 2:
                    self.match(sides[1], self._along(subject, sides[0]))
        elif kind == "type_pattern":
            self.type(node.child_by_field_name("type"))
        elif kind.endswith("_pattern"):
            inner = Step(subject, v.ITERATE) if kind == "list_pattern" else subject
            for child in parts(node):
                self.match(child, inner)
        else:
            self.visit(node)

    def on_is_pattern_expression(self, node: Node) -> Expr:
        subject = self.visit(node.child_by_field_name("expression"))
        self.match(node.child_by_field_name("pattern"), subject)
        return self.boolean

    def on_is_expression(self, node: Node) -> Expr:
        self.visit(node.child_by_field_name("left"))
        self.type(node.child_by_field_name("right"))
        return self.boolean

    def on_switch_statement(self, node: Node) -> None:
        subject, count = self.visit(node.child_by_field_name("value")), len(self.shadowed)
        for section in parts(node.child_by_field_name("body")):
            for child in parts(section):
                self.match(child, subject)
        self.unbind(count)

    def on_switch_expression(self, node: Node) -> Expr:
        subject, results = self.visit(node.child(0)), []
        for arm in (c for c in node.named_children if c.type == "switch_expression_arm"):
            count = len(self.shadowed)
            result = operand(arm)
            for test in parts(arm):
                if test != result:
                    self.match(test, subject)
            results.append(self.visit(result))
            self.unbind(count)
        return self.common(results)

    def on_variable_declaration(self, node: Node) -> None:
        declared = self.type(node.child_by_field_name("type"))
        for name, initial in self.declarators(node):
            value = self.value(initial, declared)
            if name.type == "identifier":
                self.local(name, declared, value)
            else:
                self.match(name, value)

    def declarators(self, node: Node) -> list[tuple[Node, Node | None]]:
        """The name and the initial value of each variable of a declaration."""
        listed = [c for c in node.named_children if c.type == "variable_declarator"]
        return [
            (c.children[0], operand(c) if c.child_count > 1 else None)
            for c in listed
            if c.child_count
        ]

    def on_declaration_expression(self, node: Node) -> Expr:
        declared = self.type(node.child_by_field_name("type"))
        self.local(node.child_by_field_name("name"), declared)
        return declared

    def on_foreach_statement(self, node: Node) -> None:
        count, left = len(self.shadowed), node.child_by_field_name("left")
        item = Step(self.visit(node.child_by_field_name("right")), v.ITERATE)
        if left and left.type == "identifier":
            self.local(left, self.type(node.child_by_field_name("type")), item)
        else:
            self.match(left, item)
        self.visit(node.child_by_field_name("body"))
        self.unbind(count)

    def on_from_clause(self, node: Node) -> None:
        """Also `join`: a range variable, the sequence it runs over, and perhaps keys."""
        name, inner = node.child_by_field_name("name"), parts(node)
        rest = inner[inner.index(name) + 1 :] if name in inner else []
        item = Step(self.visit(rest[0] if rest else None), v.ITERATE)
        self.local(name, self.type(node.child_by_field_name("type")), item)
        for key in rest[1:]:
            if key.type == "join_into_clause":
                self.local(operand(key), v.builtin("IEnumerable`1", item))
            else:
                self.visit(key)

    def on_let_clause(self, node: Node) -> None:
        self.local(node.child_by_field_name("name"), UNKNOWN, self.visit(operand(node)))

    def on_query_expression(self, node: Node) -> Expr:
        count, selected = len(self.shadowed), []
        for clause in parts(node):
            if clause.type == "identifier":  # after `into`
                self.local(clause, UNKNOWN)
            elif clause.type == "select_clause":
                selected = [self.visit(operand(clause))]
            else:
                self.visit(clause)
        self.unbind(count)
        return v.builtin("IEnumerable`1", *selected)

    on_join_clause = on_from_clause
    on_catch_declaration = on_declaration_expression
    on_for_statement = on_using_statement = Definitions.on_block
    on_catch_clause = on_fixed_statement = Definitions.on_block

    def _along(self, subject: Expr, path: Node) -> Expr:
        for name in self.dotted(path)[0]:
            subject = self.reference(Attr(subject, name), path.start_byte)
        return subject
