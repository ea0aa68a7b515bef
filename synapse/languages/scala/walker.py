"""What Scala's query cannot say: companions, calls without brackets, and placeholders."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Attr, Expr, Function, Of, Passed, Special, Type
from synapse.languages.builder import Argument
from synapse.languages.declarative.captures import Construct, QuerySyntax
from synapse.languages.declarative.scopes import Routine
from synapse.languages.jvm.forms import COMPANION, Callee
from synapse.languages.jvm.walker import JvmWalker
from synapse.languages.nodes import parts
from synapse.languages.nominal import vocabulary as v
from synapse.model.ids import kind_of

_PRIMITIVES = "Boolean", "Byte", "Short", "Char", "Int", "Long", "Float", "Double"
_WRAPPERS = "block", "indented_block", "parenthesized_expression", "colon_argument"


class ScalaWalker(JvmWalker):
    """Any name may be a method's, so each is a site until the resolver finds otherwise."""

    invoker = "apply"
    values_hide_functions = True
    java_names = (
        {name: name.lower() for name in _PRIMITIVES}
        | dict.fromkeys(("Any", "AnyRef"), "Object")
        | {"Unit": "void", "Array": v.ARRAY, "String": "String"}
    )

    def __init__(self, path: str, source: bytes, syntax: QuerySyntax) -> None:
        super().__init__(path, source, syntax)
        self.packages: tuple[str, ...] = ()  # those that are open, the innermost first
        self.objects: list[tuple[Type, str, str, Type]] = []  # with holder, package and name
        self.placeholders: list[Argument] = []  # where each `_` of the open argument gets its type
        self.open_argument: Argument | None = None

    def walk(self, root: Node) -> None:
        """An object is a type too, unless it is the companion of one."""
        super().walk(root)
        for holder, package, name, own in self.objects:
            self.holder, self.package = holder, package
            companion = self.types.get((self.holder, name))
            if companion is None and name not in map(_spelling, own.bases):
                self.declare_type(name, own)
            elif type(companion) is Type:
                self.declare(companion.scope, COMPANION, Of(own))
                if kind_of(companion.symbol) == "enum":
                    self.declare(own.scope, v.STATIC, Of(companion))

    def declare_object(self, name: str, own: Type) -> None:
        self.hold(v.FIELD + name, own)
        self.objects.append((self.holder, self.package, name, own))

    def is_entry(self, construct: Construct, name: str, kind: str) -> bool:
        if construct.has("singleton") and "App" in map(self.text, construct.all("base")):
            return True
        return "main" in self.annotations(construct) or (name, kind) == ("main", "method")

    def add_generated(self, construct: Construct, own: Type, routine: Routine) -> None:
        if construct.has("singleton"):
            self.hold(v.FIELD + "MODULE$", self.this)

    def use(self, name: str, receiver: Expr | None, at: int) -> Expr:
        if receiver and name.startswith("_") and name[1:].isdecimal():
            return Attr(receiver, name)
        return self.invoke(Callee(self.sought(name, receiver), None), (), at)

    def argument(self, node: Node, place: Argument) -> tuple[str, Expr]:
        """An argument with a placeholder in it is a function. One that is only that is not."""
        inner = node
        while inner.type in _WRAPPERS and len(parts(inner)) == 1:
            inner = parts(inner)[0]
        self.places[inner.id] = place
        is_operand = inner == node and node.parent and node.parent.type == "infix_expression"
        typed = inner.children[0] if inner.type == "ascription_expression" else inner
        if typed.type == "wildcard" or is_operand or self.construct(node, "value.argument"):
            return super().argument(node, place)
        around = self.open_argument, self.placeholders
        self.open_argument, self.placeholders = place, []
        label, value = super().argument(node, place)
        if self.placeholders:
            value = self.slot(Function("", (UNKNOWN,) * len(self.placeholders), value))
        self.open_argument, self.placeholders = around
        return label, value

    def placeholder(self, construct: Construct) -> Expr:
        """The next parameter of the argument that is open."""
        if (place := self.open_argument) is None:
            return UNKNOWN
        self.placeholders.append(place)
        return Passed(place.call, place.position, len(self.placeholders) - 1)


def _spelling(base: Expr) -> str:
    return base.type.form.spelling() if type(base) is Of and type(base.type) is Special else ""
