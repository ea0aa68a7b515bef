"""Lists of items and statements: their attributes and scopes, and those that import."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from synapse.facts.expressions import OUTER, UNKNOWN, Expr, Positional, Scope
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.types import parts
from synapse.languages.rust.values import Values
from synapse.languages.walker import Syntax, summary

ITEMS = frozenset(
    {f"{kind}_item" for kind in ("function", "struct", "enum", "union", "trait", "type", "mod")}
    | {"impl_item", "const_item", "static_item", "foreign_mod_item", "function_signature_item"}
    | {"use_declaration", "extern_crate_declaration", "macro_definition"}
)

_OUTER_DOC = re.compile(r"(?:^[ \t]*///(?!/).*\n?)+|/\*\*(?![*/])(?s:.*?)\*/", re.MULTILINE)
_INNER_DOC = re.compile(r"(?:^[ \t]*//!.*\n?)+|^/\*!(?s:.*?)\*/", re.MULTILINE)
_DOC_MARKS = re.compile(r"^[ \t]*(?://[/!]|/\*[*!]|\*(?!/))|\*/\Z", re.MULTILINE)
_PATH = re.compile(r'\bpath\s*=\s*"([^"\0]+)"')
_FOLDER_OWNERS = frozenset({"mod.rs", "lib.rs", "main.rs"})
_LONGEST_DOC = 2_000


class Items(Values):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.attributes: list[Node] = []  # of the item that is being read
        self.imports: dict[str, tuple[str, ...]] = {}  # the path of each imported name
        self._comments = -1  # where the comments before that item start
        self._in_block = False  # and its items have no scope yet
        self._keys: Counter[str] = Counter()
        # Where `mod` items look. A crate's root may have any name, so that is the second guess.
        file = posixpath.basename(path)
        self._folders = [""] if file in _FOLDER_OWNERS else [file.rpartition(".")[0], ""]

    def walk(self, root: Node) -> None:
        self.outline[0].doc = self._doc(_INNER_DOC, 0, len(self.source))
        self.statements(root.named_children)

    def statements(self, nodes: Iterable[Node]) -> Expr:
        """Read each with its attributes, and give the value of the last."""
        value: Expr = UNKNOWN
        attributes: list[Node] = []
        comments = -1
        for node in nodes:
            kind = node.type
            if kind == "line_comment" or kind == "block_comment":
                if comments < 0 and self.source.startswith((b"///", b"/**"), node.start_byte):
                    comments = node.start_byte
            elif kind == "attribute_item":
                attributes.append(node)
            else:
                self.attributes, self._comments = attributes, comments
                value = self.visit(node)
                attributes, comments = [], -1
        self.attributes, self._comments = [], -1
        return value

    def on_block(self, node: Node) -> Expr:
        saved = self.locals, self.scope, self._in_block
        self.locals, self._in_block = dict(self.locals), True
        value = self.inline(node.named_children)
        self.locals, self.scope, self._in_block = saved
        return value

    def inline(self, nodes: Sequence[Node]) -> Expr:
        """`statements`, where items are visible throughout the block that they are in."""
        if self._in_block and any(node.type in ITEMS for node in nodes):
            owner = self.outline[self.place].qualified_name
            outer, self.scope = self.scope, self.unique(f"{self.scope}\0{{{owner}")
            self.declare(self.scope, OUTER, Scope(outer))
            self._in_block = False
        return self.statements(nodes)

    def on_expression_statement(self, node: Node) -> Expr:
        value = self.visit(node.child(0))
        return value if node.child_count == 1 else UNKNOWN

    def on_declaration_list(self, node: Node) -> None:
        self.statements(node.named_children)

    on_ERROR = on_declaration_list

    def on_mod_item(self, node: Node) -> None:
        name, body = self.name(node.child_by_field_name("name")), node.child_by_field_name("body")
        marks = self.marks()
        moved = [path for mark in marks for path in _PATH.findall(mark)]
        modules: list[Expr] = []
        if body is not None:
            modules.append(self._inline_module(node, name, moved[0] if moved else ""))
        else:
            inside = "\0" in self.scope
            for path in moved:
                modules.append(
                    self.mount(*(f"{f or '.'}/{path}" for f in self._folders * inside), path)
                )
            if not any(mark.startswith("path") for mark in marks):
                files = (
                    f"{f or '.'}/{name}{end}" for f in self._folders for end in (".rs", "/mod.rs")
                )
                modules.append(
                    self.mount(*files, at=(node.child_by_field_name("name") or node).start_byte)
                )
        for module in modules:
            self.provide(node, v.TYPES + name, module)
            if any("macro_use" in mark for mark in marks):
                self.declare(self.scope, v.MACRO_USE, module)

    def on_use_declaration(self, node: Node) -> None:
        self._use(node, node.child_by_field_name("argument"), ())

    def on_extern_crate_declaration(self, node: Node) -> None:
        name = self.name(node.child_by_field_name("name"))
        crate = Positional(v.CRATE, (self.scope, name))
        self.provide(
            node, v.IMPORTED + (self.name(node.child_by_field_name("alias")) or name), crate
        )
        self.link(EdgeKind.IMPORTS, crate, node.start_byte)
        if any("macro_use" in mark for mark in self.marks()):
            self.declare(self.scope, v.MACRO_USE, crate)

    def mount(self, *files: str, at: int = -1) -> Positional:
        """The module in the first of `files` that exists, as a child of the present one."""
        module = Positional(v.FILE, (self.scope, *(v.beside(self.path, file) for file in files)))
        for file in module.words[1:]:
            self.declare(v.PARENTS + file, v.ENTRY, module)
        self.link(EdgeKind.IMPORTS, module, at)
        return module

    def begin(
        self, node: Node, kind: str, tags: Iterable[str] = (), qualifier: str = ""
    ) -> Definition:
        """Open the definition of an item."""
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        visibility = self.visibility(node)
        tags = [*tags, *["exported"] * (visibility == "pub")]
        if any(mark.startswith("deprecated") for mark in self.marks()):
            tags.append("deprecated")
        is_braced = body is not None and body.end_byte == node.end_byte
        definition = self.open(
            self.name(name),
            kind,
            ((self.attributes[0] if self.attributes else node).start_byte, node.end_byte),
            (name or node).start_byte,
            signature=self.header(node, body if is_braced else None).rstrip(" ;{"),
            doc=self._doc(_OUTER_DOC, self._comments, node.start_byte),
            tags=tags,
            qualifier=qualifier,
            member=not qualifier,
        )
        if visibility and not definition.parent and not qualifier:
            self.link(EdgeKind.EXPORTS, Scope("", definition.id))
        return definition

    def provide(self, node: Node, name: str, value: Expr, symbol: str = "") -> None:
        """Declare an item in the present scope."""
        is_public = self.visibility(node) not in ("", "pub(self)")
        self.declare(
            self.scope, name, value if is_public else Positional(v.PRIVATE, (), (value,)), symbol
        )

    def visibility(self, node: Node) -> str:
        return self.text(node.child(0)) if self.source.startswith(b"pub", node.start_byte) else ""

    def marks(self) -> list[str]:
        """The attributes of the present item, without their brackets."""
        return [self.text(attribute)[2:-1].strip() for attribute in self.attributes]

    def unique(self, key: str) -> str:
        """A scope that no other in the file has, and that edits elsewhere leave alone."""
        self._keys[key] += 1
        return f"{key} {self._keys[key]}"

    def _inline_module(self, node: Node, name: str, folder: str) -> Scope:
        definition = self.begin(node, "namespace")
        saved = self.scope, self._folders, self._in_block
        if folder and "\0" not in self.scope:
            self._folders = [""]
        self._folders = [posixpath.join(outer, folder or name) for outer in self._folders]
        self.scope, self._in_block = self.unique(f"{self.scope}\0{name}"), False
        module = Scope(self.scope, definition.id)
        self.visit(node.child_by_field_name("body"))
        self.scope, self._folders, self._in_block = saved
        self.close()
        return module

    def _use(self, declaration: Node, node: Node | None, prefix: tuple[str, ...]) -> None:
        if node is None:
            return
        kind = node.type
        if kind == "use_list":
            for part in parts(node):
                self._use(declaration, part, prefix)
        elif kind == "scoped_use_list":
            path = self.segments(node.child_by_field_name("path")) or ()
            self._use(declaration, node.child_by_field_name("list"), (*prefix, *path))
        elif kind == "use_wildcard":
            path = [name for part in parts(node) for name in self.segments(part) or ()]
            self._import(declaration, "*", (*prefix, *path) or ("crate",), node.start_byte)
        else:
            target = node.child_by_field_name("path") if kind == "use_as_clause" else node
            if target is not None and (path := self.segments(target) or ()):
                whole = prefix if prefix and path == ["self"] else (*prefix, *path)
                alias = self.name(node.child_by_field_name("alias")) or whole[-1]
                at = (target.child_by_field_name("name") or target).start_byte
                self._import(declaration, alias, whole, at)

    def _import(self, declaration: Node, alias: str, path: tuple[str, ...], at: int) -> None:
        words = self.scope, *path
        self.provide(declaration, v.IMPORTED + alias, Positional(v.USE, words))
        self.imports[path[0] + "::*" if alias == "*" else alias] = path
        if alias not in ("*", "_", path[-1]):
            self.declare(v.SYNONYMS + path[-1], alias, UNKNOWN)
        if path[0] in ("std", "core", "alloc"):
            return
        self.link(EdgeKind.IMPORTS, Positional(v.SOURCE, words), at)
        if self.scope == self.path and self.visibility(declaration):
            self.link(
                EdgeKind.EXPORTS, Positional(v.EVERYTHING if alias == "*" else v.USE, words), at
            )

    def _doc(self, pattern: re.Pattern[str], start: int, end: int) -> str:
        found = start >= 0 and pattern.search(self.between(start, min(end, start + _LONGEST_DOC)))
        return summary(_DOC_MARKS.sub("", found[0])) if found else ""
