"""Assignments of every kind: to local names, to `self`'s fields and to the module's variables."""

from contextlib import AbstractContextManager, nullcontext

from tree_sitter import Node

from synapse.facts.expressions import (
    CALL,
    UNKNOWN,
    Alias,
    Attr,
    Call,
    Cast,
    Expr,
    Local,
    Name,
    Of,
    Special,
    Step,
    Tuple,
    Var,
    either,
)
from synapse.languages.nodes import parts
from synapse.languages.python.annotations import annotation, declared_type
from synapse.languages.python.attributes import class_attribute
from synapse.languages.python.forms import Assigned
from synapse.languages.python.injection import declare_plugins
from synapse.languages.python.narrowing import dotted, widen
from synapse.languages.python.vocabulary import ENTER, ITERATE, builtin
from synapse.languages.python.walker import PythonWalker

_PATTERNS = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})
_WRAPPERS = frozenset({"as_pattern_target", "parenthesized_expression"})
_SPLATS = frozenset({"list_splat_pattern", "dictionary_splat_pattern", "list_splat"})
_TYPE_FORMS = frozenset({"Union", "Optional", "Callable", "Annotated", "Type", "Tuple"})


def assign(walker: PythonWalker, target: Node, value: Expr, statement: Node | None = None) -> None:
    """Bind the names of a target. At module level, an assignment `statement` makes them symbols."""
    kind = target.type
    if walker.narrows_attributes:
        widen(walker, target)
    if kind == "identifier":
        _assign_name(walker, target, value, statement)
    elif kind == "attribute" and (field := _field(walker, target)):
        if field in walker.owner.members:
            walker.visit(target)
        else:
            walker.owner.fields.setdefault(field, []).append(value)
    elif kind in _PATTERNS:
        _unpack(walker, target, value, statement)
    elif kind in _WRAPPERS:
        for part in target.named_children:
            assign(walker, part, value, statement)
    elif kind in _SPLATS:
        for part in target.named_children:
            assign(walker, part, builtin("list", value), statement)
    else:
        walker.visit(target)
        _note_store(walker, target, value)


def bind_loop_variable(walker: PythonWalker, loop: Node) -> None:
    """Read `for target in items`, of a statement or a comprehension."""
    items = walker.visit(loop.child_by_field_name("right"))
    if target := loop.child_by_field_name("left"):
        assign(walker, target, UNKNOWN if items is UNKNOWN else Step(items, ITERATE))


def on_assignment(walker: PythonWalker, node: Node) -> Expr:
    """`target: type = value`. It has a value itself, for `a = b = value`."""
    target, right = node.child(0), node.child_by_field_name("right")
    typed = node.child_by_field_name("type")
    if walker.frame is None and target.type == "identifier":
        return _module_assignment(walker, node, target, typed, right)
    declared = declared_type(walker, node, typed)
    value = walker.visit(right)
    if walker.frame and walker.frame.scope and right and right.type == "call":
        value = class_attribute(walker, right, value)
    if declared is not UNKNOWN or (typed and walker.frame and walker.frame.scope):
        _declare_type(walker, target, declared)
    assign(walker, target, value, node)
    return value


def on_augmented_assignment(walker: PythonWalker, node: Node) -> None:
    """`+=` and its like leave a name's type as it is, but may add to `__all__`."""
    walker.children(node)
    if walker.exported is not None and walker.text(node.child(0)) == "__all__":
        _export_more(walker, node.child_by_field_name("right"))


def on_named_expression(walker: PythonWalker, node: Node) -> Expr:
    """`name := value`."""
    value = walker.visit(node.child_by_field_name("value"))
    assign(walker, node.child(0), value)
    return value


def on_as_pattern(walker: PythonWalker, node: Node) -> None:
    """`with value as name`, or `except Kind as name`."""
    value, parent = walker.visit(node.child(0)), node.parent
    if parent and parent.type.startswith("except"):
        value = either(*map(Of, value.items)) if type(value) is Tuple else Of(value)
    elif value is not UNKNOWN:
        value = Step(value, ENTER)
    if target := node.child_by_field_name("alias"):
        assign(walker, target, value)


def on_type_alias_statement(walker: PythonWalker, node: Node) -> None:
    """`type Name[T] = value`."""
    left = node.child_by_field_name("left")
    name, at = walker.text(left).partition("[")[0].strip(), (left or node).start_byte
    if not name.isidentifier():  # the grammar's reading of `type(a).b = c`
        walker.children(node)
        return
    with walker.define(name, "type", node.byte_range, at, signature=walker.header(node)) as alias:
        value = annotation(walker, node.child_by_field_name("right"))
    walker.bind(name, Alias(value, alias.id))


def on_global_statement(walker: PythonWalker, node: Node) -> None:
    """An assignment to one of these names makes no local."""
    if walker.frame:
        walker.frame.globals.update(map(walker.text, node.named_children))


def on_nonlocal_statement(walker: PythonWalker, node: Node) -> None:
    """Its names are no references."""


def _note_store(walker: PythonWalker, target: Node, value: Expr) -> None:
    """`other.name = value`, or `table[key] = value`."""
    if target.type == "attribute":
        name = walker.text(target.child_by_field_name("attribute"))
        walker.stores.append((Attr(dotted(walker, target.child(0)), name), value))
    elif target.type == "subscript" and value is not UNKNOWN:
        walker.stores.append((dotted(walker, target.child(0)), builtin("dict", UNKNOWN, value)))


