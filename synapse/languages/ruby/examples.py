"""Tests that are written as calls, in RSpec and minitest, and the requests that they make.

A group is a class that inherits from the group around it, as both frameworks make it. Groups and
examples are named as they are written, such as `describe Cart` and `it sums the lines`.
"""

import re
from dataclasses import replace

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTSIDE, UNKNOWN, Expr, Special
from synapse.facts.file import EdgeKind
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.forms import First
from synapse.languages.declarative.scopes import Owner
from synapse.languages.ruby.dialect import EXAMPLES
from synapse.languages.ruby.macros import Macro, block_as_method
from synapse.languages.ruby.walker import RubyWalker
from synapse.routing import forms as f
from synapse.routing.urls import GAP

_URL_HELPER = re.compile(r"(\w+)_(?:path|url)\b")


def _group(walker: RubyWalker, call: Construct) -> Expr | None:
    block, first = call.one("trailing"), call.one("argument")
    if not (block and walker.is_test) or walker.at.method:
        return None
    around = walker.owner.instance if walker.owner else x.Of(x.Type(EXAMPLES, "", (OUTSIDE,)))
    name, at = _title(walker, call), (first or call.node).start_byte
    header = walker.header(call.node, block)
    with walker.define(name, "namespace", call.node.byte_range, at, signature=header) as group:
        is_class = first and first.type in ("constant", "scope_resolution")
        described = walker.visit(first) if is_class else walker.at.described
        if is_class:  # a `subject` that the group defines hides this one
            implicit = x.Function(returns=x.Of(described))
            walker.declare(f"{group.id}#implicit", "subject", implicit)
            bases: tuple[Expr, ...] = (around,)
            if walker.text(first).endswith("Helper"):  # Rails mixes it in
                walker.declare(f"{group.id}#implicit", "helper", implicit)
                bases = x.Of(described), around
            around = x.Of(x.Type(f"{group.id}#implicit", "", bases))
        owner = Owner(x.Of(walker.slot(x.Type(group.id, "", (around,)))), group.id)
        place = replace(walker.at, in_group=True, described=described)
        with walker.inside(owner, group.id), walker.moved(place):
            walker.visit(block)
    return OUTSIDE


def _example(walker: RubyWalker, call: Construct) -> Expr | None:
    if not _is_among_tests(walker, call):
        return None
    return block_as_method(walker, call, _title(walker, call), "unnamed", "test")


def _hook(walker: RubyWalker, call: Construct) -> Expr | None:
    if not _is_among_tests(walker, call):
        return None
    return block_as_method(walker, call, walker.word(call), "unnamed")


def _let(walker: RubyWalker, call: Construct) -> Expr | None:
    if not _is_among_tests(walker, call):
        return None
    name = walker.literal(call.one("argument"))
    if name and walker.owner and walker.word(call).startswith("subject"):
        walker.add_member(walker.owner, "subject", x.Attr(walker.this, name))
    return block_as_method(walker, call, name or "subject")


def _request(walker: RubyWalker, call: Construct) -> Expr | None:
    """`get "/items"` or `get items_path`. In a controller's own test, `get :index` is a call."""
    node, verb = call.one("argument"), walker.word(call)
    if not (node and walker.is_test and walker.at.method):
        return None
    helper = _URL_HELPER.match(walker.text(node))
    if node.type == "simple_symbol" and walker.at.described is not UNKNOWN:
        action = x.Attr(x.Of(walker.at.described), walker.literal(node))
        walker.call(x.Call(action), node.start_byte + 1)
    elif node.type == "string" or (helper and not walker.local(helper[0])):
        url = f.NamedUrl(helper[1]) if helper else _text(walker, node, GAP)
        method = "GET" if verb == "visit" else verb.upper()
        request = f.Request(url, None, method, f.Client(in_process=True), None, "ruby")
        walker.link(EdgeKind.REQUESTS, Special(request), node.start_byte)
        callee = Special(First((walker.bare(verb, is_called=True), OUTSIDE), verb))
        return walker.called(call, callee, call.node.start_byte)
    return None


def _is_among_tests(walker: RubyWalker, call: Construct) -> bool:
    return bool(walker.is_test and walker.owner and call.has("trailing") and not walker.at.method)


def _title(walker: RubyWalker, call: Construct) -> str:
    node = call.one("argument")
    text = walker.text(node).rpartition(":")[2]
    if node and node.type == "string":
        text = _text(walker, node, "…")
    return " ".join([walker.word(call), *text.split()])[:200]


def _text(walker: RubyWalker, string: Node, gap: str) -> str:
    parts = string.named_children
    return "".join(gap if part.type == "interpolation" else walker.text(part) for part in parts)


MACROS: dict[str, Macro] = {
    **dict.fromkeys(("describe", "context", "feature", "shared_context"), _group),
    **dict.fromkeys(("shared_examples", "shared_examples_for"), _group),
    **dict.fromkeys(("it", "specify", "example", "scenario", "test", "should"), _example),
    **dict.fromkeys(("before", "after", "around", "setup", "teardown"), _hook),
    **dict.fromkeys(("let", "let!", "subject", "subject!"), _let),
    **dict.fromkeys(("get", "post", "put", "patch", "delete", "visit"), _request),
}
