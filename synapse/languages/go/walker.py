"""The state of one pass over a Go file: above all, what each local name means at each point."""

import posixpath
import re

from msgspec import Struct
from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Either,
    Expr,
    Import,
    Item,
    Local,
    Scope,
    Special,
)
from synapse.facts.file import EdgeKind
from synapse.languages.builder import OpenDefinition
from synapse.languages.go import vocabulary as go
from synapse.languages.go.builds import EVERY_BUILD, builds_of
from synapse.languages.go.forms import Package
from synapse.languages.nodes import parts
from synapse.languages.walker import Syntax, Walker, summary

_REDEFINED = re.compile(
    rf"\n(?:func|type|var|const) ({'|'.join(sorted(go.RESERVED - {'_'}))})\b".encode()
)
_IGNORED_FILE = re.compile(r"^//(?:go:build| \+build) ignore$", re.MULTILINE)
_DIRECTIVE = re.compile(r"^(?:go:[a-z].*|nolint.*|export \w+)$\n?", re.MULTILINE)


class Variable(Struct, gc=False):
    """A local name. Its `type` never changes; its `value` is what was last assigned."""

    type: Expr
    value: Expr
    depth: int
    is_type: bool = False


class GoWalker(Walker):
    """Local names are followed in source order. All others are members of the file's package."""

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        # The file.
        self.package = ""  # the scope of its package
        self.builds = EVERY_BUILD  # those that include it
        self.is_external_test = False  # whether it is in a package `x_test`
        self.own = Import(path, go.OWN)  # its package, as a value
        self.own_slot = self.slot(self.own)
        self.imports: dict[str, Import] = {}  # by the name that each seems to have
        self.import_paths: list[tuple[str, str]] = []  # each after its name, or after "*"
        # The built-in names that it does not define anew.
        self.reserved = go.RESERVED - {name.decode() for name in _REDEFINED.findall(source)}

        # The place that is being read.
        self.names: dict[str, Variable] = {}  # the local names that are visible
        self.depth = 0  # how many blocks are open

        # What has been stated, so that it is stated once.
        self.unnamed_types: dict[int, int] = {}  # how many, by their definition's place
        self.literal_uses: set[tuple[int, Expr, str]] = set()  # place, type and key
        self._global_slots: dict[str, Local] = {}
        self._imports_linked: set[Local] = set()

    def walk(self, root: Node) -> None:
        top = root.named_children
        self._enter_package(next((node for node in top if node.type == "package_clause"), None))
        for node in top:
            self._read_top_level(node)
        if not self.path.endswith("_test.go"):
            for definition in self.outline:
                if "exported" in definition.tags and definition.kind != "method":
                    self.link(EdgeKind.EXPORTS, Scope("", definition.id))

    def block(self) -> "_Scope":
        """For `with`: a block, whose names end with it."""
        return _Scope(self, self.depth + 1)

    def type_parameter_scope(self) -> "_Scope":
        """For `with`: names that end with it, around definitions that are not local."""
        return _Scope(self, self.depth)

    def bind(self, name: str, value: Expr) -> None:
        """Declare a local variable."""
        self.names[name] = Variable(value, value, self.depth)

    def bind_type(self, name: str, expr: Expr) -> None:
        """Declare a local type or a type parameter."""
        self.names[name] = Variable(expr, expr, self.depth, is_type=True)

    def assign(self, variable: Variable, value: Expr) -> None:
        """In a block of its own, an assignment may not run, and the old value may remain."""
        if variable.depth == self.depth or variable.value is OUTSIDE or variable.value is UNKNOWN:
            variable.value = value
        elif type(value) in (Local, Item) and value != variable.value:
            variable.value = Either((self.slot(variable.value), value))

    def global_name(self, name: str) -> Local:
        """The slot of a name of the file's package."""
        local = self._global_slots.get(name)
        if local is None:
            local = self._global_slots[name] = self.reserve(Attr(self.own_slot, name))
        return local

    def imported_name(self, name: Expr) -> Local:
        """The slot of a name from an imported package."""
        local = self.slot(name)
        # The package under test lies in the same folder, where a use implies no import.
        if self.is_external_test and local not in self._imports_linked:
            self._imports_linked.add(local)
            self.link(EdgeKind.IMPORTS, local)
        return local

    def define_documented(
        self, name: Node, kind: str, whole: Node, signature: str, receiver: str = ""
    ) -> OpenDefinition:
        """`define`, with the doc and the tags that the name and the comment above `whole` give."""
        text = self.text(name)
        doc = self.comment_above(whole.start_byte)
        tags = ["exported"] if text[:1].isupper() and not self.depth else []
        if doc:
            if doc.startswith("Deprecated:") or "\nDeprecated:" in doc:
                tags.append("deprecated")
            doc = summary(_DIRECTIVE.sub("", doc))
        return self.define(
            text,
            kind,
            whole.byte_range,
            name.start_byte,
            signature=signature,
            doc=doc,
            tags=tags,
            qualifier=receiver,
            scoping=kind != "variable",
        )

    def _enter_package(self, clause: Node | None) -> None:
        folder, name, preamble = posixpath.dirname(self.path), "", ""
        if clause:
            name = "".join(map(self.text, parts(clause)))
            preamble = self.between(0, clause.start_byte)
            self.outline[0].doc = " ".join(summary(self.comment_above(clause.start_byte)).split())
        self.package = go.package_scope(folder, name)
        self.builds = builds_of(self.path, preamble)
        self.is_external_test = name.endswith("_test") and self.path.endswith("_test.go")
        own = Package(self.package, self.builds, inside=self.path)
        self.declare(go.FILE + self.path, go.OWN, Special(own))
        if name and not self.is_external_test and not _IGNORED_FILE.search(preamble):
            self.declare(go.FOLDER + folder, name, OUTSIDE)

    def _read_top_level(self, node: Node) -> None:
        if node.type.endswith("_declaration"):
            self.visit(node)
        elif node.is_error:
            for child in node.named_children:
                self._read_top_level(child)
        elif node.type not in ("comment", "package_clause"):
            # Outside a function a statement is a fragment of broken code, and binds nothing.
            with self.block():
                self.visit(node)


class _Scope:
    __slots__ = ("_depth", "_outer_depth", "_outer_names", "_walker")

    def __init__(self, walker: GoWalker, depth: int) -> None:
        self._walker, self._depth = walker, depth
        self._outer_names, self._outer_depth = walker.names, walker.depth

    def __enter__(self) -> None:
        self._walker.names = self._outer_names.copy()
        self._walker.depth = self._depth

    def __exit__(self, *_: object) -> None:
        self._walker.names = self._outer_names
        self._walker.depth = self._outer_depth
