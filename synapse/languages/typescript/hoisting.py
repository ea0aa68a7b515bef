"""A block's names are bound before its statements are read, as JavaScript hoists them."""

from collections.abc import Sequence

from tree_sitter import Node

from synapse.languages.nodes import has_token
from synapse.languages.typescript import names as n
from synapse.languages.typescript.nodes import FUNCTIONS, arguments, bound_names
from synapse.languages.typescript.walker import ScriptWalker

_VALUES = frozenset(
    {"function_declaration", "generator_function_declaration", "function_signature"}
)
_TYPES = frozenset({"interface_declaration", "type_alias_declaration"})
_BOTH = frozenset({"class_declaration", "abstract_class_declaration", "enum_declaration"})
_VARIABLES = frozenset({"lexical_declaration", "variable_declaration", "using_declaration"})
_NAMESPACES = frozenset({"internal_module", "module"})
_WRAPPERS = frozenset({"export_statement", "ambient_declaration"})
_DECLARING = _VALUES | _TYPES | _BOTH | _VARIABLES | _NAMESPACES | _WRAPPERS


def read_block(walker: ScriptWalker, statements: Sequence[Node], exported: bool = False) -> None:
    """Read statements in the current frame."""
    hoist(walker, statements, exported)
    for statement in statements:
        walker.visit(statement)


def hoist(walker: ScriptWalker, statements: Sequence[Node], exported: bool = False) -> None:
    """Give each name that `statements` declare a binding, which its declaration fills later."""
    for node in statements:
        kind = node.type
        if kind == "expression_statement" and walker.frame.exports and walker.is_typed:
            hoist(walker, node.named_children[:1], exported)  # as a namespace may be parsed
        elif kind not in _DECLARING:
            continue
        elif kind in _WRAPPERS:
            named = kind == "export_statement" and not has_token(node, "default")
            hoist(walker, node.named_children, exported or named)
        elif kind in _VARIABLES:
            frame = walker.function_frame() if kind == "variable_declaration" else walker.frame
            for declarator in node.named_children:
                for target in bound_names(declarator.child_by_field_name("name")):
                    binding = walker.own(walker.text(target), exported, frame)
                    if not binding.visible:
                        binding.visible = _may_be_symbol(declarator.child_by_field_name("value"))
        else:
            name = walker.text(node.child_by_field_name("name")).partition(".")[0]
            if kind not in _TYPES:
                walker.own(name, exported).visible = True
            if kind in _TYPES or kind in _BOTH:
                walker.own(n.TYPE + name, exported).visible = True


def _may_be_symbol(value: Node | None) -> bool:
    """Whether a local's value is a function, perhaps a wrapped one, which code above it may use."""
    if value is not None and value.type == "call_expression":
        callee = value.child_by_field_name("function")
        is_plain = callee is not None and callee.type == "identifier"
        value = next(iter(arguments(value)), None) if is_plain else None
    return value is not None and value.type in FUNCTIONS
