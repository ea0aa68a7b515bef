"""The state of one pass over a C# file, beyond what `NominalWalker` has."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from synapse.facts.expressions import (
    UNKNOWN,
    Expr,
    Function,
    Local,
    Special,
)
from synapse.languages.builder import Argument
from synapse.languages.csharp.dialect import CSHARP
from synapse.languages.csharp.types import read_type
from synapse.languages.nodes import parts
from synapse.languages.nominal.forms import (
    SuperOf,
)
from synapse.languages.nominal.walker import NominalWalker
from synapse.languages.walker import Syntax

_TESTS = "Fact Theory Test TestCase TestCaseSource TestMethod DataTestMethod UnityTest"


class CSharpWalker(NominalWalker):
    """Reads a C# file with the handlers of the modules beside this one."""

    dialect = CSHARP
    annotation_tags = dict.fromkeys(_TESTS.split(), "test") | {"Obsolete": "deprecated"}
    target_typed = frozenset(
        {
            "lambda_expression",
            "anonymous_method_expression",
            "arrow_expression_clause",
            "implicit_object_creation_expression",
            "initializer_expression",
            "collection_expression",
        }
    )

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.hoisted: dict[int, Local] = {}  # the slot of each local function, by its start
        self.local_functions: set[Local] = set()  # the same slots
        self.extended: Function | None = None  # takes the receiver of the open `extension` block
        self.subject: Expr = UNKNOWN  # what stands before the innermost `?.`

    def walk(self, root: Node) -> None:
        self.enter_namespace(self.context, "")
        statements = [s for c in parts(root) if c.type == "global_statement" for s in parts(c)]
        if statements:
            self.outline[0].tags = ("entry",)
            self.hoist(statements)
        self.children(root)

    def type(self, node: Node | None, refers: bool = True) -> Expr:
        return read_type(self, node, refers)

    def visit(self, node: Node | None) -> Expr:
        """The grammar has `this` and `base` as bare tokens, which get no handler."""
        if node is None or node.is_named:
            return super().visit(node)
        if node.type == "base":
            return Special(SuperOf(self.this))
        return self.this if node.type == "this" else UNKNOWN

    def hoist(self, statements: list[Node]) -> None:
        """Local functions can be called before they are defined."""
        for node in statements:
            if node.type == "local_function_statement":
                slot = self.hoisted[node.start_byte] = self.reserve()
                self.local_functions.add(slot)
                self.bind(self.name(node.child_by_field_name("name")), slot)

    def take_expected_type(self) -> Expr:
        """`take_expected`, for a node that can make nothing of being an argument."""
        expected = self.take_expected()
        return UNKNOWN if isinstance(expected, Argument) else expected

    @contextmanager
    def accessing(self, subject: Expr) -> Iterator[None]:
        """What follows `subject?`."""
        around, self.subject = self.subject, subject
        yield
        self.subject = around

    @contextmanager
    def extending(self, receiver: Function) -> Iterator[None]:
        """The body of an `extension` block."""
        self.extended = receiver
        yield
        self.extended = None
