"""What functions and classes share: their symbol, decorators, docstring and type parameters."""

import re
from collections.abc import Sequence, Set

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Alias, Call, Function, Name, Var
from synapse.facts.untyped import ITSELF
from synapse.languages.builder import OpenDefinition
from synapse.languages.python.annotations import annotation
from synapse.languages.python.injection import use_named_fixtures
from synapse.languages.python.walker import Frame, PythonWalker
from synapse.languages.walker import summary

# How type variables are usually named, since their `TypeVar` may be in another file.
TYPE_VARIABLE = re.compile(r"\b_?(?:[A-Z]{1,2}\d?|T[A-Z_]\w*|\w*[a-z_]T)(?:_co|_contra)?\b")

_COMMENT = re.compile(rb"[ \t]*#.*")


def open_definition(
    walker: PythonWalker, node: Node, kind: str, start: int, marks: Set[str]
) -> OpenDefinition:
    """The symbol of a `def` or a `class`. `marks` are the names of its decorators."""
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    text = walker.text(name)
    return walker.define(
        text,
        kind,
        (start, _end(node, walker.source)),
        (name or node).start_byte,
        signature=walker.header(node, body).partition(":  #")[0].rstrip(": \n\t"),
        doc=docstring(walker, body),
        tags=_tags(walker, text, kind, marks),
    )


def decorator_names(walker: PythonWalker, decorators: Sequence[Node]) -> set[str]:
    """`route` for `@app.route("/")`, and so on."""
    return {walker.last_name(d.child(0) if d.type == "call" else d) for d in decorators}


def visit_decorators(walker: PythonWalker, decorators: Sequence[Node]) -> None:
    """Read the decorators of the open definition."""
    if decorators:
        opened = walker.outline[walker.place]
        defined = Name(opened.id, ITSELF) if opened.kind == "class" else Function(opened.id)
        with walker.called_from_outside():
            for decorator in decorators:
                walker.implied_calls.append(Call(walker.visit(decorator), (defined,)))
        if walker.is_test_file:
            use_named_fixtures(walker, decorators)


def type_parameters(walker: PythonWalker, node: Node) -> Frame | None:
    """A frame with the `[T: Bound]` of a definition, if it has any."""
    parameters = node.child_by_field_name("type_parameters")
    if parameters is None:
        return None
    frame = Frame(walker.frame)
    with walker.inside(frame):
        for parameter in parameters.named_children:
            parts = parameter.named_child(0).named_children if parameter.named_child_count else []
            name = walker.text(parameter).partition(":")[0].strip("* ")
            bound = annotation(walker, parts[-1]) if len(parts) == 2 else UNKNOWN
            frame.names[name] = Alias(Var(name, bound))
    return frame


def supersede(walker: PythonWalker, name: str, definition: Node) -> None:
    """A module-level definition that always runs replaces the earlier ones of its name."""
    start = definition.start_byte
    is_unindented = not start or walker.source[start - 1] == ord("\n")
    if walker.frame is None and is_unindented:
        if name in walker.defined:
            walker.retract(walker.path, name)
        walker.defined.add(name)


def docstring(walker: PythonWalker, body: Node | None) -> str:
    """The first paragraph of the string that a body starts with."""
    first = body.named_child(0) if body and body.named_child_count else None
    while first and first.type == "comment":
        first = first.next_named_sibling
    if first and first.type == "expression_statement" and first.child(0).type == "string":
        string = first.child(0)
        start = string.child(0).end_byte
        end = string.child(string.child_count - 1).start_byte
        return summary(walker.between(start, min(end, start + 600)))
    return ""


def _tags(walker: PythonWalker, name: str, kind: str, marks: Set[str]) -> list[str]:
    tags = []
    named_as_test = walker.is_test_file and name.startswith("test") and kind != "class"
    if named_as_test and not walker.caller and "fixture" not in marks:
        tags.append("test")
    if (name == "main" and not walker.place) or marks & {"command", "group"}:
        tags.append("entry")
    if "deprecated" in marks:
        tags.append("deprecated")
    return tags


def _end(node: Node, source: bytes) -> int:
    """The end of a definition's last line of code. The grammar gives it later comments too."""
    while node.type != "expression_statement" and node.type != "return_statement":
        if not (count := node.child_count):
            break
        node = node.child(count - 1)
        while node.is_extra and (previous := node.prev_sibling):
            node = previous
    comment = _COMMENT.match(source, node.end_byte)
    return comment.end() if comment else node.end_byte
