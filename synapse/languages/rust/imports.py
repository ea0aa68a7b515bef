"""The items that tie files together: `mod`, `use` and `extern crate`."""

import posixpath
import re

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr, Scope, Special
from synapse.facts.file import EdgeKind
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.foreign import STANDARD_CRATES
from synapse.languages.rust.forms import Crate, LastModule, ModuleFile, PublicItems, Use
from synapse.languages.rust.items import define_item
from synapse.languages.rust.types import segments_of
from synapse.languages.rust.walker import RustWalker, parts

_PATH_ATTRIBUTE = re.compile(r'\bpath\s*=\s*"([^"\0]+)"')


def mount(walker: RustWalker, files: list[str], at: int = -1) -> Special:
    """The module in the first of `files` that exists, as a child of the present one."""
    candidates = tuple(v.beside(walker.path, file) for file in files)
    module = Special(ModuleFile(walker.scope, candidates))
    for file in candidates:
        walker.declare(v.PARENTS + file, v.ENTRY, module)
    walker.link(EdgeKind.IMPORTS, module, at)
    return module


def on_mod_item(walker: RustWalker, node: Node) -> None:
    name, marks = walker.name_of(node), walker.marks()
    moved = [path for mark in marks for path in _PATH_ATTRIBUTE.findall(mark)]
    modules: list[Expr] = []
    if node.child_by_field_name("body"):
        modules.append(_inline_module(walker, node, moved[0] if moved else ""))
    else:
        # At the top of a file, `#[path]` starts from the file's own folder.
        folders = [] if walker.scope == walker.path else walker.folders
        for path in moved:
            modules.append(mount(walker, [*(f"{f or '.'}/{path}" for f in folders), path]))
        if not any(mark.startswith("path") for mark in marks):  # `cfg_attr` may leave it in place
            files = [
                f"{f or '.'}/{name}{end}" for f in walker.folders for end in (".rs", "/mod.rs")
            ]
            at = (node.child_by_field_name("name") or node).start_byte
            modules.append(mount(walker, files, at))
    for module in modules:
        walker.provide(node, v.TYPES + name, module)
        if any("macro_use" in mark for mark in marks):
            walker.declare(walker.scope, v.MACRO_USE, module)


def on_use_declaration(walker: RustWalker, node: Node) -> None:
    _use_tree(walker, node, node.child_by_field_name("argument"), ())


def on_extern_crate_declaration(walker: RustWalker, node: Node) -> None:
    name = walker.name_of(node)
    crate = Special(Crate(walker.scope, name))
    alias = walker.name(node.child_by_field_name("alias")) or name
    walker.provide(node, v.IMPORTED + alias, crate)
    walker.link(EdgeKind.IMPORTS, crate, node.start_byte)
    if any("macro_use" in mark for mark in walker.marks()):
        walker.declare(walker.scope, v.MACRO_USE, crate)


def _inline_module(walker: RustWalker, node: Node, moved_to: str) -> Scope:
    name = walker.name_of(node)
    outer = [""] if moved_to and walker.scope == walker.path else walker.folders
    folders = [posixpath.join(folder, moved_to or name) for folder in outer]
    with (
        define_item(walker, node, "namespace") as definition,
        walker.inline_module(name, folders) as scope,
    ):
        walker.visit(node.child_by_field_name("body"))
    return Scope(scope, definition.id)


def _use_tree(
    walker: RustWalker, declaration: Node, node: Node | None, prefix: tuple[str, ...]
) -> None:
    if node is None:
        return
    kind = node.type
    if kind == "use_list":
        for part in parts(node):
            _use_tree(walker, declaration, part, prefix)
    elif kind == "scoped_use_list":
        path = segments_of(walker, node.child_by_field_name("path")) or ()
        _use_tree(walker, declaration, node.child_by_field_name("list"), (*prefix, *path))
    elif kind == "use_wildcard":
        path = [name for part in parts(node) for name in segments_of(walker, part) or ()]
        _import(walker, declaration, "*", (*prefix, *path) or ("crate",), node.start_byte)
    else:
        target = node.child_by_field_name("path") if kind == "use_as_clause" else node
        if target is not None and (path := segments_of(walker, target) or ()):
            whole = prefix if prefix and path == ["self"] else (*prefix, *path)
            alias = walker.name(node.child_by_field_name("alias")) or whole[-1]
            at = (target.child_by_field_name("name") or target).start_byte
            _import(walker, declaration, alias, whole, at)


def _import(
    walker: RustWalker, declaration: Node, alias: str, path: tuple[str, ...], at: int
) -> None:
    use, is_glob = Use(walker.scope, path), alias == "*"
    walker.provide(declaration, v.IMPORTED + alias, Special(use))
    walker.imports[path[0] + "::*" if is_glob else alias] = path
    if alias not in ("*", "_", path[-1]):
        walker.declare(v.SYNONYMS + path[-1], alias, UNKNOWN)
    if path[0] in STANDARD_CRATES:
        return
    walker.link(EdgeKind.IMPORTS, Special(LastModule(use)), at)
    if walker.scope == walker.path and walker.visibility(declaration):
        walker.link(EdgeKind.EXPORTS, Special(PublicItems(use) if is_glob else use), at)
