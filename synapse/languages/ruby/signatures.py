"""What Ruby's methods take and its calls give, for `changes`."""

from collections.abc import Sequence

from msgspec.structs import replace

from synapse.facts.signatures import Arguments, Signature
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.scopes import Parameter
from synapse.languages.declarative.signatures import QuerySignatures
from synapse.languages.declarative.walker import QueryWalker


class RubySignatures(QuerySignatures):
    """A block is no argument, and keywords are one hash to a method that takes none."""

    def takes(self, definition: Construct, parameters: Sequence[Parameter]) -> Signature:
        has_keywords = any(each.construct.has("keyword") for each in parameters)
        return replace(super().takes(definition, parameters), packs_keywords=not has_keywords)

    def gives(self, walker: QueryWalker, call: Construct) -> Arguments:
        nodes = [n for n in call.all("argument") if n.type != "block_argument" and not n.is_extra]
        given = super().gives(walker, Construct(call.kind, call.node, {"argument": nodes}))
        pairs = sum(node.type == "pair" for node in nodes)
        if pairs > len(given.keywords):  # some key is no symbol
            return Arguments(given.count + len(given.keywords) - pairs, spread=True)
        keywords = tuple(keyword.lstrip(":") for keyword in given.keywords)
        return replace(given, keywords=keywords, spread=given.spread or call.node.type == "super")