def _unpack(walker: PythonWalker, pattern: Node, value: Expr, statement: Node | None) -> None:
    is_after_rest = False  # from `*rest` on, a part's index is not known
    for index, part in enumerate(parts(pattern)):
        item: Expr = UNKNOWN
        if value is not UNKNOWN and part.type in _SPLATS:
            item, is_after_rest = Step(value, ITERATE), True
        elif value is not UNKNOWN and not is_after_rest:
            item = Step(value, str(index))
        assign(walker, part, item, statement)


def _assign_name(walker: PythonWalker, target: Node, value: Expr, statement: Node | None) -> None:
    name, frame = walker.text(target), walker.frame
    if frame is None and statement:
        with _variable(walker, target, statement):
            _declare_variable(walker, name, value)
    elif frame and name in frame.declared:
        # What is assigned narrows a local's annotation; a class attribute keeps it.
        declared = frame.declared[name]
        if not frame.scope and value is not UNKNOWN:
            value = walker.slot(value)
            declared = Special(Assigned(value, declared))
        walker.bind(name, Cast(declared, value))
    elif frame and frame.is_enumeration and not name.startswith("_"):
        walker.bind(name, walker.owner.instance)
    else:
        walker.bind(name, value)


def _declare_type(walker: PythonWalker, target: Node, declared: Expr) -> None:
    if walker.frame and target.type == "identifier":
        walker.frame.declared[walker.text(target)] = declared
    elif target.type == "attribute" and (field := _field(walker, target)):
        walker.owner.field_types.setdefault(field, declared)


def _field(walker: PythonWalker, attribute: Node) -> str:
    """`name` for `self.name`, and nothing for the attribute of anything else."""
    if walker.lookup(walker.text(attribute.child(0))) is walker.function.receiver:
        return walker.text(attribute.child_by_field_name("attribute"))
    return ""


def _module_assignment(
    walker: PythonWalker, node: Node, target: Node, typed: Node | None, right: Node | None
) -> Expr:
    name = walker.text(target)
    if name == "__all__":
        walker.exported = []
        _export_more(walker, right)
    elif name == "pytest_plugins":
        declare_plugins(walker, right)
    with _variable(walker, target, node):
        declared = declared_type(walker, node, typed)
        value = _type_or_value(walker, name, typed, right)
        _depend_on_maker(walker, value)
    _declare_variable(walker, name, value if declared is UNKNOWN else Cast(declared, value))
    return Name(walker.path, name)


def _depend_on_maker(walker: PythonWalker, value: Expr) -> None:
    """The module makes the call in `check = Roles("admin")`, but what uses `check` depends on
    `Roles`, and on the `__call__` that a framework runs."""
    if walker.place and type(value) is Local and type(call := walker.slots[value.index]) is Call:
        walker.reference(call.callee, -1)
        walker.reference(Attr(value, CALL), -1)


def _variable(
    walker: PythonWalker, target: Node, statement: Node
) -> AbstractContextManager[object]:
    """The definition of a module's variable, which only the first assignment to it opens."""
    name = walker.text(target)
    if name in walker.variables:
        return nullcontext()
    kind = "constant" if name.isupper() else "variable"
    span, signature = statement.byte_range, walker.header(statement)
    opened = walker.define(name, kind, span, target.start_byte, signature=signature, scoping=False)
    walker.variables[name] = opened.definition.id
    return opened


def _declare_variable(walker: PythonWalker, name: str, value: Expr) -> None:
    walker.declare(walker.path, name, value, walker.variables[name])
    walker.bound.add(name)


def _type_or_value(walker: PythonWalker, name: str, typed: Node | None, right: Node | None) -> Expr:
    """What a module's variable holds, which may be a type variable or another name for a type."""
    form = walker.last_name(right.child(0)) if right and right.child_count else ""
    if right and right.type == "call" and form == "TypeVar":
        return Alias(Var(name, _bound(walker, right)))
    if right and right.type == "call" and form == "NewType":
        arguments = right.named_children[-1].named_children
        return Alias(annotation(walker, arguments[-1] if arguments else None))
    if walker.last_name(typed) == "TypeAlias" or (
        right and right.type == "subscript" and form in _TYPE_FORMS
    ):
        return Alias(annotation(walker, right))
    value = walker.visit(right)
    if right and right.type == "binary_operator" and "|" in walker.text(right.child(1)):
        return Alias(_union(walker, right))
    return value


def _union(walker: PythonWalker, node: Node) -> Expr:
    if node.type != "binary_operator":
        return Of(dotted(walker, node))
    return either(*(_union(walker, side) for side in node.named_children))


def _bound(walker: PythonWalker, type_var: Node) -> Expr:
    for argument in type_var.named_children[-1].named_children:
        if argument.type == "keyword_argument" and walker.text(argument.child(0)) == "bound":
            return annotation(walker, argument.child_by_field_name("value"))
    return UNKNOWN


def _export_more(walker: PythonWalker, names: Node | None) -> None:
    items = parts(names)
    strings = [walker.text(item).strip("'\"") for item in items if item.type == "string"]
    walker.exported = [*(walker.exported or ()), *strings]
    if len(strings) < len(items) or not strings:
        walker.exports_computed = True
