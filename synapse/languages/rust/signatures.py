"""Rust's parameters and arguments."""

import re

import tree_sitter_rust
from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.signatures import Arguments, Parameter, Signature
from synapse.languages.signatures import SignatureReader, items, written

_LIFETIME = re.compile(rb"<'\w+>|'\w+,?|\s")
_AROUND_ARGUMENTS = b"fn f() { let _ = g"


class RustSignatures(SignatureReader):
    """A tuple struct is called like a function."""

    parameter_lists = ("parameters", "ordered_field_declaration_list")
    argument_lists = ("arguments",)

    def __init__(self) -> None:
        super().__init__(tree_sitter_rust.language)

    def given(self, name: Node) -> Arguments | None:
        in_macro = name.parent is not None and name.parent.type == "token_tree"
        arguments = self._in_macro(name) if in_macro else super().given(name)
        is_method_call = written(name.prev_sibling) == "."
        return arguments and replace(arguments, through_type=not is_method_call)

    def signature(self, listed: Node, definition: Node) -> Signature:
        if listed.type == "ordered_field_declaration_list":
            fields = listed.children_by_field_name("type")
            return Signature(tuple(Parameter("", _type(field)) for field in fields))
        plain = [item for item in items(listed) if item.type != "variadic_parameter"]
        own = [n for n in plain if n.type != "self_parameter" and written(n, "pattern") != "self"]
        modifiers = [written(n) for n in definition.children if n.type == "function_modifiers"]
        return Signature(
            tuple(
                Parameter(written(item, "pattern"), _type(item.child_by_field_name("type")))
                for item in own
            ),
            more_by_position=len(plain) < len(items(listed)),
            has_receiver=len(own) < len(plain),
            result=_type(definition.child_by_field_name("return_type")) or "void",
            is_async="async" in "".join(modifiers),
            wrapped=any(item.type == "attribute_item" for item in listed.children),
        )

    def _in_macro(self, name: Node) -> Arguments | None:
        """A macro's arguments are bare tokens, so those of the call are parsed by themselves."""
        tokens = name.next_sibling
        if tokens is None or not (tokens.text or b"").startswith(b"("):
            return None
        root = self.parser.parse(_AROUND_ARGUMENTS + (tokens.text or b"") + b"; }").root_node
        callee = root.descendant_for_byte_range(len(_AROUND_ARGUMENTS) - 1, len(_AROUND_ARGUMENTS))
        return super().given(callee) if callee else None


def _type(node: Node | None) -> str:
    """Without lifetimes, which callers do not write."""
    return _LIFETIME.sub(b"", node.text or b"").decode() if node else ""
