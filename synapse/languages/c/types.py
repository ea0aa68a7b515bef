"""Types, declarators and signatures."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr, Function, Of, TypeOf, Var
from synapse.languages.c import vocabulary as c
from synapse.languages.c.macros import Macros
from synapse.languages.c.names import Variable, path_of

RECORDS = frozenset({"class_specifier", "struct_specifier", "union_specifier", "enum_specifier"})

_POINTERS = frozenset({"pointer_declarator", "abstract_pointer_declarator"})
_ARRAYS = frozenset({"array_declarator", "abstract_array_declarator"})
_FUNCTIONS = frozenset({"function_declarator", "abstract_function_declarator"})
_TEMPLATES = frozenset({"template_type", "template_function", "template_method"})
_PARAMETERS = frozenset(
    {"parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration"}
)
_DECORATION = re.compile(r"\w*::|\b(?:struct|class|enum|union|typename)\b|\s+")


@dataclass(slots=True)
class Declarator:
    """What a declarator makes of a type. For a `function`, `type` is its result."""

    type: Expr
    name: Node | None = None
    function: Node | None = None
    value: Node | None = None
    shape: str = ""  # its `*` and `&`


class Types(Macros):
    def type_of(self, node: Node | None) -> Expr:
        """An instance of the type in `node`, whose names become references."""
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind == "primitive_type" or kind == "sized_type_specifier":
            return c.primitive(" ".join(self.text(node).split()))
        if kind == "type_descriptor":
            base = self.type_of(node.child_by_field_name("type"))
            return self.declarator(node.child_by_field_name("declarator"), base).type
        if kind == "type_identifier" and self.text(node) == "wchar_t":
            return c.primitive("wchar_t")
        if kind in ("type_identifier", "qualified_identifier", "template_type"):
            return instance(*self.named(node, c.TYPE))
        if kind in ("dependent_type", "decltype") and node.named_child_count:
            return self.type_of(node.named_children[0])
        return self.visit(node)

    def named(self, node: Node, mode: str, *, refer: bool = True) -> tuple[Expr, tuple[Expr, ...]]:
        """What a possibly qualified name means, and the template arguments of its last part."""
        return self.along(path_of(node), mode, refer=refer)

    def along(
        self, parts: list[Node | None], mode: str, *, refer: bool = True
    ) -> tuple[Expr, tuple[Expr, ...]]:
        found: Expr | None = None
        arguments: tuple[Expr, ...] = ()
        for index, part in enumerate(parts, 1 - len(parts)):
            if part is None:
                found = c.GLOBAL
                continue
            name, wanted = self.spelled(part), c.TYPE if index else mode
            if found is None:
                found = self.lookup(wanted, name)
            else:
                owner = TypeOf(Of(found, arguments)) if arguments else found
                found = self.qualified(owner, name, wanted)
            if (index or refer) and type(found) is not TypeOf and name != "std":
                self.reference(found, part.start_byte)
            arguments = self.template_arguments(part)
        return found or UNKNOWN, arguments

    def template_arguments(self, node: Node) -> tuple[Expr, ...]:
        if node.type == "dependent_name" and node.named_child_count:
            node = node.named_children[0]
        listed = node.child_by_field_name("arguments") if node.type in _TEMPLATES else None
        return tuple([self.type_of(each) for each in listed.named_children]) if listed else ()

    def declarator(self, node: Node | None, base: Expr) -> Declarator:
        found = Declarator(base)
        while node is not None:
            kind = node.type
            if not kind.endswith("_declarator") or kind == "structured_binding_declarator":
                found.name = node
                break
            inner = node.child_by_field_name("declarator")
            if kind in _POINTERS or kind in _ARRAYS:
                if found.function:
                    self.parameters(found.function, bind=False)
                    found.function, found.type = None, UNKNOWN
                else:
                    found.type = c.pointer(found.type)
                found.shape += "*"
                if kind in _ARRAYS:
                    self.visit(node.child_by_field_name("size"))
            elif kind in _FUNCTIONS:
                found.function = node
            elif kind == "init_declarator":
                found.value = node.child_by_field_name("value")
            else:
                if "reference" in kind:
                    found.shape += "&&" if self.plain.startswith(b"&&", node.start_byte) else "&"
                inside = node.named_children
                inner = inside[0 if kind == "attributed_declarator" else -1] if inside else None
            node = inner
        return found

    def parameters(self, declarator: Node, *, bind: bool) -> tuple[Function, str]:
        """What a function takes, and the text that tells it from its overloads."""
        listed = declarator.child_by_field_name("parameters")
        types: list[Expr] = []
        spellings: list[str] = []
        optional, variadic = 0, False
        for node in listed.children if listed else ():
            kind = node.type
            if kind == "identifier" and bind:  # an old-style definition
                self.variables[self.text(node)] = Variable(UNKNOWN, UNKNOWN)
            elif kind in ("...", "variadic_parameter"):
                variadic = True
                types.append(UNKNOWN)
                spellings.append("...")
            elif kind in _PARAMETERS:
                written = node.child_by_field_name("type")
                own = self.declarator(node.child_by_field_name("declarator"), self.type_of(written))
                spelling = self._spelling(node, written, own)
                if spelling == "void":
                    continue
                if kind == "optional_parameter_declaration":
                    optional += 1
                    self.visit(node.child_by_field_name("default_value"))
                variadic |= kind == "variadic_parameter_declaration"
                types.append(UNKNOWN if own.function else own.type)
                spellings.append(spelling)
                if bind and own.name:
                    self.variables[self.text(own.name)] = Variable(types[-1], types[-1])
        after = self.plain[listed.end_byte : declarator.end_byte] if listed else b""
        constant = "const" if after.lstrip().startswith(b"const") else ""
        function = Function("", tuple(types), optional=optional, variadic=variadic)
        return function, f"{';'.join(spellings)}){constant}"

    def result_of(self, declarator: Node, written: Expr) -> Expr:
        for child in declarator.named_children[1:]:
            if child.type == "trailing_return_type" and child.named_child_count:
                return self.type_of(child.named_children[0])
        return written

    def type_parameters(self, listed: Node | None) -> tuple[str, ...]:
        """Bind the parameters of a template, and give their names."""
        names = []
        for node in listed.named_children if listed else ():
            if node.type == "template_template_parameter_declaration":
                node = node.named_children[-1]
            if node.type in _PARAMETERS:
                self.type_of(node.child_by_field_name("type"))
                name = self.declarator(node.child_by_field_name("declarator"), UNKNOWN).name
            elif node.type == "optional_type_parameter_declaration":
                self.type_of(node.child_by_field_name("default_type"))
                name = node.child_by_field_name("name")
            else:
                name = node.named_children[0] if node.named_child_count else None
            names.append(self.text(name))
            self.bind_type(names[-1], TypeOf(Var(names[-1])))
        return tuple(names)

    def _spelling(self, parameter: Node, written: Node | None, own: Declarator) -> str:
        name = self.text(written)
        if not name.isidentifier():
            name = _DECORATION.sub("", name)
        if own.shape and b"const" in self.plain[parameter.start_byte : parameter.end_byte].split():
            name += " const"
        return name + own.shape


def instance(of: Expr, arguments: tuple[Expr, ...] = ()) -> Expr:
    return of.instance if type(of) is TypeOf else Of(of, arguments)


def innermost(node: Node | None) -> tuple[Node | None, bool]:
    """The name in a declarator, and whether it is a function's."""
    is_function = False
    while node and (kind := node.type).endswith("_declarator"):
        if kind == "structured_binding_declarator":
            break
        if kind in ("function_declarator", "pointer_declarator", "array_declarator"):
            is_function = kind == "function_declarator"
        inner = node.child_by_field_name("declarator")
        if inner is None and node.named_child_count:
            inner = node.named_children[0 if kind == "attributed_declarator" else -1]
        node = inner
    return node, is_function
