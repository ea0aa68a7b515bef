"""Python statements that bind names: imports, assignments and control flow."""

from functools import reduce

from tree_sitter import Node

from synapse.facts.expressions import (
    UNKNOWN,
    Alias,
    Attr,
    Cast,
    Expr,
    Import,
    Name,
    Of,
    Positional,
    Step,
    Tuple,
    Var,
    either,
)
from synapse.facts.file import EdgeKind
from synapse.languages.python.rules import ASSIGNED, ITERATE, SUBMODULE
from synapse.languages.python.scopes import leaves
from synapse.languages.python.values import Values
from synapse.languages.walker import Syntax

_TYPE_FORMS = frozenset({"Union", "Optional", "Callable", "Annotated", "Type", "Tuple"})


class Statements(Values):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.variables: dict[str, str] = {}  # the module's, with their ids
        self.exported: list[str] | None = None  # `__all__`
        self.exports_computed = b"__all__." in source
        self.stars: list[Expr] = []
        self.reexports: list[str] = []
        self.returned: list[Expr] = []
        self.yielded: list[Expr] = []
        self.field_types: dict[str, Expr] = {}
        self.members: set[str] = set()  # the methods and classes of the class being read

    def on_import_statement(self, node: Node) -> None:
        for item in node.named_children:
            dotted, alias = self._imported_name(item)
            if dotted:
                self.link(EdgeKind.IMPORTS, Import(self.path, dotted), item.start_byte)
                bound = dotted if alias else dotted.partition(".")[0]
                if self.frame or self.imported.get(alias or bound) != bound:
                    self.bind(alias or bound, Import(self.path, bound))
                self.imported[alias or bound] = bound

    def on_import_from_statement(self, node: Node) -> None:
        origin, *items = node.named_children
        spec = "".join(self.text(origin).split())
        module = Import(self.path, spec)
        self.link(EdgeKind.IMPORTS, module, origin.start_byte)
        for item in items:
            name, alias = self._imported_name(item)
            if item.type == "wildcard_import":
                self.stars.append(module)
            elif name:
                self.imported[alias or name] = f"{spec}.{name}"
                self.bind(alias or name, Attr(module, name))
                self.link(
                    EdgeKind.IMPORTS, Positional(SUBMODULE, (name,), (module,)), item.start_byte
                )
                if not self.frame and (alias == name or self.path.endswith("__init__.py")):
                    self.reexports.append(alias or name)

    def on_future_import_statement(self, node: Node) -> None:
        return None

    def on_global_statement(self, node: Node) -> None:
        if self.frame:
            self.frame.globals.update(map(self.text, node.named_children))

    def on_nonlocal_statement(self, node: Node) -> None:
        return None

    def on_assignment(self, node: Node) -> Expr:
        target, right = node.child(0), node.child_by_field_name("right")
        typed = node.child_by_field_name("type")
        if self.frame is None and target.type == "identifier":
            return self._module_assignment(node, target, typed, right)
        declared = self.declared_type(node, typed)
        value = self.visit(right)
        if declared is not UNKNOWN or (typed and self.frame and self.frame.scope):
            self._declare_type(target, declared)
        self.assign(target, value, node)
        return value

    def on_augmented_assignment(self, node: Node) -> None:
        self.children(node)
        if self.exported is not None and self.text(node.child(0)) == "__all__":
            self._export_more(node.child_by_field_name("right"))

    def assign_name(self, target: Node, value: Expr, statement: Node | None) -> None:
        name, frame = self.text(target), self.frame
        if frame is None and statement:
            self.open_variable(target, statement)
            self.close_variable(name, value)
        elif frame and name in frame.declared:
            # What is assigned narrows a local's annotation; a class attribute keeps it.
            declared = frame.declared[name]
            if not frame.scope and value is not UNKNOWN:
                value = self.slot(value)
                declared = Positional(ASSIGNED, (), (value, declared))
            self.bind(name, Cast(declared, value))
        elif frame and frame.is_enumeration and not name.startswith("_"):
            self.bind(name, self.own_instance)
        else:
            self.bind(name, value)

    def assign_attribute(self, target: Node, value: Expr) -> None:
        if (field := self._field(target)) and field not in self.members:
            self.fields.setdefault(field, []).append(value)
        else:
            self.visit(target)

    def open_variable(self, target: Node, statement: Node) -> None:
        """Only the first assignment to a module's name defines it."""
        name = self.text(target)
        if name not in self.variables:
            kind = "constant" if name.isupper() else "variable"
            span, signature = statement.byte_range, self.header(statement)
            opened = self.open(
                name, kind, span, target.start_byte, signature=signature, scoping=False
            )
            self.variables[name] = opened.id

    def close_variable(self, name: str, value: Expr) -> None:
        if self.outline[self.place].id == self.variables[name]:
            self.close()
        self.declare(self.path, name, value, self.variables[name])
        self.bound.add(name)

    def on_type_alias_statement(self, node: Node) -> None:
        left = node.child_by_field_name("left")
        name = self.text(left).partition("[")[0].strip()
        span, signature = node.byte_range, self.header(node)
        symbol = self.open(name, "type", span, (left or node).start_byte, signature=signature).id
        value = self.annotation(node.child_by_field_name("right"))
        self.close()
        self.bind(name, Alias(value, symbol))

    def on_return_statement(self, node: Node) -> None:
        self.returned += (self.visit(child) for child in node.named_children)

    def on_yield(self, node: Node) -> None:
        value = either(*(self.visit(child) for child in node.named_children))
        delegates = node.child_count > 1 and node.child(1).type == "from"
        self.yielded.append(Step(value, ITERATE) if delegates else value)

    def on_if_statement(self, node: Node) -> None:
        blocks: list[tuple[Node | None, dict[str, Expr]]] = []
        denied: dict[str, Expr] = {}
        exhaustive = False
        for clause in (node, *node.children_by_field_name("alternative")):
            condition = clause.child_by_field_name("condition")
            self.visit(condition)
            exhaustive = condition is None
            block = clause.child_by_field_name("body" if exhaustive else "consequence")
            blocks.append((block, denied | self.narrowed(condition)))
            denied = denied | self.narrowed(condition, holds=False)
        if self.frame is None and self.text(node.child(1)).startswith("__name__"):
            self.outline[0].tags = (*self.outline[0].tags, "entry")
        self.branches(blocks, exhaustive)
        if denied and self.frame and all(leaves(block) for block, _ in blocks):
            self.frame.names |= denied

    def on_assert_statement(self, node: Node) -> None:
        self.children(node)
        if self.frame and node.named_child_count:
            self.frame.names |= self.narrowed(node.named_child(0))

    def on_while_statement(self, node: Node) -> None:
        self.visit(condition := node.child_by_field_name("condition"))
        self.branches([(node.child_by_field_name("body"), self.narrowed(condition))], False)
        self.visit(node.child_by_field_name("alternative"))

    def on_match_statement(self, node: Node) -> None:
        subjects = node.children_by_field_name("subject")
        for subject in subjects:
            self.visit(subject)
        blocks: list[tuple[Node | None, dict[str, Expr]]] = []
        body = node.child_by_field_name("body")
        for case in body.named_children if body else ():
            patterns = [child for child in case.named_children if child.type == "case_pattern"]
            matched = self._matched(patterns[0]) if len(patterns) == len(subjects) == 1 else UNKNOWN
            narrows = matched is not UNKNOWN and self.frame
            blocks.append((case, self.narrow(subjects[0], matched) if narrows else {}))
        self.branches(blocks, exhaustive=False)

    def on_for_statement(self, node: Node) -> None:
        self.iterate(node)
        self.children(node.child_by_field_name("body"))
        self.visit(node.child_by_field_name("alternative"))

    def on_as_pattern(self, node: Node) -> None:
        """`with value as name`, or `except Kind as name`."""
        value, parent = self.visit(node.child(0)), node.parent
        if parent and parent.type.startswith("except"):
            value = either(*map(Of, value.items)) if type(value) is Tuple else Of(value)
        elif value is not UNKNOWN:
            value = Step(value, "enter")
        if target := node.child_by_field_name("alias"):
            self.assign(target, value)

    def on_except_clause(self, node: Node) -> None:
        for child in node.named_children:
            if child.type == "block":
                self.branches([(child, {})], exhaustive=False)
            else:
                self.visit(child)

    def on_case_pattern(self, node: Node) -> None:
        for child in node.named_children:
            plain = child.type == "dotted_name" and child.named_child_count == 1
            if plain or (child.type == "identifier" and node.type != "keyword_pattern"):
                alias = node.type == "as_pattern"
                self.bind(self.text(child), self._matched(node) if alias else UNKNOWN)
            elif child.type == "class_pattern":
                self.visit(child)
            elif child.type == "dotted_name":
                self.on_dotted_name(child)
            else:
                self.on_case_pattern(child)

    def on_dotted_name(self, node: Node) -> None:
        first, *rest = node.named_children
        value = self.visit(first)
        for part in rest:
            value = self.reference(Attr(value, self.text(part)), part.start_byte)

    def _matched(self, pattern: Node) -> Expr:
        """What a `case` pattern matches, if that is instances of classes."""
        parts = pattern.named_children
        if pattern.type == "class_pattern" and parts[0].named_child_count:
            first, *rest = map(self.text, parts[0].named_children)
            return Of(reduce(Attr, rest, self.lookup(first)))
        if pattern.type == "union_pattern":
            return either(*map(self._matched, parts))
        is_wrapper = pattern.type in ("case_pattern", "as_pattern")
        return self._matched(parts[0]) if is_wrapper and parts else UNKNOWN

    def _module_assignment(
        self, node: Node, target: Node, typed: Node | None, right: Node | None
    ) -> Expr:
        name = self.text(target)
        if name == "__all__":
            self.exported = []
            self._export_more(right)
        self.open_variable(target, node)
        declared = self.declared_type(node, typed)
        form = self.last_name(right.child(0)) if right and right.child_count else ""
        value: Expr
        if right and right.type == "call" and form == "TypeVar":
            value = Alias(Var(name, self._bound(right)))
        elif right and right.type == "call" and form == "NewType":
            value = Alias(
                self.annotation(next(reversed(right.named_children[-1].named_children), None))
            )
        elif self.last_name(typed) == "TypeAlias" or form in _TYPE_FORMS:
            value = Alias(self.annotation(right))
        elif right and right.type == "binary_operator" and "|" in self.text(right.child(1)):
            self.visit(right)
            value = Alias(self._union(right))
        else:
            value = self.visit(right)
        self.close_variable(name, value if declared is UNKNOWN else Cast(declared, value))
        return Name(self.path, name)

    def _union(self, node: Node) -> Expr:
        if node.type != "binary_operator":
            return Of(self.dotted(node))
        return either(*map(self._union, node.named_children))

    def _bound(self, type_var: Node) -> Expr:
        for argument in type_var.named_children[-1].named_children:
            if argument.type == "keyword_argument" and self.text(argument.child(0)) == "bound":
                return self.annotation(argument.child_by_field_name("value"))
        return UNKNOWN

    def _declare_type(self, target: Node, declared: Expr) -> None:
        if self.frame and target.type == "identifier":
            self.frame.declared[self.text(target)] = declared
        elif target.type == "attribute" and (field := self._field(target)):
            self.field_types.setdefault(field, declared)

    def _field(self, attribute: Node) -> str:
        if self.lookup(self.text(attribute.child(0))) is self.receiver:
            return self.text(attribute.child_by_field_name("attribute"))
        return ""

    def _imported_name(self, item: Node) -> tuple[str, str]:
        if item.type == "aliased_import":
            return self.text(item.child(0)), self.text(item.child_by_field_name("alias"))
        return self.text(item) if item.type == "dotted_name" else "", ""

    def _export_more(self, names: Node | None) -> None:
        items = [item for item in (names.named_children if names else ()) if not item.is_extra]
        strings = [self.text(item).strip("'\"") for item in items if item.type == "string"]
        self.exported = [*(self.exported or ()), *strings]
        self.exports_computed |= len(strings) < len(items) or not strings
