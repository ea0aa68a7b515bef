"""Go's parameters and arguments."""

import tree_sitter_go
from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.signatures import Arguments, Parameter, Signature
from synapse.languages.signatures import SignatureReader, items, written


class GoSignatures(SignatureReader):
    """Several names may share a type, and one call may fill several parameters."""

    spreads = ("variadic_argument",)

    def __init__(self) -> None:
        super().__init__(tree_sitter_go.language)

    def signature(self, listed: Node, definition: Node) -> Signature:
        results = definition.child_by_field_name("result")
        if results and results.type == "parameter_list":
            result = ",".join(each.type for each in _parameters(results))
        else:
            result = written(results) or "void"
        return Signature(
            _parameters(listed),
            more_by_position=any(n.type == "variadic_parameter_declaration" for n in items(listed)),
            has_receiver=definition.type != "function_declaration",
            result=result,
        )

    def arguments(self, listed: Node) -> Arguments:
        arguments = super().arguments(listed)
        if [item.type for item in items(listed)] == ["call_expression"]:
            return replace(arguments, spread=True)
        return arguments


def _parameters(listed: Node) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(name, written(item, "type"))
        for item in items(listed)
        if item.type == "parameter_declaration"
        for name in [written(each) for each in item.children_by_field_name("name")] or [""]
    )
