"""Tables, each of which is a type with one instance, and metatables, which give them bases."""

from contextlib import AbstractContextManager

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import CALL, UNKNOWN, Attr, Expr, Local, Of, Type
from synapse.facts.file import Definition
from synapse.languages.declarative.bindings import assign
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.definitions import define
from synapse.languages.declarative.dialect import ITEM
from synapse.languages.declarative.scopes import typed
from synapse.languages.lua.places import Place, define_function, described, key_name, put, variable
from synapse.languages.lua.walker import LuaWalker

_MOST_ITEMS = 4  # of a list, that tell what it holds


def store(walker: LuaWalker, place: Place, node: Node | None) -> None:
    """Read a value into a place, and make the symbol that it deserves."""
    declared = walker.annotated(place.whole, "type")
    if node is None or node.type == "nil":
        if place.is_new_local or declared is not UNKNOWN:
            put(walker, place, None if declared is UNKNOWN else declared)
    elif place.name == ITEM:
        put(walker, place, walker.visit(node))
    elif node.type == "function_definition":
        define_function(walker, place, node)
    elif _makes_table(walker, place, node):
        _define_table(walker, place, node)
    elif _is_alias(walker, node):
        put(walker, place, typed(declared, walker.visit(node)))
    else:
        with variable(walker, place) as definition:
            value = typed(declared, walker.visit(node))
        put(walker, place, value, definition.id if definition else "")


def read_table(walker: LuaWalker, construct: Construct, qualifier: str = "") -> Expr:
    """A table that is given no name."""
    table = walker.reserve(Type(walker.unique_scope()))
    _fill(walker, table, construct.node, qualifier)
    return Of(table)


def _makes_table(walker: LuaWalker, place: Place, node: Node) -> bool:
    """Whether a value is a new table: one that is written out, or a class that a call makes."""
    if _constructor(walker, node):
        is_instance = walker.in_code and walker.construct(node, "value.metatable")
        return not is_instance or place.spelling in walker.classes
    return place.spelling in walker.classes and bool(walker.construct(node, "value.call"))


def _define_table(walker: LuaWalker, place: Place, node: Node) -> None:
    """A table, as `_makes_table` has told. The functions in it are named after it."""
    is_class = place.spelling in walker.classes
    with _open(walker, place, is_class) as definition:
        symbol = definition.id if definition else ""
        table = walker.reserve(Type(symbol or walker.unique_scope(), symbol if is_class else ""))
        value = table if is_class else Of(table)
        walker.tables.setdefault(place.whole.start_point.row, table)
        if (declared := walker.annotated(place.whole, "type")) is not UNKNOWN:
            walker.inherit(table, declared)
        written, qualifier = _constructor(walker, node), "" if symbol else place.spelling
        made = UNKNOWN if written else walker.visit(node)
        put(walker, place, value, "" if is_class else symbol)
        if written is None:
            for base in (*_class_arguments(walker, node), made):
                walker.inherit(table, base)
            return
        _fill(walker, table, written, qualifier)
        if setting := walker.construct(node, "value.metatable"):
            walker.take(node)
            _give_metatable(walker, table, _metatable(walker, setting, qualifier))


def read_metatable(walker: LuaWalker, construct: Construct) -> Expr:
    """`setmetatable` gives a table with a name a base, and makes any other an instance."""
    node = construct.all("value")[0]
    value, name = walker.visit(node), walker.text(node)
    table = walker.table_of(value)
    if (
        table
        and node.type != "table_constructor"
        and (name in walker.classes or not walker.in_code)
    ):
        _give_metatable(walker, table, _metatable(walker, construct, name))
        return value
    owner = walker.owner_for(_index(walker, metatable := _metatable(walker, construct, "")))
    if table and not walker.in_code:
        _give_metatable(walker, table, metatable)
        return value
    is_self = type(walker.held(metatable)) is x.Var
    instance = walker.slot(x.either(metatable if is_self else owner.instance, value))
    if owner.scope and table:  # its methods find these fields on `self`
        for field, held in list(walker.fields.get(walker.scope_of(table), ())):
            walker.add_member(owner, field, held)
    if walker.local(name):
        assign(walker, name, instance)
    return instance


def read_insertion(walker: LuaWalker, construct: Construct) -> None:
    """`table.insert` adds an item."""
    holder, value = (walker.visit(construct.one(part)) for part in ("receiver", "value"))
    put(walker, Place(ITEM, construct.node, construct.node, holder), value)


def _open(
    walker: LuaWalker, place: Place, is_class: bool
) -> AbstractContextManager[Definition | None]:
    if is_class:
        return define(walker, described(place), place.name, "class", place.qualifier)
    return variable(walker, place)


def _constructor(walker: LuaWalker, node: Node) -> Node | None:
    """The braces in `{}`, in `setmetatable({}, meta)` and in `earlier or {}`."""
    if setting := walker.construct(node, "value.metatable"):
        node = setting.all("value")[0]
    elif node.type == "binary_expression" and not walker.in_code:
        node = node.named_children[-1]
    return node if node.type == "table_constructor" else None


def _fill(walker: LuaWalker, table: Local, written: Node, qualifier: str) -> None:
    walker.read[written.id] = Of(table)
    for count, field in enumerate(written.named_children):
        key, value = field.child_by_field_name("name"), field.child_by_field_name("value")
        name = key_name(walker, key, is_computed=key != field.children[0]) if key else ITEM
        if name != ITEM or count < _MOST_ITEMS:
            store(walker, Place(name, key or field, field, Of(table), qualifier), value)
        walker.visit(value)


def _metatable(walker: LuaWalker, setting: Construct, qualifier: str) -> Expr:
    node = setting.all("metatable")[0]
    written = walker.construct(node, "value.table")
    return read_table(walker, written, qualifier) if written else walker.visit(node)


def _index(walker: LuaWalker, metatable: Expr) -> Expr:
    """Where a metatable sends lookups. Nearly always, a class sends them to itself."""
    fields = walker.fields.get(walker.scope_of(metatable), ())
    return next((held for name, held in fields if name == "__index"), metatable)


def _give_metatable(walker: LuaWalker, table: Local, metatable: Expr) -> None:
    walker.inherit(table, _index(walker, metatable))
    walker.add_member(walker.owner_for(table), CALL, Attr(metatable, "__call"))


def _class_arguments(walker: LuaWalker, node: Node) -> list[Expr]:
    """The bases in `Base:extend()` and in `class("Name", Base)`."""
    call = walker.constructs[node.id]
    method = walker.construct(call.one("callee"), "value.member")
    is_method = method is not None and method.node.type == "method_index_expression"
    given = [*(method.all("receiver") if method and is_method else ()), *call.all("argument")]
    return [walker.visit(each) for each in given if not walker.construct(each, "value.literal")]


def _is_alias(walker: LuaWalker, node: Node) -> bool:
    """Whether a value is only another name for something, as what is imported is."""
    while node.type == "dot_index_expression":
        node = node.named_children[0]
    return node.type == "identifier" or bool(walker.construct(node, "import.file"))
