"""Variables, namespaces, imports and exports: the top level of a file."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from synapse.facts.expressions import (
    STAR,
    UNKNOWN,
    Attr,
    Cast,
    Expr,
    Function,
    Local,
    Name,
    Positional,
    Scope,
    Type,
    either,
)
from synapse.facts.file import PRELUDE, EdgeKind
from synapse.languages.typescript import names as n
from synapse.languages.typescript.classes import Classes
from synapse.languages.typescript.functions import FUNCTIONS
from synapse.languages.typescript.scopes import (
    Binding,
    Frame,
    bound_names,
    first_operand,
    has_token,
    operands,
)
from synapse.languages.walker import Syntax, summary

_TEST_FILE = re.compile(r"\.(?:test|spec)\.[^/]*$|(?:^|/)__tests__/")
_COMMONJS = re.compile(rb"\brequire\s*\(|\bexports\b")
_DECLARATION_FILE = re.compile(r"\.d\.[cm]?ts$")
_REQUIRE = re.compile(rb"(?:require|await\s+import)\s*\(\s*[\"'`][^()]*\)[\w$.]*\Z")
_OPENING_COMMENT = re.compile(r"(?:#!.*\n)?\s*/\*\*(?s:(.*?))\*/[ \t]*\n[ \t]*\n")


class Modules(Classes):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self._is_script = False
        self._is_ambient = bool(_DECLARATION_FILE.search(path))  # where all is exported
        self._globals: list[tuple[str, Frame]] = []
        self._exported: set[str] = set()  # symbols
        self._aliased: list[Binding] = []  # exported by name, maybe before they are declared

    def walk(self, root: Node) -> None:
        statements = root.named_children
        kinds = {statement.type for statement in statements}
        is_module = "import_statement" in kinds or "export_statement" in kinds
        if not is_module and (self.path.startswith(PRELUDE) or not _COMMONJS.search(self.source)):
            self._is_script = not self.path.endswith((".mjs", ".cjs", ".mts", ".cts"))
        if self._is_script:
            self.global_scopes = n.AMBIENT, n.SCRIPTS
            seen_by_all = self._is_ambient or self.path.startswith(PRELUDE)
            self._globals.append((n.AMBIENT if seen_by_all else n.SCRIPTS, self.top))
        self.bind_typedefs()
        self._top_level(statements, exported=self._is_ambient and is_module)
        self.declare_added_members()
        self._publish()
        self._describe()

    def on_import_statement(self, node: Node) -> None:
        """Imports are read before all else."""

    def on_import_alias(self, node: Node) -> None:
        parts = [self.text(part) for part in operands(node)]
        if len(parts) == 2:
            *path, last = parts[1].split(".")
            self.bind_import(parts[0], self.dotted(path or [last]), last * bool(path))

    def on_export_statement(self, node: Node) -> None:
        declaration = node.child_by_field_name("declaration")
        if declaration is not None:
            self.start, self.decorators = node.start_byte, node.children_by_field_name("decorator")
            self.visit(declaration)
            self.start, self.decorators = -1, []
            if has_token(node, "default"):
                self._export_name("default", self.text(declaration.child_by_field_name("name")))
            elif declaration.type == "import_alias":
                name = self.text(first_operand(declaration))
                self._export_name(name, name)
            return
        source = node.child_by_field_name("source")
        module = self.imported(source) if source else None
        first = first_operand(node)
        if first is not None and first.type == "export_clause":
            for specifier in operands(first):
                written = specifier.child_by_field_name("name")
                name, at = self.key(written), (written or specifier).start_byte
                alias = self.key(specifier.child_by_field_name("alias")) or name
                if module is None:
                    self._export_name(alias, name, at)
                else:
                    self._export(alias, Attr(module, name), at)
                    self._export(n.TYPE + alias, Attr(module, n.TYPE + name), at)
        elif module and first is not None and first.type == "namespace_export":
            self._export(self.key(first_operand(first)) or "default", module)
        elif module:
            self.declare(self.frame.exports, STAR, module)
            self.link(EdgeKind.EXPORTS, Positional(n.EXPORTED, operands=(module,)))
        elif not has_token(node, "namespace"):
            self._export_value(node, node.child_by_field_name("value") or first)

    def on_ambient_declaration(self, node: Node) -> None:
        inner, was_ambient = first_operand(node), self._is_ambient
        self._is_ambient = True
        if inner is not None and inner.type == "statement_block":  # `declare global`
            outer = self.frame
            self._enter(self.anonymous_scope())
            self._globals.append((n.AMBIENT, self.frame))
            self._top_level(inner.named_children, exported=True)
            self.frame = outer
        else:
            self.start = self.take_start(node)
            self.visit(inner)
        self.start, self._is_ambient = -1, was_ambient

    def on_internal_module(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        span, at = (self.take_start(node), node.end_byte), (name or node).start_byte
        around = self.frame, self.augmented, list(self.namespaces)
        is_quoted = name is not None and name.type == "string"
        parts = [self.key(name)] if is_quoted else self.text(name).split(".")
        for depth, part in enumerate(parts):
            definition = self.begin(part, "namespace", span, at, self.heading(span[0], node, body))
            scope = definition.id
            if name is not None and is_quoted:
                self.augmented = self.imported(name)
            else:
                shared = n.NAMESPACES if self._is_script else f"{self.path}#"
                scope, binding = shared + definition.qualified_name, self.own(part, depth > 0)
                binding.symbol = binding.symbol or definition.id
                self.add(binding, Scope(scope, definition.id))
                self.namespaces.append(scope)
            self._enter(scope, definition.id)
        self._top_level(body.named_children if body else [], exported=self._is_ambient)
        for _ in parts:
            self.close()
        self.frame, self.augmented, self.namespaces = around

    on_module = on_internal_module

    def on_lexical_declaration(self, node: Node) -> None:
        start = self.take_start(node)
        frame = self.function_frame() if node.type == "variable_declaration" else self.frame
        kind = "constant" if self.source.startswith(b"const", node.start_byte) else "variable"
        declarators = operands(node)
        for declarator in declarators:
            span = (
                start if declarator is declarators[0] else declarator.start_byte,
                (node if declarator is declarators[-1] else declarator).end_byte,
            )
            if pattern := declarator.child_by_field_name("name"):
                self._declarator(declarator, pattern, frame, kind, span)

    on_variable_declaration = on_using_declaration = on_lexical_declaration

    def _declarator(
        self, node: Node, pattern: Node, frame: Frame, kind: str, span: tuple[int, int]
    ) -> None:
        targets, value = self.chain(node.child_by_field_name("value"))
        annotation = node.child_by_field_name("type") if self.is_typed else None
        is_import = value is not None and _REQUIRE.match(self.source, *value.byte_range)
        is_symbol = bool(frame.exports) and frame is self.frame and not is_import
        if pattern.type != "identifier":
            declared = self.visit(annotation)
            whole = self.slot(_cast(declared, self.value(value, declared)))
            self.destructure(pattern, whole, lambda a, b: self._fill(self.text(a), b, frame))
            for target in bound_names(pattern):
                binding = self.own(self.text(target), frame=frame)
                binding.visible |= bool(is_import)
                if is_symbol:
                    self._open_variable(target, kind, target.byte_range, binding)
                    self.close()
            return
        name = self.text(pattern)
        binding = self.own(name, frame=frame)
        inner, casts = self.unwrapped(value) if value else (None, [])
        form = inner.type if inner else ""
        is_symbol &= form not in FUNCTIONS and form != "class"
        if is_symbol:
            self._open_variable(pattern, kind, span, binding)
        types = [annotation, *casts] if annotation else casts
        declared = either(*map(self.visit, types)) if types else UNKNOWN
        held: Expr
        if inner and form in FUNCTIONS:
            at = pattern.start_byte
            function = self.named_function(inner, name, "function", span, at, context=declared)
            held = function or UNKNOWN
            binding.symbol, binding.visible = function.symbol if function else "", True
        elif inner and form == "class":
            as_type = self.own(n.TYPE + name, frame=frame)
            held = self.named_class(inner, name, span, pattern.start_byte, as_type)
            binding.symbol, binding.members, binding.visible = as_type.symbol, as_type.members, True
        else:
            if form == "object" and inner:
                held = self.literal(inner, declared, name)
            else:
                held = self.value(inner, declared)
            if not self.is_typed:
                declared = self.documented(span[0]).get("@type", UNKNOWN)
            binding.is_open = declared is UNKNOWN and (held is UNKNOWN or form == "identifier")
            binding.visible |= bool(is_import)
            if annotation or not casts or (value and value.type != "satisfies_expression"):
                held = _cast(declared, held)
            path = self.text(inner) if form == "member_expression" else ""
            is_holder = path.endswith(".prototype") or path == "module.exports"
            if is_holder and (owner := self.owner_at(path)):
                self.aliases[binding] = owner
        if is_symbol:
            self.close()
        self.add(binding, held)
        for target in targets:
            self.assign(target, binding.expr)

    def _fill(self, name: str, value: Expr, frame: Frame) -> None:
        self.add(self.own(name, frame=frame), value)

    def _open_variable(
        self, name: Node, kind: str, span: tuple[int, int], binding: Binding
    ) -> None:
        signature = self.between(span[0], min(span[1], span[0] + 300)).partition("\n")[0]
        text, at = self.text(name), name.start_byte
        symbol = self.begin(text, kind, span, at, signature, scoping=False).id
        binding.variable = binding.variable or symbol

    def _enter(self, exports: str, private: str = "") -> None:
        self.frame = Frame(self.frame, is_function=True)
        self.frame.exports, self.frame.private = exports, (private or exports) + "#"

    def _top_level(self, statements: Sequence[Node], exported: bool) -> None:
        for statement in statements:
            if statement.type == "import_statement":
                self._import(statement)
        self.hoist(statements, exported)
        for statement in statements:
            self.visit(statement)

    def _import(self, node: Node) -> None:
        clause = first_operand(node)
        source = node.child_by_field_name("source")
        if source is None:
            if source := clause and clause.child_by_field_name("source"):  # `import x = require()`
                name, module = self.text(first_operand(clause)), self.imported(source)
                self.bind_import(name, module, "default")
                self.frame.names[name].expr = Positional(n.REQUIRE, operands=(module,))
            return
        module = self.imported(source)
        for part in operands(clause) if clause and clause.type == "import_clause" else ():
            if part.type == "identifier":
                self.bind_import(self.text(part), module, "default")
            elif part.type == "namespace_import":
                self.bind_import(self.text(first_operand(part)), module)
            else:
                for specifier in operands(part):
                    name = self.key(specifier.child_by_field_name("name"))
                    alias = self.text(specifier.child_by_field_name("alias"))
                    self.bind_import(alias or name, module, name or "default")

    def _export_value(self, node: Node, value: Node | None) -> None:
        """`export default value` and `export = value`."""
        if value is None:
            return
        name = "default" if has_token(node, "default") else n.WHOLE
        inner, casts = self.unwrapped(value)
        expected, kind = either(*map(self.visit, casts)), inner.type
        if kind == "identifier":
            self._export_name(name, self.text(inner), inner.start_byte)
            return
        own_name = self.text(inner.child_by_field_name("name")) or "default"
        span, at = node.byte_range, inner.start_byte
        if kind in FUNCTIONS:
            function = self.named_function(inner, own_name, "function", span, at, context=expected)
            self._export(name, function or UNKNOWN)
        elif kind == "class":
            self.decorators = node.children_by_field_name("decorator")
            made = self.named_class(inner, own_name, span, at)
            self._export(name, made)
            self._export(n.TYPE + name, made)
        else:
            binding = self.own(name, exported=True)
            signature = self.header(node)
            binding.variable = self.begin("default", "constant", span, at, signature, "", False).id
            held = (
                self.literal(inner, expected, "default") if kind == "object" else self.visit(inner)
            )
            self.add(binding, held)
            self.close()

    def _export_name(self, alias: str, name: str, at: int = -1) -> None:
        for prefix in "", n.TYPE:
            binding = self.find(prefix + name)
            if binding and binding.expr != Name(self.frame.exports, prefix + alias):
                self._export(prefix + alias, binding.expr, at)

    def _export(self, name: str, value: Expr, at: int = -1, scope: str = "") -> None:
        scope = scope or self.frame.exports
        if not scope:
            return
        self.declare(scope, name, value)
        if scope == self.path:
            self.link(EdgeKind.EXPORTS, Positional(n.DEFINED, operands=(value,)), at)
            held = self.slots[value.index] if type(value) is Local else value
            if isinstance(held, Function | Type):
                self._exported.add(held.symbol)
            elif type(value) is Name and value in self.published:
                self._aliased.append(self.published[value])

    def _publish(self) -> None:
        for name, values in self.commonjs.members.items():
            for value in values:
                if value is not UNKNOWN:
                    self._export(name, value, scope=self.path)
        for key, binding in self.published.items():
            self.declare(key.scope, key.name, self.held(binding), binding.variable)
            if binding.slot:
                self.fill(binding.slot, UNKNOWN)  # all uses go by the name
            if key.scope == self.path and (symbol := binding.variable or binding.symbol):
                self._exported.add(symbol)
                self.link(EdgeKind.EXPORTS, Scope("", symbol))
        self._exported.update(binding.variable or binding.symbol for binding in self._aliased)
        for prefix, frame in self._globals:
            for name, binding in frame.names.items():
                if type(binding.expr) is Name:
                    scope = n.AMBIENT if name.startswith(n.TYPE) else prefix
                    self.declare(scope + name, name, binding.expr)

    def _describe(self) -> None:
        module = self.outline[0]
        tags = {"test": _TEST_FILE.search(self.path), "entry": self.source.startswith(b"#!")}
        module.tags = tuple(tag for tag, applies in tags.items() if applies)
        if opening := _OPENING_COMMENT.match(self.between(0, 2000)):
            text = summary(re.sub(r"(?m)^\s*\*", "", opening[1]))
            module.doc = "" if text.startswith("@") else " ".join(text.split())[:240]
        for definition in self.outline:
            if definition.id in self._exported:
                definition.tags += ("exported",)
            if definition.qualified_name == "main" and definition.kind == "function":
                definition.tags += ("entry",)


def _cast(declared: Expr, value: Expr) -> Expr:
    return value if declared is UNKNOWN else Cast(declared, value)
