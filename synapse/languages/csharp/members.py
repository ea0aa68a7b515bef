"""The methods, properties and fields of C#, and its local functions."""

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import Expr, Function, Local, Positional, Step
from synapse.facts.file import EdgeKind
from synapse.languages.csharp.rules import EXTENSIONS
from synapse.languages.csharp.values import Values
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import child_of, operand, parts
from synapse.languages.nominal.definitions import Marks, spread
from synapse.languages.walker import Syntax

_VISIBLE = frozenset({"public", "protected", "internal"})


class Members(Values):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self._hoisted: dict[int, Local] = {}  # by the start of a local function
        self._extended: Function | None = None  # the receiver of the open `extension` block

    def hoist(self, statements: list[Node]) -> None:
        """Local functions can be called before they are defined."""
        for node in statements:
            if node.type == "local_function_statement":
                slot = self._hoisted[node.start_byte] = self.reserve()
                self.local_functions.add(slot)
                self.bind(self.name(node.child_by_field_name("name")), slot)

    def marks(self, node: Node) -> Marks:
        attributes: list[Node] = []
        modifiers, end = set(), node.start_byte
        for child in node.named_children:
            if child.type == "modifier":
                modifiers.add(self.text(child))
            elif child.type == "attribute_list":
                attributes += (each for each in child.named_children if each.type == "attribute")
                end = child.end_byte
            elif not child.is_extra:
                break
        return Marks(modifiers, attributes, end)

    def generics(self, node: Node) -> tuple[str, ...]:
        listed = child_of(node, "type_parameter_list")
        if listed is None:
            return ()
        bounds: dict[str, list[Node]] = {}
        for parameter in parts(listed):
            bounds[self.name(parameter.child_by_field_name("name"))] = []
        for clause in node.named_children:
            if clause.type == "type_parameter_constraints_clause":
                types = (constraint.child_by_field_name("type") for constraint in parts(clause))
                bounds.get(self.name(clause.named_child(0)), []).extend(filter(None, types))
        return self.type_parameters(bounds)

    def parameters(self, node: Node | None) -> tuple[dict[str, Expr], Function]:
        """Bind parameters. Gives their types by name, and a function that takes them."""
        listed: dict[str, Expr] = {}
        optional = 0
        # The grammar leaves the type and name of a `params` parameter loose in the list.
        spreads = node and node.child_by_field_name("type") and node
        for param in [*(p for p in parts(node) if p.type == "parameter"), *filter(None, [spreads])]:
            name = param.child_by_field_name("name")
            declared = self.type(param.child_by_field_name("type"))
            if param != spreads and param.child_count > 2:
                self.children(child_of(param, "attribute_list"))
                if (default := operand(param)) != name:
                    optional += 1
                    self.visit(default)
            listed[self.name(name) if self.name(name) not in listed else str(len(listed))] = (
                declared
            )
            self.local(name, declared)
        params = spread(list(listed.values()), bool(spreads))
        return listed, Function(params=params, optional=optional, variadic=bool(spreads))

    def on_block(self, node: Node) -> None:
        count = len(self.shadowed)
        self.hoist(node.named_children)
        super().on_block(node)
        self.unbind(count)

    def on_method_declaration(self, node: Node) -> None:
        marks, count = self.marks(node), len(self.shadowed)
        key, name = self._names(node)
        definition = self.begin(node, "method" if self.owner else "function", marks, name)
        if name == "Main" and "static" in marks.modifiers:
            definition.tags += ("entry",)
        generics = self.generics(node)
        returns = self.type(node.child_by_field_name("returns") or node.child_by_field_name("type"))
        listed = node.child_by_field_name("parameters")
        function = replace(
            self.parameters(listed)[1],
            symbol=definition.id,
            returns=returns,
            generics=generics,
            getter=listed is None,
        )
        if slot := self._hoisted.get(node.start_byte):
            self.fill(slot, function)
        elif key is not None:
            self._declare(node, key, function, marks.modifiers)
        if "async" in marks.modifiers:
            returns = Step(returns, v.AWAIT)
        self._bodies(node, returns)
        self.unbind(count)
        self.close()

    def on_constructor_initializer(self, node: Node) -> None:
        owner = next((child for child in node.children if child.type in ("this", "base")), node)
        if owner != node:
            callee = self.method(v.CONSTRUCTOR, self.visit(owner))
            self.invoke(callee, child_of(node, "argument_list"), owner.start_byte)

    def on_field_declaration(self, node: Node) -> None:
        marks, variables = self.marks(node), child_of(node, "variable_declaration") or node
        for attribute in marks.annotations:
            self.annotation(attribute)
        declared = self.type(variables.child_by_field_name("type"))
        for name, initial in self.declarators(variables):
            self.field(self.name(name), declared, initial, self._is_private(marks.modifiers))

    def on_enum_member_declaration(self, node: Node) -> None:
        self.children(child_of(node, "attribute_list"))
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        self.field(self.name(name), self.this, value, False)

    def on_extension_declaration(self, node: Node) -> None:
        count, receiver = len(self.shadowed), child_of(node, "receiver_parameter") or node
        generics = self.generics(node)
        extended = self.type(receiver.child_by_field_name("type"))
        self.local(receiver.child_by_field_name("name"), extended)
        self._extended = Function(params=(extended,), generics=generics)
        self.children(child_of(node, "extension_body"))
        self._extended = None
        self.unbind(count)

    on_constructor_declaration = on_destructor_declaration = on_method_declaration
    on_operator_declaration = on_conversion_operator_declaration = on_method_declaration
    on_property_declaration = on_indexer_declaration = on_event_declaration = on_method_declaration
    on_local_function_statement = on_method_declaration
    on_event_field_declaration = on_field_declaration

    def _names(self, node: Node) -> tuple[str | None, str]:
        """What a member is declared as, if code can name it, and the name of its symbol."""
        kind, name = node.type, self.name(node.child_by_field_name("name"))
        if kind in ("property_declaration", "event_declaration"):
            return v.FIELD + name, name
        if kind == "constructor_declaration":
            return v.CONSTRUCTOR, name
        if kind == "destructor_declaration":
            return None, "~" + name
        if kind == "indexer_declaration":
            return v.INDEXER, "this[]"
        if kind == "operator_declaration":
            return None, "operator " + self.text(node.child_by_field_name("operator"))
        if kind == "conversion_operator_declaration":
            is_implicit = any(child.type == "implicit" for child in node.children)
            to = "".join(self.text(node.child_by_field_name("type")).partition("<")[0].split())
            return v.CONVERSION if is_implicit else None, "operator " + to.rpartition(".")[2]
        return name, name

    def _declare(self, node: Node, key: str, function: Function, modifiers: set[str]) -> None:
        name = key.removeprefix(v.FIELD)
        if interface := child_of(node, "explicit_interface_specifier"):
            operands = self.type(operand(interface)), function
            self.link(EdgeKind.OVERRIDES, Positional(v.OVERRIDDEN, (name, v.ITSELF), operands))
        elif key in (v.CONSTRUCTOR, v.CONVERSION):
            if key == v.CONVERSION or "static" not in modifiers:
                self.member(key, function)
        elif "partial" not in modifiers or _has_code(node):
            self.member(key, function, self._is_private(modifiers))
            if "override" in modifiers:
                self.overrides(name, function, v.IN_CLASSES)
            elif "public" in modifiers and self.owner and not v.is_interface(self.owner):
                self.overrides(name, function, v.IN_INTERFACES)
            if node.type == "method_declaration":
                self._extend(name, function, node.child_by_field_name("parameters"))

    def _extend(self, name: str, function: Function, listed: Node | None) -> None:
        first = listed and child_of(listed, "parameter")
        if block := self._extended:
            params, generics = block.params + function.params, block.generics + function.generics
            function = replace(function, params=params, generics=generics)
        elif not (first and "this" in self.marks(first).modifiers):
            return
        if self.owner:
            for home in self.namespace, self.owner.scope:
                self.declare(EXTENSIONS + name, home, function)

    def _bodies(self, node: Node, returns: Expr) -> None:
        self.visit(child_of(node, "constructor_initializer"))
        if accessors := node.child_by_field_name("accessors"):
            self.bind("value", self.slot(returns))
            for accessor in parts(accessors):
                self.body(accessor.child_by_field_name("body"), returns)
        code = node.child_by_field_name("body") or node.child_by_field_name("value")
        self.body(code, returns)

    def _is_private(self, modifiers: set[str]) -> bool:
        if "private" in modifiers:
            return "protected" not in modifiers
        is_public = self.is_stub or (self.owner and v.is_interface(self.owner))
        return not is_public and modifiers.isdisjoint(_VISIBLE)


def _has_code(node: Node) -> bool:
    """Whether a partial member is the part that implements it."""
    accessors = parts(node.child_by_field_name("accessors"))
    bodies = [each.child_by_field_name("body") for each in (node, *accessors)]
    return any(bodies) or node.child_by_field_name("value") is not None
