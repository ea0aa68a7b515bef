"""The macros of Rails' models, controllers and concerns, and how Rails derives names."""

import re
from dataclasses import replace

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTSIDE, UNKNOWN, Attr, Expr
from synapse.languages.declarative.captures import Construct
from synapse.languages.inflection import singular
from synapse.languages.ruby.dialect import collection
from synapse.languages.ruby.macros import (
    Macro,
    add_method,
    block_as_method,
    define_named,
    names,
    options,
)
from synapse.languages.ruby.walker import RubyWalker

_EVENTS = "action validation save create update destroy commit initialize perform"
_CALLBACKS = [
    f"{when}_{what}"
    for when in ("before", "after", "around", "prepend_before", "skip_before")
    for what in _EVENTS.split()
] + [f"after_{what}_commit" for what in ("create", "update", "destroy", "save")]


def camelize(name: str) -> list[str]:
    """The parts of the constant that Rails expects for `admin/line_item`."""
    return [
        "".join(word[:1].upper() + word[1:] for word in part.split("_"))
        for part in re.split(r"/|::", name)
    ]


def _association(walker: RubyWalker, call: Construct) -> Expr | None:
    keywords, is_many = options(walker, call), walker.word(call).endswith("many")
    for name, node in list(names(walker, call))[:1] if walker.owner else ():
        source = walker.literal(keywords.get("source")) or name
        written = walker.literal(keywords.get("class_name"))
        model = walker.meaning(camelize(written or (singular(source) if is_many else source)))
        record = UNKNOWN if "polymorphic" in keywords else x.Of(model)
        with define_named(walker, call, name, node) as method:
            if record is not UNKNOWN:
                walker.reference(model, node.start_byte + 1)
        returns = collection("Relation", record) if is_many else record
        add_method(walker, name, x.Function(method.id, returns=returns))
        return OUTSIDE
    return None


def _scope(walker: RubyWalker, call: Construct) -> Expr | None:
    name = walker.literal(call.one("argument"))
    return block_as_method(walker, call, name, "static", "scope") if name and walker.owner else None


def _class_methods(walker: RubyWalker, call: Construct) -> Expr | None:
    with walker.moved(replace(walker.at, is_static=True)):
        walker.visit(call.one("trailing"))
    return OUTSIDE if call.has("trailing") else None


def _callback(walker: RubyWalker, call: Construct) -> None:
    """The class refers to the methods that it names for Rails to call."""
    keywords = options(walker, call)
    conditions = (keywords.get(key) for key in ("if", "unless", "with"))
    named = () if walker.word(call) == "validates" else call.all("argument")
    for node in (*named, *conditions):
        if node and node.type == "simple_symbol":
            walker.reference(Attr(walker.this, walker.literal(node)), node.start_byte + 1)


MACROS: dict[str, Macro] = {
    **dict.fromkeys(("belongs_to", "has_one", "has_many", "has_and_belongs_to_many"), _association),
    **dict.fromkeys((*_CALLBACKS, "validate", "validates", "rescue_from"), _callback),
    "class_methods": _class_methods,
    "scope": _scope,
}
