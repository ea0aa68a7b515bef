"""The top level of a file: imports, exports and namespaces. The walk starts at `on_program`."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import ExitStack

from tree_sitter import Node

from synapse.facts.expressions import (
    STAR,
    UNKNOWN,
    Attr,
    Expr,
    Function,
    Local,
    Name,
    Scope,
    Special,
    Type,
    either,
)
from synapse.facts.file import PRELUDE, EdgeKind
from synapse.languages.builder import summary_line
from synapse.languages.nodes import has_token, parts
from synapse.languages.paths import join
from synapse.languages.typescript import jsdoc
from synapse.languages.typescript import names as n
from synapse.languages.typescript.aliases import declare_aliases
from synapse.languages.typescript.classes import read_class
from synapse.languages.typescript.forms import AllExports, Defined, Required
from synapse.languages.typescript.functions import define_function
from synapse.languages.typescript.hoisting import read_block
from synapse.languages.typescript.nodes import FUNCTIONS, first_operand
from synapse.languages.typescript.objects import read_object, unwrapped
from synapse.languages.typescript.prototypes import declare_added_members
from synapse.languages.typescript.registry import component_members, register_exports
from synapse.languages.typescript.resolution.specifiers import module_stem
from synapse.languages.typescript.scopes import Binding, GlobalFrame
from synapse.languages.typescript.walker import ScriptWalker
from synapse.languages.walker import summary

_COMMONJS = re.compile(rb"\brequire\s*\(|\bexports\b")
_OPENING_COMMENT = re.compile(r"(?:#!.*\n)?\s*/\*\*(?s:(.*?))\*/[ \t]*\n[ \t]*\n")


def on_program(walker: ScriptWalker, root: Node) -> None:
    """A whole file: an ECMAScript module, a CommonJS module, or a script with global names."""
    statements = root.named_children
    kinds = {statement.type for statement in statements}
    is_module = walker.is_component or "import_statement" in kinds or "export_statement" in kinds
    is_stub = walker.path.startswith(PRELUDE)
    if not is_module and (is_stub or not _COMMONJS.search(walker.source)):
        walker.is_script = not walker.path.endswith((".mjs", ".cjs", ".mts", ".cts"))
    if walker.is_script:
        prefix = n.AMBIENT if walker.is_ambient or is_stub else n.SCRIPTS
        walker.global_frames.append(GlobalFrame(prefix, walker.top))
    jsdoc.bind_typedefs(walker)
    _read_top_level(walker, statements, exported=walker.is_ambient and is_module)
    declare_added_members(walker)
    _publish(walker)
    _publish_globals(walker)
    register_exports(walker)
    declare_aliases(walker, root)
    _describe(walker)


def on_import_statement(walker: ScriptWalker, node: Node) -> None:
    """Imports have been read before all else."""


def on_import_alias(walker: ScriptWalker, node: Node) -> None:
    """`import Cart = shop.Cart`."""
    pieces = [walker.text(part) for part in parts(node)]
    if len(pieces) != 2:
        return
    alias, target = pieces
    *path, last = target.split(".")
    if path:
        _bind_import(walker, alias, walker.dotted(path), last)
    else:
        _bind_import(walker, alias, walker.lookup(last))


def on_export_statement(walker: ScriptWalker, node: Node) -> None:
    """Every form of `export`."""
    if declaration := node.child_by_field_name("declaration"):
        _export_declaration(walker, node, declaration)
        return
    source = node.child_by_field_name("source")
    module = walker.imported(source) if source else None
    first = first_operand(node)
    if first is not None and first.type == "export_clause":
        _export_clause(walker, first, module)
    elif module and first is not None and first.type == "namespace_export":
        _export(walker, walker.key(first_operand(first)) or "default", module)
    elif module:
        walker.declare(walker.frame.exports, STAR, module)
        if module.spec.startswith(".") and walker.frame is walker.top:
            stem = module_stem(join(posixpath.dirname(walker.path), module.spec))
            walker.declare(n.PASSED_ON + stem, STAR, module)
        walker.link(EdgeKind.EXPORTS, Special(AllExports(module)))
    elif not has_token(node, "namespace"):
        _export_value(walker, node, node.child_by_field_name("value") or first)


def on_ambient_declaration(walker: ScriptWalker, node: Node) -> None:
    """`declare …`, and `declare global {…}`."""
    inner = first_operand(node)
    with walker.ambient():
        if inner is not None and inner.type == "statement_block":
            _read_global(walker, inner)
        else:
            walker.start = walker.take_start(node)
            walker.visit(inner)
    walker.start = -1


def on_labeled_statement(walker: ScriptWalker, node: Node) -> None:
    """A repair makes one of `global {…}` inside `declare module`."""
    body = node.child_by_field_name("body")
    if body and walker.is_ambient and walker.text(first_operand(node)) == "global":
        _read_global(walker, body)
    else:
        walker.visit(body)


def on_internal_module(walker: ScriptWalker, node: Node) -> None:
    """`namespace a.b {…}`, which opens one namespace for each name, and `module "x" {…}`."""
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    span, at = (walker.take_start(node), node.end_byte), (name or node).start_byte
    signature = walker.heading(span[0], node, body)
    with ExitStack() as opened:
        if name is not None and name.type == "string":
            defined = walker.define_documented(walker.key(name), "namespace", span, at, signature)
            symbol = opened.enter_context(defined).id
            opened.enter_context(walker.namespace(symbol, symbol))
            walker.augmented = walker.imported(name)
        else:
            shared = n.NAMESPACES if walker.is_script else f"{walker.path}#"
            for depth, part in enumerate(walker.text(name).split(".")):
                defined = walker.define_documented(part, "namespace", span, at, signature)
                definition = opened.enter_context(defined)
                scope = shared + definition.qualified_name
                binding = walker.own(part, exported=depth > 0)
                binding.symbol = binding.symbol or definition.id
                walker.add(binding, Scope(scope, definition.id))
                opened.enter_context(walker.namespace(scope, definition.id))
                walker.namespaces += (scope,)
        _read_top_level(walker, body.named_children if body else [], exported=walker.is_ambient)


on_module = on_internal_module


def _read_global(walker: ScriptWalker, block: Node) -> None:
    scope = walker.anonymous_scope()
    with walker.namespace(scope, scope) as frame:
        walker.global_frames.append(GlobalFrame(n.AMBIENT, frame))
        _read_top_level(walker, block.named_children, exported=True)


def _read_top_level(walker: ScriptWalker, statements: Sequence[Node], exported: bool) -> None:
    for statement in statements:
        if statement.type == "import_statement":
            _import(walker, statement)
    read_block(walker, statements, exported)


def _import(walker: ScriptWalker, node: Node) -> None:
    clause = first_operand(node)
    source = node.child_by_field_name("source")
    if source is None:
        if source := clause and clause.child_by_field_name("source"):  # `import x = require()`
            name, module = walker.text(first_operand(clause)), walker.imported(source)
            _bind_import(walker, name, module, "default")
            walker.frame.names[name].expr = Special(Required(module))
        return
    module = walker.imported(source)
    for part in parts(clause) if clause and clause.type == "import_clause" else ():
        if part.type == "identifier":
            _bind_import(walker, walker.text(part), module, "default")
        elif part.type == "namespace_import":
            _bind_import(walker, walker.text(first_operand(part)), module)
        else:
            for specifier in parts(part):
                name = walker.key(specifier.child_by_field_name("name"))
                alias = walker.text(specifier.child_by_field_name("alias"))
                _bind_import(walker, alias or name, module, name or "default")


def _bind_import(walker: ScriptWalker, name: str, base: Expr, member: str = "") -> None:
    """`name` as a value and as a type: `base`, or its `member`."""
    for prefix in "", n.TYPE:
        value = Attr(base, prefix + member) if member else base
        walker.frame.names[prefix + name] = Binding(value, visible=True)


def _export_declaration(walker: ScriptWalker, node: Node, declaration: Node) -> None:
    walker.start, walker.decorators = node.start_byte, node.children_by_field_name("decorator")
    walker.visit(declaration)
    walker.start, walker.decorators = -1, []
    if has_token(node, "default"):
        _export_name(walker, "default", walker.text(declaration.child_by_field_name("name")))
    elif declaration.type == "import_alias":
        name = walker.text(first_operand(declaration))
        _export_name(walker, name, name)


def _export_clause(walker: ScriptWalker, clause: Node, module: Expr | None) -> None:
    """`export { a as b }`, maybe from another module."""
    for specifier in parts(clause):
        written = specifier.child_by_field_name("name")
        name, at = walker.key(written), (written or specifier).start_byte
        alias = walker.key(specifier.child_by_field_name("alias")) or name
        if module is None:
            _export_name(walker, alias, name, at)
        else:
            _export(walker, alias, Attr(module, name), at)
            _export(walker, n.TYPE + alias, Attr(module, n.TYPE + name), at)


def _export_value(walker: ScriptWalker, node: Node, value: Node | None) -> None:
    """`export default value` and `export = value`."""
    if value is None:
        return
    name = "default" if has_token(node, "default") else n.WHOLE
    inner, casts = unwrapped(walker, value)
    expected, kind = either(*map(walker.visit, casts)), inner.type
    if kind == "identifier":
        _export_name(walker, name, walker.text(inner), inner.start_byte)
        return
    own_name = walker.text(inner.child_by_field_name("name")) or "default"
    span, at = node.byte_range, inner.start_byte
    if kind in FUNCTIONS:
        function = define_function(walker, inner, own_name, "function", span, at, context=expected)
        _export(walker, name, function or UNKNOWN)
    elif kind == "class":
        walker.decorators = node.children_by_field_name("decorator")
        made = read_class(walker, inner, own_name, span, at)
        _export(walker, name, made)
        _export(walker, n.TYPE + name, made)
    elif walker.is_component:
        _export(walker, name, _component_options(walker, inner))
    else:
        binding, signature = walker.own(name, exported=True), walker.header(node)
        opened = walker.define_documented("default", "constant", span, at, signature, scoping=False)
        with opened as definition:
            binding.variable = definition.id
            with walker.holding(binding):
                if kind == "object":
                    walker.add(binding, read_object(walker, inner, expected, "default"))
                else:
                    walker.add(binding, walker.visit(inner))


def _component_options(walker: ScriptWalker, value: Node) -> Expr:
    """They are no symbol, since the file's own stands for the component."""
    if value.type != "object":
        return walker.visit(value)
    options = walker.reserve()
    walker.fill(options, read_object(walker, value, this=component_members(walker, options)))
    return options


