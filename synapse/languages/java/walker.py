"""The state of one pass over a Java file, beyond what `NominalWalker` has."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    Expr,
    Function,
    Special,
    Type,
)
from synapse.languages.java.dialect import JAVA
from synapse.languages.java.types import dotted, read_type
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.forms import (
    Namespace,
)
from synapse.languages.nominal.nodes import child_of, operand
from synapse.languages.nominal.walker import NominalWalker
from synapse.languages.walker import Syntax

_TESTS = "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"


class WrittenMethod(NamedTuple):
    """A method that the source spells out, unlike those that the compiler adds."""

    name: str
    function: Function
    is_abstract: bool


class JavaWalker(NominalWalker):
    """Reads a Java file with the handlers of the modules beside this one."""

    dialect = JAVA
    annotation_tags = dict.fromkeys(_TESTS, "test") | {"Deprecated": "deprecated"}
    target_typed = frozenset({"lambda_expression"})

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.written: list[WrittenMethod] = []  # the methods of the open type, so far

    def walk(self, root: Node) -> None:
        package = child_of(root, "package_declaration")
        name = operand(package) if package else None
        self.enter_namespace(self.context, ".".join(dotted(self, name).names) if name else "")
        self.children(root)
        self.declare(self.context, v.OPENED, Special(Namespace(("java.lang",))))

    def type(self, node: Node | None, refers: bool = True) -> Expr:
        return read_type(self, node, refers)

    @contextmanager
    def members_of(self, own: Type) -> Iterator[None]:
        written, self.written = self.written, []
        with super().members_of(own):
            yield
        self.written = written
