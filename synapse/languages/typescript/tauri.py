"""Calls of Tauri's commands."""

import re

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, Attr, Expr, Local, Name, form_of
from synapse.facts.file import EdgeKind
from synapse.languages.typescript.forms import Required
from synapse.languages.typescript.nodes import arguments, is_constant_text
from synapse.languages.typescript.walker import ScriptWalker

_INVOKE = re.compile(r"@tauri-apps/api(?:/[\w/-]+)?(?:\.(?:default|core|tauri))*\.invoke")
_LONGEST_CHAIN = 200


def link_command(walker: ScriptWalker, node: Node, callee: Expr, at: int) -> None:
    """If the call is Tauri's `invoke("name")`, tie it to the Rust command of that name."""
    if _INVOKE.fullmatch(_origin(walker, callee)):
        for given in filter(is_constant_text, arguments(node)[:1]):
            name = walker.text(given)[1:-1]
            walker.link(EdgeKind.INVOKES_COMMAND, Name(f"tauri:command:{name}", name), at)


def _origin(walker: ScriptWalker, expr: Expr) -> str:
    """How a value derives from an import, by this file alone: `@tauri-apps/api/core.invoke`."""
    steps = ""
    for _ in range(_LONGEST_CHAIN):
        if type(expr) is x.Import:
            return expr.spec + steps
        if type(expr) is Attr and expr.base is not walker.this:
            steps = f".{expr.name}{steps}"
            expr = expr.base
        elif (expr := _stands_for(walker, expr)) is UNKNOWN:
            break
    return ""


def _stands_for(walker: ScriptWalker, expr: Expr) -> Expr:
    """What a variable, a field of `this`, a type or a loaded module is another way to say."""
    if type(expr) is Local:
        return walker.slots[expr.index]
    if type(expr) is Name and expr in walker.published:
        return walker.held(walker.published[expr])
    if type(expr) is Attr and walker.owner:
        values = walker.owner.members.get(expr.name) or walker.owner.assigned.get(expr.name)
        return values[0] if values else UNKNOWN
    if type(expr) is x.Cast or type(expr) is x.Of:
        return expr.type
    if type(expr) is x.Step and type(expr.base) is x.Of and expr.base.args:  # `await import("x")`
        return expr.base.args[0]
    if type(expr) is x.Either:
        return expr.options[0]
    required = form_of(expr, Required)
    return required.module if required else UNKNOWN
