"""Import statements: the names that they bind, and their edges."""

import posixpath

from tree_sitter import Node

from synapse.facts.expressions import Attr, Import, Special
from synapse.facts.file import EdgeKind
from synapse.languages.python.forms import Submodule
from synapse.languages.python.standard import STANDARD_MODULES
from synapse.languages.python.walker import PythonWalker


def on_import_statement(walker: PythonWalker, node: Node) -> None:
    """`import a.b` binds `a`, and `import a.b as c` binds `c` to `a.b`."""
    for item in node.named_children:
        dotted, alias = _name_and_alias(walker, item)
        if not dotted:
            continue
        walker.link(EdgeKind.IMPORTS, Import(walker.path, dotted), item.start_byte)
        _note_packages(walker, dotted.rpartition(".")[0])
        module = dotted if alias else dotted.partition(".")[0]
        name = alias or module
        if walker.frame or walker.imported.get(name) != module:
            walker.bind(name, Import(walker.path, module))
        walker.imported[name] = module


def on_import_from_statement(walker: PythonWalker, node: Node) -> None:
    """`from a import b` imports `a`, and `a.b` too if that is a module."""
    origin, *items = node.named_children
    spec = "".join(walker.text(origin).split())
    module = Import(walker.path, spec)
    walker.link(EdgeKind.IMPORTS, module, origin.start_byte)
    _note_packages(walker, spec)
    for item in items:
        name, alias = _name_and_alias(walker, item)
        if item.type == "wildcard_import":
            walker.stars.append(module)
        elif name:
            walker.imported[alias or name] = f"{spec}.{name}"
            walker.bind(alias or name, Attr(module, name))
            walker.link(EdgeKind.IMPORTS, Special(Submodule(module, name)), item.start_byte)
            if not walker.frame and (alias == name or walker.path.endswith("__init__.py")):
                walker.reexports.append(alias or name)


def on_future_import_statement(walker: PythonWalker, node: Node) -> None:
    """Its names are switches of the compiler, and no references."""


def _note_packages(walker: PythonWalker, spec: str) -> None:
    """Only the last two names can be a folder whose modules are imported by its name."""
    if spec.startswith("."):
        walker.packages.add(posixpath.basename(posixpath.dirname(walker.path)))
    if spec and spec.partition(".")[0] not in STANDARD_MODULES:
        walker.packages.update(filter(None, spec.split(".")[-2:]))


def _name_and_alias(walker: PythonWalker, item: Node) -> tuple[str, str]:
    if item.type == "aliased_import":
        return walker.text(item.child(0)), walker.text(item.child_by_field_name("alias"))
    if item.type == "dotted_name":
        return walker.text(item), ""
    return "", ""
