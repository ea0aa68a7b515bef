"""What Kotlin's query cannot say: annotations, generated members, and a leading `+`."""

import re
from pathlib import PurePosixPath

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import CALL, UNKNOWN, Attr, Expr, Function, Of, Type
from synapse.languages.declarative.captures import Construct, QuerySyntax
from synapse.languages.declarative.scopes import Routine
from synapse.languages.java.dialect import JAVA
from synapse.languages.jvm.forms import Callee
from synapse.languages.jvm.walker import JvmWalker
from synapse.languages.kotlin.grammar import SIGN
from synapse.languages.nodes import has_token
from synapse.languages.nominal import vocabulary as v
from synapse.languages.walker import summary

_FILE_NAME = re.compile(rb'@file:\s*JvmName\("(\w+)"\)')
_PRIMITIVES = "Boolean", "Byte", "Short", "Char", "Int", "Long", "Float", "Double"


class KotlinWalker(JvmWalker):
    """Java knows the top-level members of `Cart.kt` as those of `CartKt`."""

    invoker = "invoke"
    values_hide_functions = False
    java_names = (
        {name: name.lower() for name in _PRIMITIVES}
        | {f"Mutable{name}": name for name in ("List", "Set", "Map", "Collection", "Iterable")}
        | {"Any": "Object", "Unit": "void", "Array": v.ARRAY, "String": "String"}
    )

    def __init__(self, path: str, source: bytes, syntax: QuerySyntax) -> None:
        super().__init__(path, source, syntax)
        self.signed: set[int] = set()  # the statements whose `+` the grammar was not shown

    def file_type_name(self) -> str:
        stem, given = PurePosixPath(self.path).stem, _FILE_NAME.search(self.source)
        return given[1].decode() if given else f"{stem[:1].upper()}{stem[1:]}Kt"

    def walk(self, root: Node) -> None:
        for start in (sign.end() for sign in SIGN.finditer(self.source)):
            before = root.descendant_for_byte_range(start - 1, start)
            if before and before.is_named and before.type != "string_content":
                self.signed.add(start)
        super().walk(root)
        if not self.is_stub:
            self.declare(JAVA.types_named(self.file_type_name()), self.package, self.holder)

    def visit(self, node: Node | None) -> Expr:
        if node is None or node.start_byte not in self.signed:
            return super().visit(node)
        self.signed.remove(node.start_byte)
        callee = Callee(self.sought("unaryPlus", super().visit(node)), (), is_implied=True)
        return self.invoke(callee, (), node.start_byte)

    def use(self, name: str, receiver: Expr | None, at: int) -> Expr:
        if receiver and name.isupper():  # as Java has a constant, which may hold a part of a URL
            return self.reference(Attr(receiver, name), at)
        return super().use(name, receiver, at)

    def is_entry(self, construct: Construct, name: str, kind: str) -> bool:
        return name == "main" and (kind == "function" or "JvmStatic" in self.annotations(construct))

    def doc(self, construct: Construct) -> str:
        first = construct.one("annotation")
        start = self.source.rfind(b"@", 0, first.start_byte + 1) if first else len(self.source)
        comment = self.comment_above(min(start, construct.node.start_byte))
        return "" if comment.startswith("@") else summary(comment)

    def add_generated(self, construct: Construct, own: Type, routine: Routine) -> None:
        if construct.has("singleton"):
            self.hold(v.FIELD + "INSTANCE", self.this)
        elif construct.kind == "definition.enum":
            self.hold("values", Function(returns=v.builtin(v.ARRAY, self.this)))
            self.hold("valueOf", Function(params=(UNKNOWN,), returns=self.this))
            self.hold(v.FIELD + "entries", v.builtin("List", self.this))
        elif has_token(construct.node, "fun"):
            self._add_conversion(own)

    def _add_conversion(self, own: Type) -> None:
        """A lambda can stand for a `fun interface`, by its first method."""
        held = (value for _, value in self.members(own))
        if method := next((each for each in held if type(each) is Function), None):
            self.hold(CALL, method)
            self.hold(
                v.CONSTRUCTOR, Function(params=(replace(method, symbol=""),), returns=Of(own))
            )
