"""Where tests get their records: FactoryBot's factories, and the fixtures of Rails.

A factory is the function `factory story`, which `create(:story)` calls.
"""

from dataclasses import replace

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTSIDE, UNKNOWN, Expr, Special
from synapse.facts.untyped import ITSELF
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.forms import First
from synapse.languages.inflection import singular
from synapse.languages.ruby.dialect import collection
from synapse.languages.ruby.macros import Macro, options
from synapse.languages.ruby.rails import camelize
from synapse.languages.ruby.walker import RubyWalker


def fixture(walker: RubyWalker, call: Construct) -> Expr:
    """The record that a test's `stories(:first)` gives. Unknown if the call is not of that form."""
    if not walker.is_test or call.has("receiver"):
        return UNKNOWN
    if [node.type for node in call.all("argument")] != ["simple_symbol"]:
        return UNKNOWN
    table = walker.word(call)
    model = singular(table)
    return UNKNOWN if model == table else x.Of(walker.meaning(camelize(model)))


def _define(walker: RubyWalker, call: Construct) -> Expr | None:
    first, keywords = call.one("argument"), options(walker, call)
    name = walker.literal(first)
    if not (first and name and walker.is_test) or walker.owner:
        return None
    parent = walker.literal(keywords.get("parent")) or walker.at.factory
    header = walker.header(call.node, call.one("trailing"))
    span, at = call.node.byte_range, first.start_byte + 1
    with walker.define(f"factory {name}", "function", span, at, signature=header) as factory:
        record: Expr = walker.call(x.Call(_factory(parent)), at) if parent else UNKNOWN
        if (node := keywords.get("class")) or not parent:
            model = camelize(walker.literal(node) or walker.take(node) or name)
            record = x.Of(walker.reference(walker.meaning(model), at))
        with walker.moved(replace(walker.at, factory=name)):
            walker.visit(call.one("trailing"))
    walker.declare(_scope(name), ITSELF, x.Function(factory.id, returns=record, variadic=True))
    return OUTSIDE


def _use(walker: RubyWalker, call: Construct) -> Expr | None:
    first, word = call.one("argument"), walker.word(call)
    if not (first and first.type == "simple_symbol" and walker.is_test):
        return None
    name = walker.literal(options(walker, call).get("factory")) or walker.literal(first)
    own = UNKNOWN if call.has("receiver") else walker.bare(word, is_called=True)
    callee = Special(First((own, _factory(name), OUTSIDE), word))
    record = walker.called(call, callee, call.all("name")[0].start_byte)
    return collection("Array", record) if word.endswith(("_list", "_pair")) else record


def _scope(name: str) -> str:
    return f"ruby:factory:{name}"


def _factory(name: str) -> Expr:
    return Special(First((x.Attr(x.Scope(_scope(name)), ITSELF), OUTSIDE), name))


MACROS: dict[str, Macro] = {
    **dict.fromkeys(("create", "create_list", "create_pair", "association"), _use),
    **dict.fromkeys(("build", "build_list", "build_pair", "build_stubbed"), _use),
    "factory": _define,
}
