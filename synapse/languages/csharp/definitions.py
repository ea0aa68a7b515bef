"""The namespaces, usings and types of C#."""

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import CALL, OUTSIDE, Expr, Positional, TypeOf
from synapse.facts.file import EdgeKind
from synapse.languages.csharp.members import Members
from synapse.languages.csharp.rules import GLOBAL_USINGS
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import child_of, operand, parts

_KEYWORDS = frozenset({"struct", "interface", "enum"})
_TESTS = "Fact Theory Test TestCase TestCaseSource TestMethod DataTestMethod UnityTest"


class CSharpWalker(Members):
    tags = dict.fromkeys(_TESTS.split(), "test") | {"Obsolete": "deprecated"}

    def walk(self, root: Node) -> None:
        self.enter_namespace(self.context, "")
        statements = [s for c in parts(root) if c.type == "global_statement" for s in parts(c)]
        if statements:
            self.outline[0].tags = ("entry",)
            self.hoist(statements)
        self.children(root)

    def annotation(self, node: Node) -> str:
        (*outer, name), last = self.dotted(node.child_by_field_name("name") or node)
        name, mark, arity = name.partition("`")
        name = name.removesuffix("Attribute")
        self.instance([*outer, f"{name}Attribute{mark}{arity}"], (), last.start_byte)
        for argument in parts(child_of(node, "attribute_argument_list")):
            self.visit(operand(argument))
        return name

    def on_attribute(self, node: Node) -> None:
        self.annotation(node)

    def on_namespace_declaration(self, node: Node) -> None:
        around, named = (self.context, self.namespace), node.child_by_field_name("name")
        for name in self.dotted(named)[0] if named else ():
            namespace = f"{self.namespace}.{name}" if self.namespace else name
            self.enter_namespace(self.unique(f"{self.module}#{namespace}"), namespace, self.context)
        for child in node.named_children:
            if child != named:
                self.visit(child)
        if node.child_by_field_name("body"):
            self.context, self.namespace = around

    def on_using_directive(self, node: Node) -> None:
        keywords = {child.type for child in node.children}
        alias, target = node.child_by_field_name("name"), operand(node) or node
        scope = self.context
        if "global" in keywords:
            scope = GLOBAL_USINGS + self.path
            self.declare(GLOBAL_USINGS, self.path, OUTSIDE)
        names, last = self.dotted(target)
        is_absolute = names[0] == "global" and len(names) > 1
        names = names[is_absolute:]
        if "static" in keywords:
            named = self.type(target, refers=False)
            self.declare(scope, v.STATIC, named)
            self.link(EdgeKind.IMPORTS, named, last.start_byte)
        elif alias:
            if last.type == "identifier" and not target.type.endswith("_type"):
                named = Positional(v.DOTTED, (self.module if is_absolute else self.context, *names))
            else:
                named = TypeOf(self.type(target, refers=False))
            self.declare(scope, v.NESTED + self.name(alias), named)
            self.link(EdgeKind.IMPORTS, named, last.start_byte)
        else:
            around = [] if is_absolute or not self.namespace else self.namespace.split(".")
            spaces = [".".join(around[:depth] + names) for depth in range(len(around), -1, -1)]
            self.declare(scope, v.OPENED, Positional(v.SPACE, tuple(spaces)))

    def on_class_declaration(self, node: Node) -> None:
        marks, count = self.marks(node), len(self.shadowed)
        kind = next((child.type for child in node.children if child.type in _KEYWORDS), "class")
        definition = self.begin(node, kind, marks)
        generics = self.generics(node)
        listed = child_of(node, "base_list")
        bases = [v.builtin("Enum")] if kind == "enum" else self._bases(listed)
        name = _with_arity(definition.name, generics)
        own = self.declare_type(definition, name, generics, bases, "partial" in marks.modifiers)
        with self.members_of(own):
            fields = self._primary_constructor(node, listed)
            self.children(node.child_by_field_name("body"))
            for index, (name, declared) in enumerate(fields.items()):  # after what hides them
                for key in name, str(index):
                    self.member(v.FIELD + key, declared)
        self.unbind(count)
        self.close()

    def on_delegate_declaration(self, node: Node) -> None:
        definition, count = self.begin(node, "type", self.marks(node)), len(self.shadowed)
        generics = self.generics(node)
        own = self.declare_type(definition, _with_arity(definition.name, generics), generics, ())
        function = self.parameters(node.child_by_field_name("parameters"))[1]
        function = replace(function, returns=self.type(node.child_by_field_name("type")))
        for name in CALL, "Invoke":
            self.declare(own.scope, name, function)
        self.unbind(count)
        self.close()

    on_file_scoped_namespace_declaration = on_namespace_declaration
    on_struct_declaration = on_interface_declaration = on_class_declaration
    on_enum_declaration = on_record_declaration = on_class_declaration

    def _bases(self, listed: Node | None) -> list[Expr]:
        bases = []
        for node in parts(listed):
            if node.type != "argument_list":
                named = node.child_by_field_name("type") or node
                bases.append(self.type(named, refers=False))
                self.link(EdgeKind.EXTENDS, bases[-1], self.dotted(named)[1].start_byte)
        return bases

    def _primary_constructor(self, node: Node, bases: Node | None) -> dict[str, Expr]:
        """Its parameters, which the members see as they see fields."""
        listed, count = child_of(node, "parameter_list"), len(self.shadowed)
        if listed is None:
            return {}
        fields, function = self.parameters(listed)
        self.member(v.CONSTRUCTOR, function)
        holder = bases and (child_of(bases, "primary_constructor_base_type") or bases)
        if arguments := holder and child_of(holder, "argument_list"):
            base = Positional(v.SUPER, (), (self.this,))
            self.invoke(self.method(v.CONSTRUCTOR, base), arguments, arguments.start_byte)
        self.unbind(count)
        return fields


def _with_arity(name: str, generics: tuple[str, ...]) -> str:
    """`Box` and `Box<T>` are different types."""
    return f"{name}`{len(generics)}" if generics and name != v.ARRAY else name
