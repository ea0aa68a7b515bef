"""The parameters and arguments of C#."""

import tree_sitter_c_sharp
from tree_sitter import Node

from synapse.facts.signatures import Parameter, Signature
from synapse.languages.signatures import SignatureReader, has_token, items, written


class CSharpSignatures(SignatureReader):
    """The first parameter of an extension method is its receiver."""

    def __init__(self) -> None:
        super().__init__(tree_sitter_c_sharp.language)

    def signature(self, listed: Node, definition: Node) -> Signature:
        plain = [item for item in items(listed) if item.type == "parameter"]
        own = [item for item in plain if not has_token(item, "this")]
        has_rest = has_token(listed, "params")
        return Signature(
            tuple(map(_parameter, own)),
            more_by_position=has_rest,
            more_by_name=has_rest,
            has_receiver=len(own) < len(plain),
            result=written(definition, "returns").removesuffix("?"),
        )

    def keyword(self, argument: Node) -> str:
        return written(argument, "name")


def _parameter(item: Node) -> Parameter:
    passing = "".join(f"{word} " for word in ("ref", "out") if has_token(item, word))
    declared = passing + written(item, "type").removesuffix("?")
    return Parameter(written(item, "name"), declared, has_token(item, "="), by_name=True)
