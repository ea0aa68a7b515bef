"""Java's packages, imports, types and methods."""

from tree_sitter import Node

from synapse.facts.expressions import CALL, Expr, Function, Of, Positional, Type
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.java.values import Values
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import child_of, operand, parts
from synapse.languages.nominal.definitions import Marks, spread
from synapse.languages.walker import Syntax

_KINDS = {
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}
_OF_OBJECT = frozenset({"equals", "hashCode", "toString"})
_TESTS = "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"


class JavaWalker(Values):
    tags = dict.fromkeys(_TESTS, "test") | {"Deprecated": "deprecated"}

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self._methods: list[tuple[str, Function, bool]] = []  # of the open type; whether abstract

    def walk(self, root: Node) -> None:
        package = child_of(root, "package_declaration")
        name = operand(package) if package else None
        self.enter_namespace(self.context, ".".join(self.dotted(name)[0]) if name else "")
        self.children(root)
        self.declare(self.context, v.OPENED, Positional(v.SPACE, ("java.lang",)))

    def annotation(self, node: Node) -> str:
        names, at = self.dotted(node.child_by_field_name("name") or node)
        if names != ["Override"]:
            self.instance(names, (), at)
            self.children(node.child_by_field_name("arguments"))
        return names[-1]

    def class_body(self, base: Expr, body: Node) -> Expr:
        own = self.anonymous_type(base)
        self._members(own, body)
        return Of(own)

    def on_annotation(self, node: Node) -> None:
        self.annotation(node)

    def on_element_value_pair(self, node: Node) -> None:
        self.visit(node.child_by_field_name("value"))

    def on_package_declaration(self, node: Node) -> None:
        """It was read first, and a module declaration names nothing that calls."""

    def on_import_declaration(self, node: Node) -> None:
        names, at = self.dotted(node)
        is_static = any(child.type == "static" for child in node.children)
        whole = Positional(v.DOTTED, (self.module, *names))
        if child_of(node, "asterisk"):
            if is_static or names[-1][:1].isupper():
                self.declare(self.context, v.STATIC, Of(self.named(names, self.module)))
            else:
                self.declare(self.context, v.OPENED, Positional(v.SPACE, (".".join(names),)))
        elif is_static and len(names) > 1:
            whole = Positional(v.TYPE, (self.module, *names[:-1]))
            self.declare(self.context, v.STATIC + names[-1], Of(whole))
        else:
            self.declare(self.context, v.NESTED + names[-1], whole)
        self.link(EdgeKind.IMPORTS, whole, at)

    def on_class_declaration(self, node: Node) -> None:
        definition = self.begin(node, _KINDS.get(node.type, "class"), self._marks(node))
        count = len(self.shadowed)
        generics = self._generics(node)
        bases = [v.builtin("Enum")] if definition.kind == "enum" else []
        for clause in node.named_children:
            if clause.type in ("superclass", "super_interfaces", "extends_interfaces"):
                for base in parts(child_of(clause, "type_list") or clause):
                    bases.append(self.type(base, refers=False))
                    self.link(EdgeKind.EXTENDS, bases[-1], self.dotted(base)[1])
        own = self.declare_type(definition, definition.name, generics, bases)
        is_local = self.owner is None and definition.parent > 0
        if is_local:
            self.bind(v.NESTED + definition.name, own)
        self._members(own, node.child_by_field_name("body"), node.child_by_field_name("parameters"))
        self.unbind(count)
        if is_local:
            self.bind(v.NESTED + definition.name, own)
        self.close()

    def on_method_declaration(self, node: Node) -> None:
        marks = self._marks(node)
        definition = self.begin(node, "method" if self.owner else "function", marks)
        name, count, modifiers = definition.name, len(self.shadowed), marks.modifiers
        generics = self._generics(node)
        result, body = node.child_by_field_name("type"), node.child_by_field_name("body")
        returns = self.dimensioned(self.type(result), node)
        listed, variadic = self._parameters(node.child_by_field_name("parameters"))
        for param, declared in listed:
            self.local(param, declared)
        params = spread([declared for _, declared in listed], variadic)
        function = Function(definition.id, params, returns, generics, variadic=variadic)
        for thrown in parts(child_of(node, "throws")):
            self.type(thrown)
        self._tag(definition, function, modifiers)
        if node.type == "compact_constructor_declaration":
            self._methods.append((v.CONSTRUCTOR, function, False))
        elif result is None:
            self.member(v.CONSTRUCTOR, function)
        else:
            self.member(name, function, "private" in modifiers)
            self._methods.append((name, function, body is None and name not in _OF_OBJECT))
            if modifiers.isdisjoint(("private", "static")):
                self.overrides(name, function)
        self.body(body or node.child_by_field_name("value"), returns)
        self.unbind(count)
        self.close()

    def on_field_declaration(self, node: Node) -> None:
        marks = self._marks(node)
        for annotation in marks.annotations:
            self.annotation(annotation)
        declared = self.type(node.child_by_field_name("type"))
        for each in node.children_by_field_name("declarator"):
            name, value = each.child_by_field_name("name"), each.child_by_field_name("value")
            is_private = "private" in marks.modifiers
            self.field(self.text(name), self.dimensioned(declared, each), value, is_private)

    def on_enum_constant(self, node: Node) -> None:
        name = self.text(node.child_by_field_name("name"))
        self.member(v.FIELD + name, self.this)
        prefix, self.prefix = self.prefix, f"{self.prefix}{name}."
        self.children(node.child_by_field_name("arguments"))
        if body := node.child_by_field_name("body"):
            self.class_body(self.this, body)
        self.prefix = prefix

    on_marker_annotation = on_annotation
    on_module_declaration = on_package_declaration
    on_interface_declaration = on_annotation_type_declaration = on_class_declaration
    on_enum_declaration = on_record_declaration = on_class_declaration
    on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration
    on_annotation_type_element_declaration = on_method_declaration
    on_constant_declaration = on_field_declaration

    def _members(self, own: Type, body: Node | None, components: Node | None = None) -> None:
        around, self._methods = self._methods, []
        with self.members_of(own):
            for member in parts(body):
                if member.type in ("block", "static_initializer"):
                    self.body(member)
                else:
                    self.visit(member)
            self._implicit_members(own, components)
        self._methods = around

    def _implicit_members(self, own: Type, components: Node | None) -> None:
        written = {name: each.symbol for name, each, _ in self._methods if not each.params}
        listed, variadic = self._parameters(components)
        if components:
            params = spread([declared for _, declared in listed], variadic)
            canonical = Function(written.get(v.CONSTRUCTOR, ""), params, variadic=variadic)
            self.member(v.CONSTRUCTOR, canonical)
        for index, (node, declared) in enumerate(listed):
            name = self.text(node)
            self.member(v.FIELD + name, declared)
            self.member(v.FIELD + str(index), declared)
            if name not in written:
                self.member(name, Function(returns=declared))
        abstract = [function for _, function, is_abstract in self._methods if is_abstract]
        if len(abstract) == 1 and v.is_interface(own):
            self.member(CALL, abstract[0])
        if own.bases[:1] == (v.builtin("Enum"),):
            self.member("values", Function(returns=v.builtin(v.ARRAY, self.this)))
            self.member("valueOf", Function(params=(self.string,), returns=self.this))

    def _parameters(self, node: Node | None) -> tuple[list[tuple[Node | None, Expr]], bool]:
        """The name and type of each parameter, and whether the last one is variadic."""
        listed: list[tuple[Node | None, Expr]] = []
        variadic = False
        for param in parts(node):
            self.children(child_of(param, "modifiers"))
            if param.type == "formal_parameter":
                declared = self.dimensioned(self.type(param.child_by_field_name("type")), param)
                listed.append((param.child_by_field_name("name"), declared))
                variadic = False
            elif param.type == "spread_parameter":
                inner = [part for part in parts(param) if part.type != "modifiers"]
                array = v.builtin(v.ARRAY, self.type(inner[0]))
                listed.append((inner[-1].child_by_field_name("name"), array))
                variadic = True
        return listed, variadic

    def _generics(self, node: Node) -> tuple[str, ...]:
        listed = parts(node.child_by_field_name("type_parameters"))
        return self.type_parameters(
            {
                self.text(child_of(p, "type_identifier")): parts(child_of(p, "type_bound"))
                for p in listed
            }
        )

    def _marks(self, node: Node) -> Marks:
        first = node.child(0)
        modifiers: set[str] = set()
        annotations, end = [], node.start_byte
        for child in first.children if first and first.type == "modifiers" else ():
            if not child.is_named:
                modifiers.add(child.type)
                continue
            annotations += [child] * (not child.is_extra)
            end = end if modifiers else child.end_byte
        return Marks(modifiers, annotations, end)

    def _tag(self, definition: Definition, function: Function, modifiers: set[str]) -> None:
        if function.returns != v.VOID or "private" in modifiers:
            return
        if definition.name == "main" and ("static" in modifiers or not function.params):
            definition.tags += ("entry",)
        elif definition.name.startswith("test") and not function.params and self.owner:
            # JUnit 3 finds its tests by name, in classes that descend from `TestCase`.
            is_test_class = self.owner.bases and "Test" in self.outline[definition.parent].name
            if is_test_class and "public" in modifiers and "test" not in definition.tags:
                definition.tags += ("test",)
