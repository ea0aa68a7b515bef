"""The parameters and arguments of C and C++."""

import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Node

from synapse.facts.signatures import Arguments, Parameter, Signature
from synapse.languages.signatures import SignatureReader, has_token, items, written

_PLAIN = "parameter_declaration", "optional_parameter_declaration"
_VARIADIC = "variadic_parameter", "variadic_parameter_declaration"


class CSignatures(SignatureReader):
    """Nothing is preprocessed, so a list with a macro in it may not be read."""

    spreads = ("parameter_pack_expansion",)

    def __init__(self, is_cpp: bool) -> None:
        super().__init__(tree_sitter_cpp.language if is_cpp else tree_sitter_c.language)

    def given(self, name: Node) -> Arguments | None:
        """In `Cart cart(1)`, the name of a variable stands between the type and its arguments."""
        holder = name.parent
        while holder and holder.type in ("qualified_identifier", "template_type"):
            holder = holder.parent
        if holder is None or holder.type != "declaration":
            return super().given(name)
        declarator = holder.child_by_field_name("declarator")
        if declarator and declarator.type == "identifier":
            return Arguments()
        listed = declarator and declarator.child_by_field_name("value")
        return self.arguments(listed) if listed and listed.type == "argument_list" else None

    def signature(self, listed: Node, definition: Node) -> Signature:
        plain = [item for item in items(listed) if item.type in _PLAIN and written(item) != "void"]
        result = ""
        while definition.parent and definition.type.endswith("declarator"):
            if definition.type == "pointer_declarator":
                result += "*"
            definition = definition.parent
        return Signature(
            tuple(map(_parameter, plain)),
            more_by_position=has_token(listed, "...")
            or any(item.type in _VARIADIC for item in items(listed)),
            result=written(definition, "type") + result,
            # A parameter that is one word in capitals is a macro, which may stand for several.
            wrapped=any(written(item).isupper() for item in plain),
        )


def _parameter(item: Node) -> Parameter:
    """Its type leaves out `const` and `&`, which a caller does not write."""
    declarator = written(item, "declarator")
    pointers = "*" * (declarator.count("*") + declarator.count("["))
    name = declarator.lstrip("*&(").partition("[")[0].partition(")")[0]
    optional = item.type == "optional_parameter_declaration"
    return Parameter(name, written(item, "type") + pointers, optional)
