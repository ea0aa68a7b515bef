"""What all items have in common, and the blocks that hold items and statements."""

from collections.abc import Iterable, Sequence
from typing import Final

from tree_sitter import Node

from synapse.facts.expressions import OUTER, UNKNOWN, Expr, Scope
from synapse.facts.file import EdgeKind
from synapse.languages.builder import OpenDefinition
from synapse.languages.rust.comments import item_doc
from synapse.languages.rust.walker import RustWalker

ITEMS: Final = frozenset(
    {f"{kind}_item" for kind in ("function", "struct", "enum", "union", "trait", "type", "mod")}
    | {"impl_item", "const_item", "static_item", "foreign_mod_item", "function_signature_item"}
    | {"use_declaration", "extern_crate_declaration", "macro_definition"}
)


def define_item(
    walker: RustWalker, node: Node, kind: str, tags: Iterable[str] = (), qualifier: str = ""
) -> OpenDefinition:
    """Start the symbol of an item, with its attributes, its doc comment and its visibility."""
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    visibility = walker.visibility(node)
    tags = list(tags)
    if visibility == "pub":
        tags.append("exported")
    if any(mark.startswith("deprecated") for mark in walker.marks()):
        tags.append("deprecated")
    is_braced = body is not None and body.end_byte == node.end_byte
    has_doc = walker.doc_start >= 0
    opened = walker.define(
        walker.name(name),
        kind,
        ((walker.attributes[0] if walker.attributes else node).start_byte, node.end_byte),
        (name or node).start_byte,
        signature=walker.header(node, body if is_braced else None).rstrip(" ;{"),
        doc=item_doc(walker.source, walker.doc_start, node.start_byte) if has_doc else "",
        tags=tags,
        qualifier=qualifier,
        member=not qualifier,
    )
    if visibility and not opened.definition.parent and not qualifier:
        walker.link(EdgeKind.EXPORTS, Scope("", opened.definition.id))
    return opened


def block_contents(walker: RustWalker, nodes: Sequence[Node]) -> Expr:
    """Read statements. Items among them are visible throughout the block that they are in."""
    if walker.in_plain_block and any(node.type in ITEMS for node in nodes):
        owner = walker.outline[walker.place].qualified_name
        outer, walker.scope = walker.scope, walker.inner_scope("{" + owner)
        walker.declare(walker.scope, OUTER, Scope(outer))
        walker.in_plain_block = False
    return walker.statements(nodes)


def on_block(walker: RustWalker, node: Node) -> Expr:
    with walker.block():
        return block_contents(walker, node.named_children)


def on_expression_statement(walker: RustWalker, node: Node) -> Expr:
    value = walker.visit(node.child(0))
    has_semicolon = node.child_count != 1
    return UNKNOWN if has_semicolon else value


def on_declaration_list(walker: RustWalker, node: Node) -> None:
    walker.statements(node.named_children)
