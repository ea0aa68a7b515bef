"""Global variables, fields and initialisers."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Call, Expr, Positional, Scope
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.c import vocabulary as c
from synapse.languages.c.names import path_of
from synapse.languages.c.types import Declarator, innermost
from synapse.languages.c.values import Values


class Variables(Values):
    members = ""  # the scope of the class whose body this is
    template: tuple[int, tuple[str, ...]] | None = None  # the start and parameters of one just read

    def take_template(self, node: Node) -> tuple[tuple[int, int], tuple[str, ...]]:
        """The span of a definition with the `template` before it, and its type parameters."""
        start, generics = self.template or (node.start_byte, ())
        self.template = None
        return (start, node.end_byte), generics

    def field(self, declarator: Node, base: Expr) -> None:
        found = self.declarator(declarator, base)
        self.visit(found.value)
        if found.name:
            self.publish(self.text(found.name), c.VARIABLE, found.type, members=self.members)

    def global_variable(
        self, node: Node, declarator: Node, words: list[bytes], base: Expr | None
    ) -> None:
        written = node.child_by_field_name("type")
        span, _ = self.take_template(node)
        name = innermost(declarator)[0]
        if name is None or name.is_missing or name.type == "structured_binding_declarator":
            self.visit(declarator)
            return
        if b"extern" in words and declarator.type != "init_declarator":
            found = self.declarator(declarator, base or self.type_of(written))
            self.publish(self.text(name), c.VARIABLE, found.type, flags=c.DECLARED)
            return
        *scopes, last = path_of(name)
        last = last or name
        if base or len(node.children_by_field_name("declarator")) > 1:
            span = declarator.byte_range
        value = declarator.child_by_field_name("value")
        definition = self.begin(
            self.spelled(last),
            "constant" if b"const" in words or b"constexpr" in words else "variable",
            span,
            last.start_byte,
            (declarator.named_children[0] if value else declarator).end_byte,
            qualifier=".".join(self.spelled(scope) for scope in scopes if scope),
        )
        base = base or self.type_of(written)
        found = self.declarator(declarator, base)
        saved = self.enter()
        if scopes:
            self.places = (self.along(scopes, c.TYPE)[0], *self.places)
        held = self.initialise(found, written)
        self.leave(saved)
        if not scopes:
            declared = Positional(c.OBJECT, (), (held,)) if base is UNKNOWN else found.type
            flags = c.INTERNAL if b"static" in words else ""
            self.publish(definition.name, c.VARIABLE, declared, symbol=definition.id, flags=flags)
            if not flags:
                self.export(definition)
        self.end()

    def export(self, definition: Definition) -> None:
        if not self.internal:
            definition.tags += ("exported",)
            self.link(EdgeKind.EXPORTS, Scope("", definition.id))

    def initialise(self, found: Declarator, written: Node | None) -> Expr:
        value = found.value
        if value is None or written is None or found.shape:
            return self.visit(value)
        braced = value.type == "initializer_list" and self._last_mark(value) != b"="
        if value.type != "argument_list" and not braced:
            return self.visit(value)
        given = self.arguments(value)
        self.construct(found.type, given, (path_of(written)[-1] or written).start_byte)
        return given[0] if given and found.type is UNKNOWN else UNKNOWN

    def _last_mark(self, node: Node) -> bytes:
        return self.plain[max(0, node.start_byte - 200) : node.start_byte].rstrip()[-1:]

    def misread_arguments(self, function: Node, statement: Node) -> tuple[Expr, ...] | None:
        """The arguments of `T x(a, b())`, which the grammar takes for a prototype."""
        listed = function.child_by_field_name("parameters")
        parameters = listed.named_children if listed else []
        if not parameters or self.path.endswith(".c") or self.text(statement).startswith("extern"):
            return None
        given = [self._misread(parameter) for parameter in parameters]
        return None if None in given else tuple(value for value in given if value)

    def _misread(self, parameter: Node) -> Expr | None:
        name = parameter.child_by_field_name("type")
        if name is None or name.type not in ("type_identifier", "qualified_identifier"):
            return UNKNOWN if name and name.type == "template_type" else None
        rest = parameter.child_by_field_name("declarator")
        variable = self.variables.get(self.text(name))
        if rest is None or rest.type != "abstract_function_declarator":
            value = variable.value if variable else self.named(name, c.VALUE)[0]
            return UNKNOWN if rest else value
        listed = rest.child_by_field_name("parameters")
        given = [self._misread(each) or UNKNOWN for each in listed.named_children] if listed else []
        callee = variable.value if variable else self.named(name, c.CALLEE, refer=False)[0]
        return self.call(Call(callee, tuple(given)), (path_of(name)[-1] or name).start_byte)
