"""A file as a whole: reading it, then what can only be said once all its names are known."""

import posixpath

from tree_sitter import Node

from synapse.facts.expressions import OUTSIDE, STAR, Call, Local, Name, Scope, Special
from synapse.facts.file import EdgeKind
from synapse.languages.python import classes, functions
from synapse.languages.python.definitions import docstring
from synapse.languages.python.forms import ExportList, StarImport
from synapse.languages.python.search_path import declare_added_roots
from synapse.languages.python.vocabulary import (
    AS_PACKAGE,
    EXISTS,
    EXPORTED,
    FOLDERS,
    IMPORTS_OWN_NAME,
    PACKAGES,
)
from synapse.languages.python.walker import PythonWalker


def on_module(walker: PythonWalker, root: Node) -> None:
    """Where the reading of a file begins and ends."""
    module = walker.outline[0]
    module.doc = docstring(walker, root)
    if walker.path.endswith("__main__.py"):
        module.tags = ("entry",)
    walker.children(root)
    _use_shadowed_builtins(walker)
    _declare_folders(walker)
    declare_added_roots(walker, root)
    _export(walker)


def on_decorated_definition(walker: PythonWalker, node: Node) -> None:
    """Hands a class or a function its decorators."""
    definition = node.child_by_field_name("definition")
    decorators = [c.named_child(0) for c in node.named_children if c.type == "decorator"]
    if definition and definition.type == "class_definition":
        classes.on_class_definition(walker, definition, node, decorators)
    elif definition:
        functions.on_function_definition(walker, definition, node, decorators)


def _use_shadowed_builtins(walker: PythonWalker) -> None:
    """A built-in's name is a site only if the module turns out to bind it, or might."""
    for use in walker.builtin_uses:
        if walker.stars or use.name in walker.bound:
            walker.place = walker.caller = use.owner
            if type(use.used) is Local and type(call := walker.slots[use.used.index]) is Call:
                walker.call(call, use.offset, use.used)
            else:
                walker.reference(use.used, use.offset)
    walker.place = walker.caller = 0


def _declare_folders(walker: PythonWalker) -> None:
    """Say where this package is, and, for namespace packages, which folders are used as such."""
    folder, file = posixpath.split(walker.path)
    if file.startswith("__init__.") and folder:
        home, package = posixpath.split(folder)
        walker.declare(PACKAGES + package, home, OUTSIDE)
    if file.removesuffix(".py") in (name.partition(".")[0] for name in walker.imported.values()):
        walker.declare(walker.path, IMPORTS_OWN_NAME, OUTSIDE)
    for package in sorted(walker.packages):
        walker.declare(AS_PACKAGE + package, EXISTS, OUTSIDE)
    while folder.strip("/"):
        walker.declare(FOLDERS + folder, EXISTS, OUTSIDE)
        folder = posixpath.dirname(folder)


def _export(walker: PythonWalker) -> None:
    """`__all__`, else the public definitions and what is imported in order to be passed on."""
    path = walker.path
    top = [definition for definition in walker.outline if definition.parent == 0]
    public = [d.name for d in top] + walker.reexports
    names = dict.fromkeys(walker.exported or [n for n in public if not n.startswith("_")])
    own = {definition.name: definition.id for definition in top}
    for name in names:
        is_own = name in own and name not in walker.imported
        walker.link(EdgeKind.EXPORTS, Scope("", own[name]) if is_own else Name(path, name))
    for definition in top:
        if definition.name in names:
            definition.tags += ("exported",)
    if walker.exported and not walker.exports_computed:
        walker.declare(path, EXPORTED, Special(ExportList(tuple(walker.exported))))
    for module in reversed(walker.stars):  # a later import overwrites an earlier one
        walker.declare(path, STAR, Special(StarImport(module)))
