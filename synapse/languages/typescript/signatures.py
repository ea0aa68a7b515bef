"""The parameters and arguments of TypeScript and JavaScript."""

import re
from collections.abc import Sequence

import tree_sitter_typescript
from tree_sitter import Node

from synapse.facts.signatures import Arguments, Parameter, Shapes, Signature
from synapse.languages.signatures import SignatureReader, has_token, items, written

_OVERLOADS = "function_signature", "method_signature"
_FUNCTION_VALUES = "arrow_function", "function_expression", "function_type"
_SCRIPT = re.compile(rb"""<script(?:"[^"]*"|[^>"])*>(.*?)</script""", re.DOTALL)
_CALL = re.compile(rb"[\w$]+\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\)")


class ScriptSignatures(SignatureReader):
    """JavaScript is read as TSX, whose parameters then have the same form."""

    parameter_lists = ("formal_parameters",)
    argument_lists = ("arguments",)
    spreads = ("spread_element",)

    def __init__(self, with_jsx: bool) -> None:
        grammars = tree_sitter_typescript
        super().__init__(grammars.language_tsx if with_jsx else grammars.language_typescript)

    def declared(self, name: Node) -> list[Signature]:
        """An overloaded function is called by its overloads, never by its implementation."""
        definition = name.parent
        if definition is None:
            return []
        functions = _overloads(definition, written(name)) or [_function_held(definition)]
        signatures = []
        for function in functions:
            if listed := function.child_by_field_name("parameters"):
                signatures.append(self.signature(listed, function))
            elif alone := written(function, "parameter"):
                is_async = has_token(function, "async")
                signatures.append(Signature((Parameter(alone),), is_async=is_async))
        return signatures

    def given(self, name: Node) -> Arguments | None:
        is_indirect = written(name) in ("call", "apply", "bind")
        return None if is_indirect else super().given(name)

    def signature(self, listed: Node, definition: Node) -> Signature:
        parameters, rest = [], False
        for item in items(listed):
            name, declared = written(item, "pattern"), _demanded(item.child_by_field_name("type"))
            if name.startswith("..."):
                rest = True
            elif name != "this":
                optional = (
                    item.type == "optional_parameter"
                    or item.child_by_field_name("value") is not None
                    or "void" in declared.split("|")
                )
                is_pattern = name.startswith(("{", "["))
                parameters.append(Parameter("" if is_pattern else name, declared, optional))
        return Signature(
            tuple(parameters),
            more_by_position=rest,
            result=written(definition, "return_type").removeprefix(":"),
            is_async=has_token(definition, "async"),
            # It is held under a named type, which may take something else.
            wrapped=definition.type != "function_type" and bool(written(definition.parent, "type")),
        )


class ComponentSignatures(ScriptSignatures):
    """Reads the scripts of a Vue or Svelte file, and each call in its markup by itself."""

    def read(self, source: bytes, definitions: Sequence[int], calls: Sequence[int]) -> Shapes:
        code = bytearray(b" " * len(source))
        for script in _SCRIPT.finditer(source):
            code[script.start(1) : script.end(1)] = script[1]
        shapes = super().read(bytes(code), definitions, calls)
        for at in set(calls) - shapes.arguments.keys():
            call = _CALL.match(source, at)
            if call and (given := super().read(b"_=" + call[0], [], [2]).arguments):
                shapes.arguments[at] = given[2]
        return shapes


def _overloads(definition: Node, name: str) -> list[Node]:
    around = definition.parent
    if around and around.type == "export_statement":
        around = around.parent
    siblings = (n.child_by_field_name("declaration") or n for n in items(around or definition))
    return [n for n in siblings if n.type in _OVERLOADS and written(n, "name") == name]


def _function_held(definition: Node) -> Node:
    """The function that a variable or a property holds or is typed as, or else the definition.

    A type that is written out decides what may be passed, whatever the function takes.
    """
    annotation = definition.child_by_field_name("type")
    candidates = annotation and annotation.named_child(0), definition.child_by_field_name("value")
    return next((n for n in candidates if n and n.type in _FUNCTION_VALUES), definition)


def _demanded(annotation: Node | None) -> str:
    """A type's text. That of an object leaves out the members that no caller has to give."""
    declared = annotation.named_child(0) if annotation else None
    if declared is None or declared.type != "object_type":
        return written(declared)
    required = (written(member) for member in items(declared) if not has_token(member, "?"))
    return f"{{{';'.join(sorted(required))}}}"
