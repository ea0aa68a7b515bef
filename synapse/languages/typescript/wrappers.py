"""Tells a wrapped handler, as in `const submit = useLock(async () => …)`, from a computed value.

Both are a call that is given a function, and an id may depend on its own file alone. So the
evidence is that of a reader: what the callee is called, what the function looks like, and how the
name is used.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from synapse.facts.expressions import Attr, Import, form_of
from synapse.languages.nodes import has_token
from synapse.languages.typescript.forms import Required
from synapse.languages.typescript.nodes import CASTS, FUNCTIONS, arguments, first_operand
from synapse.languages.typescript.walker import ScriptWalker

# Callees by the words in their names.
_WRAPS = re.compile(
    r"(?i:callback|debounce|throttle|memoize|curry|wrap|handler)(?:d|Fn|Func\w*|Callback)?$"
    r"|Fn$|^(?:defineComponent|memo|forwardRef|once|use(?:Effect)?Event)$"
)
_COMPUTES = re.compile(
    r"^(?:use|create)\w*(?:Memo|State|Selector|Store|Ref|Effect|Reducer|Query|Signal|Resource)$"
    r"|^use\w*(?:Async|Data|Fetch|Request|Mutation)$"
    r"|^(?:set|request)(?:Timeout|Interval|Immediate|AnimationFrame|IdleCallback)$"
    r"|^(?:computed|effect|autorun|untrack|watch|subscribe|listen|on|add\w*Listener)(?:[A-Z]|$)"
)
_MEMBERS_OF_FUNCTIONS = frozenset({"call", "apply", "bind", "cancel", "flush", "displayName"})
_USES_AS_DATA = frozenset(
    {"subscript_expression", "spread_element", "template_substitution", "for_in_statement"}
    | {"binary_expression", "unary_expression", "await_expression"}
)
_EVENT = re.compile(r"(?:on|handle)[A-Z]")


def wrapped_handler(walker: ScriptWalker, name: Node, value: Node) -> Node | None:
    """The unnamed function that `name = value` wraps, if the name then stands for it."""
    callees: list[str] = []
    inner: Node | None = value
    while inner is not None and inner.type not in FUNCTIONS:
        if inner.type in CASTS:
            inner = first_operand(inner)
        elif inner.type == "call_expression" and (callee := _free_function(walker, inner)):
            callees.append(callee)
            inner = next(iter(arguments(inner)), None)
        else:
            return None
    if inner is None or not callees or inner.child_by_field_name("name"):
        return None
    if any(map(_COMPUTES.search, callees)):
        return None
    return inner if all(map(_WRAPS.search, callees)) or _is_handler(walker, name, inner) else None


def _free_function(walker: ScriptWalker, call: Node) -> str:
    """The name of the callee, unless it is a method of some value, as `xs.reduce` is."""
    callee = call.child_by_field_name("function")
    if callee is None or callee.type == "identifier":
        return walker.text(callee)
    holder, name = callee.child_by_field_name("object"), callee.child_by_field_name("property")
    if holder is None or holder.type != "identifier":
        return ""
    text = walker.text(name)
    binding = walker.find(walker.text(holder))
    held = walker.held(binding) if binding else None
    if type(held) is Attr and held.name == "default":
        held = held.base
    is_module = held is None or type(held) is Import or form_of(held, Required) is not None
    return text if is_module and _WRAPS.search(text) else ""


def _is_handler(walker: ScriptWalker, name: Node, function: Node) -> bool:
    """For a callee whose name says nothing."""
    if _is_selector(function):
        return False
    is_run = bool(_EVENT.match(walker.text(name)))
    for use in _uses(walker, name):
        around = use.parent or use
        if around.type == "member_expression":
            if walker.text(around.child_by_field_name("property")) not in _MEMBERS_OF_FUNCTIONS:
                return False
        elif around.type in _USES_AS_DATA:
            return False
        elif around.type == "jsx_expression":
            if around.parent is None or around.parent.type != "jsx_attribute":
                return False
            is_run |= bool(_EVENT.match(walker.text(first_operand(around.parent))))
        else:
            is_run |= around.type == "call_expression"
    return is_run or not _only_gives_a_value(function)


def _is_selector(function: Node) -> bool:
    """`state => state.cart`."""
    body = function.child_by_field_name("body")
    return body is not None and body.type in ("member_expression", "subscript_expression")


def _only_gives_a_value(function: Node) -> bool:
    """`() => total`, which takes nothing and awaits nothing."""
    parameter = function.child_by_field_name("parameter")
    if parameter or first_operand(function.child_by_field_name("parameters")):
        return False
    body = function.child_by_field_name("body")
    if body is None or has_token(function, "async"):
        return False
    return body.type != "statement_block" or any(
        statement.type == "return_statement" and first_operand(statement)
        for statement in body.named_children
    )


def _uses(walker: ScriptWalker, name: Node) -> Iterator[Node]:
    """The identifiers that are spelt as `name`, in the block that declares it."""
    block = name
    while block.parent is not None and block.type != "statement_block":
        block = block.parent
    spelling = walker.source[name.start_byte : name.end_byte]
    at = block.start_byte
    while (at := walker.source.find(spelling, at + 1, block.end_byte)) >= 0:
        found = block.descendant_for_byte_range(at, at + len(spelling))
        is_whole = found is not None and found.byte_range == (at, at + len(spelling))
        if found is not None and is_whole and found.type == "identifier" and found != name:
            yield found
