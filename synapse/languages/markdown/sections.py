"""The sections of a Markdown file, and the links in their prose."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from synapse.facts.expressions import Positional, Scope
from synapse.facts.file import EdgeKind
from synapse.languages.markdown.links import ANCHORS, LINK, NAME
from synapse.languages.walker import Walker

_BLOCKS = frozenset({"atx_heading", "setext_heading", "inline", "pipe_table_cell"})
_CODE = rb"(?<![`\\])(?P<ticks>`{1,3})(?!`)(?P<code>[^\n]{1,300}?)(?<!`)(?P=ticks)(?!`)"
_INLINE = re.compile(
    _CODE + rb"|\]\(\s*(?:<(?P<bracketed>[^>\n]{1,500})>|(?P<bare>(?:[^\s()]|\([^\s()]*\)){1,500}))"
    rb"|\[(?P<label>[^\[\]`\n]{1,200})\](?![(\[])"
)
_NAME = re.compile(r"([\w./-]+(?:(?:::|#)\w+)*)(?:\(.*\)|!)?")
_ELSEWHERE = re.compile(r"[a-zA-Z][\w+.-]*:|//")
_MARKUP = re.compile(
    r"`([^`]*)`|!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|\]\[[^\]]*\]"
    r"|</?[a-zA-Z][^>]*>|(?<!\w)_+(?=\S)(.+?)_+(?!\w)"
)


class MarkdownWalker(Walker):
    """The grammar nests only some headings, so sections are made from the headings' levels."""

    def walk(self, root: Node) -> None:
        self._destinations: dict[str, str] = {}
        blocks = list(self._blocks(root))
        levels: list[int] = []
        anchors = Counter[str]()
        for place, block in enumerate(blocks):
            if not block.type.endswith("_heading"):
                self._links(block)
                continue
            level, title = _level(block), block.child_by_field_name("heading_content")
            while levels and levels[-1] >= level:
                levels.pop()
                self._close(block.start_byte)
            levels.append(level)
            text = re.sub(r"\s+#+$", "", " ".join(self.text(title).split()))
            following = blocks[place + 1 : place + 2]
            doc = "".join(self.text(b) for b in following if b.type == "inline")
            anchor, span = slug(text), (block.start_byte, len(self.source))
            at = (title or block).start_byte
            section = self.open(anchor, "section", span, at, signature=text, doc=doc)
            # GitHub numbers the repeats of an anchor through the whole file; ids do not.
            numbered = f"{anchor}-{anchors[anchor]}" if anchors[anchor] else anchor
            anchors[anchor] += 1
            self.declare(ANCHORS + self.path, numbered or "_", Scope("", section.id))
            if title:
                self._links(title)
        for _ in levels:
            self._close(len(self.source))

    def _blocks(self, node: Node) -> Iterator[Node]:
        """Headings and runs of prose in order. Code blocks hold neither."""
        for child in node.named_children:
            if child.type in _BLOCKS:
                yield child
            elif child.type == "link_reference_definition":
                parts = {part.type: self.text(part) for part in child.named_children}
                label = parts.get("link_label", "").strip("[]").lower()
                self._destinations.setdefault(label, parts.get("link_destination", "").strip("<>"))
            else:
                yield from self._blocks(child)

    def _close(self, before: int) -> None:
        section = self.outline[self.place]
        section.end = section.start + len(self.source[section.start : before].rstrip())
        self.close()

    def _links(self, prose: Node) -> None:
        for match in _INLINE.finditer(self.source, prose.start_byte, prose.end_byte):
            group = match.lastgroup or ""
            text, kind = match[group].decode("utf-8", "replace").strip(), LINK
            if group == "code":
                name = _NAME.fullmatch(text)
                text, kind = name[1] if name else "", NAME
            elif group == "label":
                text = self._destinations.get(text.lower(), "")
            if text and (kind == NAME or not _ELSEWHERE.match(text)):
                self.link(
                    EdgeKind.LINKS_TO, Positional(kind, (self.path, text)), match.start(group)
                )


def slug(heading: str) -> str:
    """GitHub's anchor for the text of a heading."""
    text = html.unescape(_MARKUP.sub(lambda match: match[1] or match[2] or "", heading[:500]))
    kept = (c for c in text.strip().lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def _level(heading: Node) -> int:
    marks = (re.search(r"_h(\d)_", child.type) for child in heading.named_children)
    return next((int(mark[1]) for mark in marks if mark), 1)
