"""What can be assigned to, and how it comes to hold a value or a function."""

from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, Attr, Expr, Local, Name, Special
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.declarative.bindings import assign
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.definitions import define, read_routine
from synapse.languages.declarative.dialect import ITEM
from synapse.languages.declarative.forms import Overridden
from synapse.languages.declarative.scopes import Routine
from synapse.languages.lua.walker import LIBRARIES, LuaWalker

_ALIASES = "identifier", "dot_index_expression"
_LIBRARY_FUNCTIONS = """
byte char dump find format gmatch gsub len lower match rep reverse sub upper
concat insert move pack remove sort unpack abs ceil floor max min random sqrt
clock close date execute exit getenv lines open popen read rename time write
"""
_STANDARD = frozenset(_LIBRARY_FUNCTIONS.split())


class Place(NamedTuple):
    """What is assigned to: a variable, or the member of a `holder` that is written `qualifier`."""

    name: str
    at: Node
    whole: Node  # all that defines it
    holder: Expr | None = None
    qualifier: str = ""
    is_new_local: bool = False

    @property
    def spelling(self) -> str:
        return f"{self.qualifier}.{self.name}" if self.qualifier else self.name


def place_of(walker: LuaWalker, target: Node, whole: Node, is_local: bool) -> Place:
    """Where an assignment to `target` goes. A key that is not spelled out is any `ITEM`."""
    table = target.child_by_field_name("table")
    walker.take(target)
    if table is None:
        return Place(walker.text(target), target, whole, is_new_local=is_local)
    key = target.child_by_field_name("field") or target.named_children[-1]
    name = key_name(walker, key, is_computed=target.type == "bracket_index_expression")
    if walker.text(table) == "_G" and name != ITEM:
        return Place(name, key, whole)
    written = walker.text(table)
    is_dotted = all(part.isidentifier() for part in written.split("."))
    qualifier = written if is_dotted and written != "self" else ""
    return Place(name, key, whole, _quietly(walker, table), qualifier)


def key_name(walker: LuaWalker, key: Node, *, is_computed: bool) -> str:
    """The member that `.name` and `["name"]` stand for."""
    if not is_computed:
        return walker.take(key)
    walker.visit(key)
    name = walker.text(key.child_by_field_name("content")) if key.type == "string" else ""
    return name if name.isidentifier() else ITEM


def put(walker: LuaWalker, place: Place, value: Expr | None, symbol: str = "") -> None:
    """Make a place hold a value. A local that has none yet will hold all that it is given."""
    name, known = place.name, walker.local(place.name)
    if place.is_new_local and walker.in_code:
        held = walker.reserve() if value is None else value
        walker.bind(name, held)
        if value is None:
            walker.unset.add(held)
    elif place.is_new_local:
        walker.namesakes[name] += 1
        scope = f"{walker.module}#local{walker.namesakes[name]}"
        walker.bind(name, Name(scope, name))
        if value is not None:
            _declare(walker, scope, name, value, symbol)
    elif value is None or (value is UNKNOWN and not symbol and not known):
        return
    elif place.qualifier in LIBRARIES and name in _STANDARD and not walker.local(place.qualifier):
        return  # a stub, a fallback or a test's stand-in, whereas the library's own is what runs
    elif place.holder is not None:
        _put_member(walker, place.holder, name, value, symbol)
    elif known is None:
        walker.note(walker.module, name, value)
        walker.declare(walker.dialect.named(name), "", value, symbol)
        if walker.table_of(value) is None:  # whereas several files may add to one table
            walker.declare(walker.module, name, value, symbol)
    elif type(slot := known.value) is Local and slot in walker.unset:
        walker.fill(slot, x.either(walker.slots[slot.index], value))
    elif type(own := walker.held(known.value)) is Name and own.name == name:
        _declare(walker, own.scope, name, value, symbol)
    else:
        assign(walker, name, value)


def define_function(walker: LuaWalker, place: Place, node: Node) -> None:
    """`node` has the parameters and the code. A first parameter `self` is the receiver."""
    own, parameters = walker.reserve(), node.child_by_field_name("parameters") or node
    walker.read[node.id] = own
    put(walker, place, own)
    first = parameters.child_by_field_name("name")
    has_colon = place.at.prev_sibling is not None and place.at.prev_sibling.type == ":"
    is_method = place.holder is not None and (place.qualifier or walker.prefix or has_colon)
    construct = described(place, parameters.next_sibling)
    kind = "method" if is_method else "function"
    opened = define(walker, construct, place.name, kind, place.qualifier)
    with opened as definition, walker.running(Routine(definition.id)):
        owner = walker.owner_for(place.holder) if place.holder else None
        if owner and (has_colon or walker.text(first) == "self"):
            walker.bind("self", x.Var(x.SELF, owner.instance))
            walker.take(None if has_colon else first)
        function = read_routine(walker, Construct("definition.function", node))
        walker.fill(own, function)
        if owner and place.holder:
            walker.link(EdgeKind.MEMBER_OF, place.holder)
            walker.link(
                EdgeKind.OVERRIDES, Special(Overridden(owner.instance, place.name, function))
            )


def variable(walker: LuaWalker, place: Place) -> AbstractContextManager[Definition | None]:
    """The symbol of a variable or a table's member, if a file's top level first assigns it."""
    is_top = len(walker.blocks) == 1 and not walker.place and place.whole.type != "field"
    is_new = place.is_new_local or place.holder or not walker.local(place.name)
    is_named = place.holder is None or (place.qualifier and not place.name.startswith("__"))
    key = walker.module, place.spelling
    if not (is_top and is_new and is_named) or (key in walker.first_values and not place.holder):
        return nullcontext()
    kind = "constant" if place.name.isupper() and len(place.name) > 1 else "variable"
    return define(walker, described(place), place.name, kind, place.qualifier)


def described(place: Place, body: Node | None = None) -> Construct:
    """The definition of a place, as the query would give it if it were declared."""
    parts = {"name": [place.at]} | ({"body": [body]} if body else {})
    return Construct("definition", place.whole, parts, {"local": ""} if place.is_new_local else {})


def _declare(walker: LuaWalker, scope: str, name: str, value: Expr, symbol: str) -> None:
    walker.note(scope, name, value)
    walker.declare(scope, name, value, symbol)


def _put_member(walker: LuaWalker, holder: Expr, name: str, value: Expr, symbol: str) -> None:
    """What code gives to a table of another file may hold for that run only."""
    owner = walker.owner_for(holder)
    if owner.scope or (not walker.in_code and name != ITEM):
        walker.add_member(owner, name, value, symbol)
    elif name != ITEM:
        walker.stores.append((Attr(holder, name), value))


def _quietly(walker: LuaWalker, node: Node) -> Expr:
    """The value of the table in a function's name, which is no use of that table."""
    if walker.in_code or node.type not in _ALIASES:
        return walker.visit(node)
    if table := node.child_by_field_name("table"):
        return Attr(_quietly(walker, table), walker.text(node.child_by_field_name("field")))
    return walker.bare(walker.text(node), is_called=False)
