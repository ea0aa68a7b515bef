"""The sections of a Markdown file, and the links in their prose."""

import html
import re
import unicodedata
from collections import deque

from tree_sitter import Node

from synapse.facts.expressions import Scope, Special
from synapse.facts.file import EdgeKind
from synapse.languages.citing import ELSEWHERE, INLINE, NAME
from synapse.languages.markdown.forms import Link, Mention
from synapse.languages.markdown.links import ANCHORS
from synapse.languages.markdown.walker import MarkdownWalker

_HEADINGS = frozenset({"atx_heading", "setext_heading"})
# What an anchor leaves out. The groups hold the text that it keeps of code and of emphasis.
_MARKUP = re.compile(
    r"`([^`]*)`|!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|\]\[[^\]]*\]"
    r"|</?[a-zA-Z][^>]*>|(?<!\w)_+(?=\S)(.+?)_+(?!\w)"
)


def slug(heading: str) -> str:
    """GitHub's anchor for the text of a heading."""
    text = html.unescape(_MARKUP.sub(lambda match: match[1] or match[2] or "", heading[:500]))
    kept = (c for c in text.strip().lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def on_document(walker: MarkdownWalker, root: Node) -> None:
    """The grammar nests only some headings, so sections are made from the headings' levels."""
    walker.children(root)
    _read_blocks(walker, deque(walker.blocks), 0)


def on_inline(walker: MarkdownWalker, node: Node) -> None:
    """Keeps a heading or a run of prose. Code blocks hold neither."""
    walker.blocks.append(node)


on_atx_heading = on_setext_heading = on_pipe_table_cell = on_inline


def on_link_reference_definition(walker: MarkdownWalker, node: Node) -> None:
    """`[label]: destination`. The first of a label counts."""
    parts = {part.type: walker.text(part) for part in node.named_children}
    label = parts.get("link_label", "").strip("[]").lower()
    walker.destinations.setdefault(label, parts.get("link_destination", "").strip("<>"))


def _read_blocks(walker: MarkdownWalker, blocks: deque[Node], level: int) -> None:
    """Take blocks up to the next heading that ends a section of this level."""
    while blocks:
        if blocks[0].type not in _HEADINGS:
            _link_prose(walker, blocks.popleft())
        elif _level(blocks[0]) > level:
            _read_section(walker, blocks.popleft(), blocks)
        else:
            return


def _read_section(walker: MarkdownWalker, heading: Node, blocks: deque[Node]) -> None:
    title = heading.child_by_field_name("heading_content")
    text = re.sub(r"\s+#+$", "", " ".join(walker.text(title).split()))
    doc = walker.text(blocks[0]) if blocks and blocks[0].type == "inline" else ""
    anchor, at = slug(text), (title or heading).start_byte
    with walker.define(
        anchor, "section", heading.byte_range, at, signature=text, doc=doc
    ) as section:
        # GitHub numbers the repeats of an anchor through the whole file; ids do not.
        repeats = walker.anchors[anchor]
        walker.anchors[anchor] += 1
        numbered = f"{anchor}-{repeats}" if repeats else anchor
        walker.declare(ANCHORS + walker.path, numbered or "_", Scope("", section.id))
        if title:
            _link_prose(walker, title)
        _read_blocks(walker, blocks, _level(heading))
    end = blocks[0].start_byte if blocks else len(walker.source)
    section.end = section.start + len(walker.source[section.start : end].rstrip())


def _link_prose(walker: MarkdownWalker, prose: Node) -> None:
    for match in INLINE.finditer(walker.source, prose.start_byte, prose.end_byte):
        group = match.lastgroup or ""
        if target := _target(walker, group, match[group].decode("utf-8", "replace").strip()):
            walker.link(EdgeKind.LINKS_TO, Special(target), match.start(group))


def _target(walker: MarkdownWalker, group: str, text: str) -> Link | Mention | None:
    """What the text of a group of `INLINE` points at, if that can be in the project."""
    if group == "code":
        name = NAME.fullmatch(text)
        return Mention(walker.path, name[1]) if name else None
    destination = walker.destinations.get(text.lower(), "") if group == "label" else text
    if not destination or ELSEWHERE.match(destination):
        return None
    return Link(walker.path, destination)


def _level(heading: Node) -> int:
    marks = (re.search(r"_h(\d)_", child.type) for child in heading.named_children)
    return next((int(mark[1]) for mark in marks if mark), 1)
