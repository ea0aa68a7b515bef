"""The state of one pass over a Java file, beyond what `NominalWalker` has."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    Expr,
    Function,
    Of,
    Special,
    Type,
)
from synapse.languages.java.dialect import ANNOTATION_TAGS, JAVA
from synapse.languages.java.types import dotted, read_type
from synapse.languages.nodes import child_of, operand
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.definitions import Annotation
from synapse.languages.nominal.forms import (
    Namespace,
)
from synapse.languages.nominal.walker import NominalWalker
from synapse.languages.walker import Syntax


class WrittenMethod(NamedTuple):
    """A method that the source spells out, unlike those that the compiler adds."""

    name: str
    function: Function
    is_abstract: bool
    annotations: Sequence[Annotation] = ()


class WrittenField(NamedTuple):
    """A field, for which an annotation processor may add methods."""

    name: str
    type: Expr
    is_static: bool
    annotations: list[Annotation]


class JavaWalker(NominalWalker):
    """Reads a Java file with the handlers of the modules beside this one."""

    dialect = JAVA
    annotation_tags = ANNOTATION_TAGS
    target_typed = frozenset({"lambda_expression"})

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.written: list[WrittenMethod] = []  # the methods of the open type, so far
        self.fields: list[WrittenField] = []  # likewise
        self.generators: dict[str, list[str]] = {}  # what each imported annotation makes
        self.unnamed_class = Type(self.module + "|")  # has the methods of a compact source file

    def walk(self, root: Node) -> None:
        package = child_of(root, "package_declaration")
        name = operand(package) if package else None
        self.enter_namespace(self.context, ".".join(dotted(self, name).names) if name else "")
        is_compact = child_of(root, "method_declaration") is not None
        if is_compact:
            self.declare(self.context, v.STATIC, Of(self.unnamed_class))
        for node in root.named_children:
            if is_compact and node.type == "local_variable_declaration":
                self._compact_field(node)
            else:
                self.visit(node)
        self.declare(self.context, v.OPENED, Special(Namespace(("java.lang",))))

    def type(self, node: Node | None, refers: bool = True) -> Expr:
        return read_type(self, node, refers)

    @contextmanager
    def members_of(self, own: Type) -> Iterator[None]:
        written, fields = self.written, self.fields
        self.written, self.fields = [], []
        with super().members_of(own):
            yield
        self.written, self.fields = written, fields

    def _compact_field(self, node: Node) -> None:
        declared = self.type(node.child_by_field_name("type"))
        for each in node.children_by_field_name("declarator"):
            name = self.text(each.child_by_field_name("name"))
            self.declare(self.unnamed_class.scope, v.FIELD + name, declared)
            self.value(each.child_by_field_name("value"), declared)
