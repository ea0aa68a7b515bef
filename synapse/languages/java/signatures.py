"""Java's parameters and arguments."""

import tree_sitter_java
from tree_sitter import Node

from synapse.facts.signatures import Parameter, Signature
from synapse.languages.signatures import SignatureReader, items, written


class JavaSignatures(SignatureReader):
    """A record takes its components."""

    parameter_lists = ("formal_parameters",)

    def __init__(self) -> None:
        super().__init__(tree_sitter_java.language)

    def signature(self, listed: Node, definition: Node) -> Signature:
        return Signature(
            tuple(
                Parameter(written(item, "name"), written(item, "type"))
                for item in items(listed)
                if item.type == "formal_parameter"
            ),
            more_by_position=any(item.type == "spread_parameter" for item in items(listed)),
            result=written(definition, "type"),
        )
