"""Assignments, which is how Lua defines its functions, tables and variables."""

from itertools import zip_longest

from synapse.languages.declarative.captures import Construct
from synapse.languages.lua.places import define_function, place_of
from synapse.languages.lua.tables import store
from synapse.languages.lua.walker import LuaWalker


def read_assignment(walker: LuaWalker, construct: Construct) -> None:
    """Each `@target` gets the `@value` in its place. One without a value gets nothing."""
    whole, targets, values = construct.node, construct.all("target"), construct.all("value")
    if whole.parent and whole.parent.type == "variable_declaration":
        whole = whole.parent
    is_local = whole.type == "variable_declaration"
    several = walker.construct(values[0], "import.file") if len(values) == 1 else None
    if several and several.has("protected"):  # `ok, module = pcall(require, …)`
        store(walker, place_of(walker, targets[0], whole, is_local), None)
        targets = targets[1:]
    for target, value in zip_longest(targets, values[: len(targets)]):
        own = whole if len(targets) == 1 else value or target
        store(walker, place_of(walker, target, own, is_local), value)


def read_function(walker: LuaWalker, construct: Construct) -> None:
    """`function a.b()` is `a.b = function()`."""
    node = construct.node
    place = place_of(walker, construct.all("target")[0], node, node.children[0].type == "local")
    define_function(walker, place, node)
