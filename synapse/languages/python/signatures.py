"""Python's parameters and arguments. Annotations are left out: no call fails for them."""

from collections.abc import Iterator

import tree_sitter_python
from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.signatures import Arguments, Parameter, Signature
from synapse.languages.signatures import SignatureReader, has_token, items, written

# The decorators that leave a function's parameters as they are.
_TRANSPARENT = frozenset(
    {"staticmethod", "classmethod", "abstractmethod", "override", "final", "deprecated", "wraps"}
    | {"cache", "lru_cache", "contextmanager", "asynccontextmanager", "atomic", "dataclass"}
)


class PythonSignatures(SignatureReader):
    """A dataclass or a named tuple takes its fields."""

    parameter_lists = ("parameters",)
    argument_lists = ("argument_list", "generator_expression")
    spreads = ("list_splat", "dictionary_splat")

    def __init__(self) -> None:
        super().__init__(tree_sitter_python.language)

    def declared(self, name: Node) -> list[Signature]:
        if name.parent and name.parent.type == "class_definition":
            return _of_record(name.parent)
        return super().declared(name)

    def signature(self, listed: Node, definition: Node) -> Signature:
        parameters: list[Parameter] = []
        stars = set()
        for item in items(listed):
            text = written(item)
            name = text.partition(":")[0].partition("=")[0]
            if name == "/":
                parameters = [replace(each, by_name=False) for each in parameters]
            elif name.startswith("*"):
                stars.add("**" if name.startswith("**") else "*args" if name[1:] else "*")
            else:
                optional = item.child_by_field_name("value") is not None
                parameters.append(Parameter(name, "", optional, not stars, by_name=True))
        marks = _decorators(definition)
        is_bound = _is_method(definition) and "staticmethod" not in marks
        if is_bound and parameters and parameters[0].by_position:
            del parameters[0]
        return Signature(
            tuple(parameters),
            more_by_position="*args" in stars,
            more_by_name="**" in stars,
            has_receiver=is_bound and "classmethod" not in marks,
            is_async=has_token(definition, "async"),
            wrapped=not marks <= _TRANSPARENT,
        )

    def arguments(self, listed: Node) -> Arguments:
        if listed.type == "generator_expression":
            return Arguments(count=1)
        return super().arguments(listed)

    def keyword(self, argument: Node) -> str:
        return written(argument, "name") if argument.type == "keyword_argument" else ""


def _of_record(definition: Node) -> list[Signature]:
    """With a base class or an `__init__`, its own fields do not say what it takes."""
    marks, bases = _decorators(definition), written(definition, "superclasses").strip("()")
    body = definition.child_by_field_name("body")
    is_record = bases.endswith("NamedTuple") or ("dataclass" in marks and not bases)
    if not (is_record and body) or "def__init__(" in written(body):
        return []
    return [Signature(tuple(_fields(body)), wrapped=not marks <= _TRANSPARENT)]


def _fields(body: Node) -> Iterator[Parameter]:
    for statement in body.named_children:
        field = statement.named_child(0) if statement.type == "expression_statement" else None
        annotation, value = written(field, "type"), written(field, "right")
        if not annotation or "ClassVar" in annotation or "KW_ONLY" in annotation:
            continue
        is_described = value.partition("(")[0].endswith("field")
        if not (is_described and "init=False" in value):
            optional = "default" in value if is_described else bool(value)
            yield Parameter(written(field, "left"), optional=optional, by_name=True)


def _decorators(definition: Node) -> set[str]:
    around = definition.parent
    listed = around.named_children if around and around.type == "decorated_definition" else []
    dotted = (written(each)[1:].partition("(")[0] for each in listed if each.type == "decorator")
    return {name.rpartition(".")[2] for name in dotted}


def _is_method(definition: Node) -> bool:
    around = definition.parent
    while around and around.type not in ("class_definition", "function_definition"):
        around = around.parent
    return around is not None and around.type == "class_definition"
