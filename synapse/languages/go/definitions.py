"""Go's files, functions, types, variables and constants."""

import posixpath
import re

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Alias,
    Attr,
    Expr,
    Import,
    Name,
    Of,
    Positional,
    Scope,
    Type,
    Var,
)
from synapse.facts.file import PRELUDE, Definition, EdgeKind
from synapse.languages.go import vocabulary as go
from synapse.languages.go.builds import builds_of
from synapse.languages.go.modules import usual_name
from synapse.languages.go.routes import GIN, Routers
from synapse.languages.go.scopes import Variable, parts
from synapse.languages.go.statements import Statements
from synapse.languages.go.tables import NUMBERED_CONSTANT
from synapse.languages.go.types import function, type_name
from synapse.languages.walker import summary

_TEST = re.compile(r"(?!TestMain$)(?:Test|Benchmark|Fuzz|Example)(?![a-z])")
_IGNORED = re.compile(r"^//(?:go:build| \+build) ignore$", re.MULTILINE)
_WITNESS = re.compile(r"\(\*(\w+)(?:\[.*\])?\)\(nil\)|new\((\w+)\)|&?(\w+)(?:\[.*\])?\{\}")
_KINDS = {"struct_type": "struct", "interface_type": "interface"}
_LOCAL_TYPE = "="  # its name in the scope of its own id