def _export_name(walker: ScriptWalker, alias: str, name: str, at: int = -1) -> None:
    for prefix in "", n.TYPE:
        binding = walker.find(prefix + name)
        if binding and binding.expr != Name(walker.frame.exports, prefix + alias):
            _export(walker, prefix + alias, binding.expr, at)


def _export(walker: ScriptWalker, name: str, value: Expr, at: int = -1) -> None:
    scope = walker.frame.exports
    if not scope:
        return
    if walker.is_component and name.removeprefix(n.TYPE) == "default":
        if name == "default":
            walker.default_export = value
        return
    walker.declare(scope, name, value)
    if scope == walker.path:
        walker.link(EdgeKind.EXPORTS, Special(Defined(value)), at)
        held = walker.slots[value.index] if type(value) is Local else value
        if isinstance(held, Function | Type):
            walker.exported_symbols.add(held.symbol)
        elif type(value) is Name and value in walker.published:
            walker.exported_bindings.append(walker.published[value])


def _publish(walker: ScriptWalker) -> None:
    """Declare the names of the module and its namespaces, whose values are now complete."""
    for name, values in walker.commonjs.members.items():
        for value in values:
            if value is not UNKNOWN:
                _export(walker, name, value)
    for key, binding in walker.published.items():
        walker.declare(key.scope, key.name, walker.held(binding), binding.variable)
        if binding.slot:
            walker.fill(binding.slot, UNKNOWN)  # all uses go by the name
        if key.scope == walker.path and (symbol := binding.variable or binding.symbol):
            walker.exported_symbols.add(symbol)
            walker.link(EdgeKind.EXPORTS, Scope("", symbol))
    for binding in walker.exported_bindings:
        walker.exported_symbols.add(binding.variable or binding.symbol)


def _publish_globals(walker: ScriptWalker) -> None:
    for prefix, frame in walker.global_frames:
        for name, binding in frame.names.items():
            if type(binding.expr) is Name:
                scope = n.AMBIENT if name.startswith(n.TYPE) else prefix
                walker.declare(scope + name, name, binding.expr)


def _describe(walker: ScriptWalker) -> None:
    """The module's doc comment, and the tags that only the whole file tells."""
    module = walker.outline[0]
    if n.TEST_FILE.search(walker.path) or (
        n.MAY_BE_TEST_FILE.search(walker.path) and n.TEST_DECLARATION.search(walker.source)
    ):
        module.tags += ("test",)
    if walker.source.startswith(b"#!"):
        module.tags += ("entry",)
    if opening := _OPENING_COMMENT.match(walker.between(0, 2000)):
        text = summary(re.sub(r"(?m)^\s*\*", "", opening[1]))
        module.doc = "" if text.startswith("@") else summary_line(text)
    for definition in walker.outline:
        if definition.id in walker.exported_symbols:
            definition.tags += ("exported",)
        if definition.qualified_name == "main" and definition.kind == "function":
            definition.tags += ("entry",)
