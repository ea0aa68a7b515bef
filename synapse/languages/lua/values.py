"""The constructs that Lua reads in its own way: names, modules, loops and busted's tests."""

import re

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, Expr
from synapse.languages.declarative import bindings, values
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.definitions import define
from synapse.languages.declarative.dialect import ITEM
from synapse.languages.lua.places import Place, define_function
from synapse.languages.lua.walker import ENTRY, LuaWalker

# A whole string, or the last one after something that is computed.
_MODULE = re.compile(r"""(.*\.\.\s*)?["']([^"']+)["']""", re.DOTALL)


def read_name(walker: LuaWalker, construct: Construct) -> Expr:
    """Locals can be symbols, so using one is a reference too."""
    value, variable = values.read_name(walker, construct), walker.local(walker.text(construct.node))
    if variable and isinstance(walker.held(value), x.Name | x.Function | x.Type):
        walker.reference(value, construct.node.start_byte)
    return value


def read_call(walker: LuaWalker, construct: Construct) -> Expr:
    """`Base.init(self, a)` passes what `self:init(a)` does."""
    arguments = [each for each in construct.all("argument") if not each.is_extra]
    callee = construct.one("callee") or construct.node
    if arguments and callee.type == "dot_index_expression" and walker.text(arguments[0]) == "self":
        is_class = walker.text(callee.named_children[0]).rpartition(".")[2][:1].isupper()
        arguments = arguments[1:] if is_class else arguments
    construct.parts["argument"] = arguments
    return values.read_call(walker, construct)


def read_entry(walker: LuaWalker, construct: Construct) -> Expr:
    """What a literal key that is no name takes: an item, and none of the named members."""
    return x.Step(walker.visit(construct.one("receiver")), ENTRY)


def read_require(walker: LuaWalker, construct: Construct) -> Expr:
    """A module whose name is computed, as in `require(here .. ".cart")`, is sought nearby."""
    written = _MODULE.fullmatch(walker.text(construct.one("path")))
    if written is None:
        return UNKNOWN
    construct.settings["path"] = "." + written[2].lstrip("./") if written[1] else written[2]
    return bindings.read_file_import(walker, construct)


def read_return(walker: LuaWalker, construct: Construct) -> None:
    """The function that a file returns is named `default`."""
    node = construct.one("value")
    if node and node.type == "function_definition" and not walker.in_code:
        define_function(walker, Place("default", node, construct.node, is_new_local=True), node)
    if node:
        values.read_return(walker, construct)


def read_loop(walker: LuaWalker, construct: Construct) -> None:
    """The second variable of a loop over `pairs` or `ipairs` takes the items of the table."""
    names = [walker.take(node) for node in construct.all("name")]
    table = walker.visit(construct.one("value"))
    walker.children(construct.node)
    for place, name in enumerate(names):
        walker.bind(name, x.Step(table, ITEM) if place == 1 and table is not UNKNOWN else UNKNOWN)


def read_busted(walker: LuaWalker, construct: Construct) -> Expr | None:
    """A group, a test or a set-up, by its title. Outside a test file, these are plain calls."""
    node, function = construct.node, construct.all("value")[0]
    if not walker.is_test:
        listed = function.parent.named_children if function.parent else []
        parts = {"callee": node.named_children[:1], "argument": listed}
        return read_call(walker, Construct("value.call", node, parts))
    title = " ".join(walker.take(construct.one("name")).split())
    kind = "namespace" if construct.kind == "definition.group" else "function"
    construct.settings["unnamed"] = ""
    with define(walker, construct, title, kind):
        walker.visit(function)
    return None