class GoWalker(Statements):
    def walk(self, root: Node) -> None:
        top = root.named_children
        self._package_clause(next((node for node in top if node.type == "package_clause"), None))
        for node in top:
            # Outside a function a statement is a fragment of broken code, and binds nothing.
            (self.visit if node.type.endswith("_declaration") else self._fragment)(node)
        if not self.path.endswith("_test.go"):
            for definition in self.outline:
                if "exported" in definition.tags and definition.kind != "method":
                    self.link(EdgeKind.EXPORTS, Scope("", definition.id))

    def on_import_spec(self, node: Node) -> None:
        spec = self.text(node.child_by_field_name("path"))[1:-1]
        alias = self.text(node.child_by_field_name("name"))
        name = f"_{spec}" if alias == "_" else alias or usual_name(spec)
        if name == go.OWN:
            return
        imported = Positional(go.IMPORT, (spec, alias))
        self.declare(go.FILE + self.path, name, imported)
        if not alias:
            self.declare(go.FILE + self.path, go.UNNAMED, imported)
        if alias == "_":
            self.link(EdgeKind.IMPORTS, Attr(Import(self.path, name), "init"))
        elif alias != go.DOT:
            self.imports[name] = Import(self.path, name)
        if spec == GIN and alias != "_":
            self.routers = Routers(go.OWN if alias == go.DOT else name, self.source, self.slots)

    def on_function_declaration(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return
        definition = self.begin(name, "function", node, self.header(node, body))
        if self.path.endswith("_test.go") and _TEST.match(definition.name):
            definition.tags += ("test",)
        elif definition.name == "main" and self.package.endswith(":main"):
            definition.tags += ("entry",)
        outer = self.enter()
        generics: tuple[str, ...] = ()
        if listed := node.child_by_field_name("type_parameters"):
            generics = tuple(each.name for each in self.type_parameters(listed, by_position=False))
        params, results = self.signature(node)
        # Parameters matter to others only for type arguments, or as an iterator's `yield`.
        told = params if generics or not results else []
        self.declare(
            self.package, definition.name, function(told, results, definition.id, generics)
        )
        self.body(body, params + results)
        self.leave(outer)
        self.close()

    def on_method_declaration(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        receivers = parts(node.child_by_field_name("receiver"))
        declared = receivers[0].child_by_field_name("type") if receivers else None
        if name is None or declared is None:
            self.on_function_declaration(node)
            return
        owner = type_name(declared)
        owner_name = self.text(owner)
        definition = self.begin(name, "method", node, self.header(node, body), owner_name)
        plain = Of(self.global_name(owner_name))
        self.link(EdgeKind.MEMBER_OF, plain.type, owner.start_byte)
        self.link(
            EdgeKind.OVERRIDES, Positional(go.OVERRIDDEN, (definition.name,), (self.slot(plain),))
        )
        outer = self.enter()
        variables = self._receiver_parameters(declared, owner_name)
        params, results = self.signature(node)
        method = self.method(definition.name, definition.id, params, results)
        self.declare(f"{self.package}.{owner_name}", definition.name, method)
        receiver = self.text(receivers[0].child_by_field_name("name"))
        self.bind(receiver, Of(plain.type, variables))
        self.body(body, params + results)
        self.leave(outer)
        self.close()

    def on_type_declaration(self, node: Node) -> None:
        for spec, whole in self._specs(node):
            name, declared = spec.child_by_field_name("name"), spec.child_by_field_name("type")
            if name is None or declared is None:
                continue
            is_alias = spec.type == "type_alias"
            kind = "type" if is_alias else _KINDS.get(declared.type, "type")
            signature = self.header(whole)
            if kind != "type":
                signature = f"{self.between(whole.start_byte, declared.start_byte)}{kind}"
            definition = self.begin(name, kind, whole, signature)
            home = (definition.id, _LOCAL_TYPE) if self.depth else (self.package, definition.name)
            if self.depth:
                self.bind_type(definition.name, Name(*home))
            outer = self.names
            self.names = outer.copy()
            listed = spec.child_by_field_name("type_parameters")
            variables = self.type_parameters(listed, by_position=True)
            if is_alias:
                value: Expr = Alias(self.visit(declared), definition.id, _labels(variables))
            else:
                value = self._defined_type(definition, declared, variables)
            self.declare(*home, value, definition.id)
            self.names = outer
            self.close()

    def on_var_declaration(self, node: Node) -> None:
        for spec, whole in self._specs(node):
            self._value_spec(spec, whole, "variable", [])

    def on_const_declaration(self, node: Node) -> None:
        if not node.named_child_count and not self.depth:
            self._numbered_constants(node)
        above: list[Expr] = []
        for spec, whole in self._specs(node):
            above = self._value_spec(spec, whole, "constant", above)

    def _package_clause(self, clause: Node | None) -> None:
        folder, name, preamble = posixpath.dirname(self.path), "", ""
        if clause:
            name = "".join(map(self.text, parts(clause)))
            preamble = self.between(0, clause.start_byte)
            self.outline[0].doc = " ".join(summary(self.comment_above(clause.start_byte)).split())
        self.package, self.builds = go.package_scope(folder, name), builds_of(self.path, preamble)
        self.is_external_test = name.endswith("_test") and self.path.endswith("_test.go")
        own = Positional(go.PACKAGE, (self.package, self.builds, self.path))
        self.declare(go.FILE + self.path, go.OWN, own)
        if name and not self.is_external_test and not _IGNORED.search(preamble):
            self.declare(go.FOLDER + folder, name, OUTSIDE)

    def _fragment(self, node: Node) -> None:
        if node.is_error:
            for child in node.named_children:
                (self.visit if child.type.endswith("_declaration") else self._fragment)(child)
        elif node.type not in ("comment", "package_clause"):
            outer = self.enter()
            self.visit(node)
            self.leave(outer)

    def _numbered_constants(self, block: Node) -> None:
        for match in NUMBERED_CONSTANT.finditer(self.source, block.start_byte, block.end_byte):
            name, span = match[1].decode(), match.span()
            tags = ("exported",) if name[0].isupper() else ()
            constant = self.open(
                name, "constant", span, span[0], signature=match[0].decode(), tags=tags
            )
            self.declare(self.package, name, OUTSIDE, constant.id)
            self.close()

    def _specs(self, node: Node) -> list[tuple[Node, Node]]:
        """Each part of a declaration, with the node that its symbol spans."""
        specs = parts(node)
        if len(specs) == 1 and specs[0].type == "var_spec_list":
            specs = parts(specs[0])
        elif len(specs) == 1 and specs[0].end_byte == node.end_byte:
            return [(specs[0], node)]
        return [(spec, spec) for spec in specs]

    def _receiver_parameters(self, declared: Node, owner: str) -> tuple[Expr, ...]:
        """Bind the names that a method gives to the type parameters of its receiver."""
        names = self.text(declared).partition("[")[2].partition("]")[0].split(",")
        variables: list[Expr] = []
        for place, name in enumerate(filter(None, map(str.strip, names))):
            variables.append(Var(str(place), Attr(Of(Attr(self.own, owner)), str(place))))
            self.bind_type(name, Alias(variables[-1]))
        return tuple(variables)

    def _defined_type(self, definition: Definition, declared: Node, variables: list[Var]) -> Type:
        symbol, kind = definition.id, definition.kind
        for variable in variables:  # like a field, so that methods in other files find the bound
            self.declare(symbol, variable.name, variable.bound)
        keys: list[str] = []
        if kind == "struct":
            bases = self.fields(declared, symbol)
        elif kind == "interface":
            bases, keys = self.requirements(declared, symbol, named=True)
        else:
            bases = (self.visit(declared),)
        home = symbol if self.depth else self.package
        defined = Type(f"{home}.{definition.name}", symbol, bases, _labels(variables))
        if self.path.startswith(PRELUDE):
            return defined
        for base in bases if kind != "type" else ():
            self.link(
                EdgeKind.EXTENDS, Positional(go.CONCRETE, (), (base,)) if kind == "struct" else base
            )
        if keys:  # the longest is the likeliest to be rare
            candidate = Positional(go.CANDIDATE, tuple(keys), (Of(defined),))
            self.declare(go.INTERFACES + max(keys, key=len), definition.name, candidate)
        elif kind != "type":
            embedded = (base.type for base in bases if type(base) is Of)
            for name in dict.fromkeys(each.name for each in embedded if type(each) is Attr):
                self.declare(go.EMBEDDERS + name, kind, Of(defined))
        if kind != "interface":
            self.link(EdgeKind.IMPLEMENTS, Positional(go.IMPLEMENTED, (), (Of(defined),)))
        return defined

    def _value_spec(self, spec: Node, whole: Node, kind: str, above: list[Expr]) -> list[Expr]:
        """Read `a, b T = x, y` and give the types. A bare constant repeats those `above` it."""
        names = [name for name in spec.children_by_field_name("name") if name.is_named]
        declared = spec.child_by_field_name("type")
        given = parts(spec.child_by_field_name("value"))
        types: list[Expr] = []
        values = [] if declared or given else above
        shared: Expr = UNKNOWN
        variables = {}
        for place, name in enumerate(names):
            text = self.text(name)
            is_symbol = not self.depth and text != "_"
            symbol = self.begin(name, kind, whole, self.header(whole)).id if is_symbol else ""
            if declared and (is_symbol or not place):
                shared = self.visit(declared)
            if len(given) == len(names):
                values.append(self.passed(given[place]))
            elif given and not place:
                values = self.unpack(given, len(names))
            value = values[place] if place < len(values) else UNKNOWN
            types.append(shared if declared else value)
            if is_symbol:
                self.declare(self.package, text, types[-1], symbol)
                self.close()
            elif text != "_":
                variables[text] = Variable(types[-1], value if given else types[-1], self.depth)
            elif (
                declared and len(given) == 1 and (match := _WITNESS.fullmatch(self.text(given[0])))
            ):
                self.declare(f"{self.package}.{match[match.lastindex or 0]}", go.ASSERTED, shared)
        self.names.update(variables)
        return types


def _labels(variables: list[Var]) -> tuple[str, ...]:
    return tuple([variable.name for variable in variables])
