"""One pass over a syntax tree, and the `Language` that is made of such a pass."""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cached_property
from importlib.resources import files
from typing import Any, Self

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr
from synapse.facts.file import PRELUDE, Declaration, Facts
from synapse.facts.language import Rules
from synapse.facts.untyped import Untyped
from synapse.languages import is_configuration
from synapse.languages.builder import Builder
from synapse.languages.grammar import Grammar
from synapse.languages.handed import handed
from synapse.languages.http.reader import read_http
from synapse.languages.http.shapes import HttpSyntax
from synapse.model.records import Diagnostic
from synapse.model.settings import Limits

_COMMENT_MARKS = re.compile(
    r"^\s*(?:/\*+!?|//[/!]?|\*+/?)[ \t]?|\*+/\s*$|</?summary>", re.MULTILINE
)


Handler = Callable[[Any, Node], Expr | None]


class Syntax:
    """A grammar, and the functions that read its nodes.

    The function `on_<type>(walker, node)` in one of `modules` reads the nodes of that type, and
    gives their value. Where two modules have one, the later wins, so a dialect can overrule a few.
    """

    def __init__(self, grammar: Grammar, *modules: object) -> None:
        self.grammar, self._modules = grammar, modules

    @cached_property
    def handlers(self) -> dict[int, Handler]:
        """By the grammar's number for a type of node."""
        language, found = self.grammar.language, {}
        for kind in filter(language.node_kind_is_named, range(language.node_kind_count)):
            name = f"on_{language.node_kind_for_id(kind)}"
            for module in self._modules:
                if handler := getattr(module, name, None):
                    found[kind] = handler
        return found


class Walker(Builder):
    """The state of one pass over one file. A language's subclass declares all of its own.

    `visit` hands a node to its handler, which gives the node's value. A node with no handler, or
    whose handler returns `None`, has an unknown value. Without a handler, its children are visited.
    """

    untyped: Untyped | None = None  # as in `Rules`

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source)
        self._handlers = syntax.handlers
        self._ascii = source.decode("ascii") if source.isascii() else ""

    def walk(self, root: Node) -> None:
        """Read the whole file. The root may be an error node, so no handler is given it."""
        self.children(root)

    def finish(self, unparsed: Iterable[tuple[int, int]] = ()) -> Facts:
        if self.outline_only:
            self._declarations.clear()
            return super().finish(unparsed)
        facts = super().finish(unparsed)
        if self.untyped and self.untyped.files.search(self.path):
            facts.declarations += handed(self, facts, self.untyped)
        return facts

    def visit(self, node: Node | None) -> Expr:
        if node is None:
            return UNKNOWN
        handler = self._handlers.get(node.kind_id)
        if handler:
            return handler(self, node) or UNKNOWN
        for child in node.named_children:
            self.visit(child)
        return UNKNOWN

    def children(self, node: Node | None) -> None:
        if node is not None:
            for child in node.named_children:
                self.visit(child)

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        if self._ascii:
            return self._ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode("utf-8", "replace")

    def header(self, node: Node, body: Node | None = None) -> str:
        """The text of `node` up to its body, or its first line: a signature."""
        start = node.start_byte
        text = self.between(start, min((body.start_byte if body else node.end_byte), start + 1000))
        return text if body else text.partition("\n")[0]

    def comment_above(self, start: int) -> str:
        """The `//` or `/* */` comment that ends on the line before the offset, without marks."""
        return comment_above(self.source, start)


def comment_above(source: bytes, start: int) -> str:
    """`Walker.comment_above`, in any text."""
    end = source.rfind(b"\n", 0, start)
    if end < 0 or source[max(end, start - 200) : start].strip():
        return ""
    above = source[source.rfind(b"\n", 0, end) + 1 : end]
    if b"/" not in above:
        return ""
    if above.rstrip().endswith(b"*/"):
        first = source.rfind(b"/*", max(0, end - 20_000), end)
        if first < 0 or source[source.rfind(b"\n", 0, first) + 1 : first].strip():
            return ""
    else:
        first = end + 1
        while first > 0:
            line = source.rfind(b"\n", 0, first - 1) + 1
            if not source[line : first - 1].lstrip().startswith(b"//"):
                break
            first = line
    return (
        _COMMENT_MARKS.sub("", source[first:end].decode("utf-8", "replace")).strip()
        if first < end
        else ""
    )


def summary(doc: str) -> str:
    """The first paragraph of a doc comment or docstring."""
    return re.split(r"\n\s*(?:\n|@)", doc.strip(), maxsplit=1)[0] if doc else ""


class TreeLanguage:
    """A `Language` from a syntax, a walker and rules.

    `stub` names a file beside the walker that describes the standard library in the language's
    own syntax; it is read as `PRELUDE + stub`. `configure` reads a configuration file, and raises
    `ValueError` for a malformed one. With `http`, routes and requests are read after the walk.
    """

    def __init__(
        self,
        name: str,
        syntax: Syntax,
        walker: type[Walker],
        rules: Rules,
        *,
        stub: str = "",
        configure: Callable[[str, str], list[Declaration]] | None = None,
        http: type[HttpSyntax] | None = None,
    ) -> None:
        self.name, self.rules, self._http = name, rules, http
        self._syntax, self._walker, self._stub, self._configure = syntax, walker, stub, configure
        self._outline_only = False

    def outliner(self) -> Self:
        """A twin that is quicker, and of whose facts only the outline and the diagnostics hold."""
        twin = copy(self)
        twin._outline_only = True
        return twin

    def extract(self, path: str, source: bytes, limits: Limits) -> Facts:
        if self._configure and is_configuration(self.name, path):
            try:
                return Facts(declarations=self._configure(path, source.decode()))
            except ValueError as error:
                return Facts(diagnostics=[Diagnostic(path, "bad-configuration", str(error))])
        root, unparsed = self._syntax.grammar.parse(source, limits.nesting)
        walker = self._walker(path, source, self._syntax)
        walker.outline_only = self._outline_only
        walker.walk(root)
        if self._http:
            read_http(self._http(walker, root))
        return walker.finish(unparsed)

    def prelude(self) -> Sequence[Declaration]:
        if not self._stub:
            return ()
        stub = files(self._walker.__module__.rpartition(".")[0]).joinpath(self._stub)
        return self.extract(PRELUDE + self._stub, stub.read_bytes(), Limits()).declarations
