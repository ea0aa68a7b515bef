"""Markdown in which the project's own words stay text."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from synapse.system.terminal import one_line

_CODE_OR_MARK = re.compile(r"(`+)(?!`)(.+?)(?<!`)\1(?!`)|[\\`*_\[\]<>|~&$]|^[#+-]|(?<=:)/(?=/)")
_SENTENCE = re.compile(r".{20,}?[.!?](?=\s+[A-Z`]|\s*$)")
_LONGEST = 240


def text(words: str) -> str:
    """One line in which only code in backticks is still markup."""

    def escaped(found: re.Match[str]) -> str:
        return code(found[2]) if found[1] else "\\" + found[0]

    return _CODE_OR_MARK.sub(escaped, one_line(" ".join(words.split())))


def summary(doc: str) -> str:
    """The first sentence of a doc, without the marks of links, emphasis and roles."""
    plain = re.sub(r"!?\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])", r"\1", " ".join(doc.split()))
    plain = re.sub(r"(`[^`]*`)|(?<!\S)\[([A-Za-z][\w .-]*)\]", r"\1\2", plain)
    plain = re.sub(r":[\w:]+:`~?([^`<]*?)(?: ?<[^`]*>)?`", r"`\1`", plain).replace("**", "")
    sentence = _SENTENCE.match(plain)
    first = sentence[0] if sentence else plain
    return text(first if len(first) <= _LONGEST else first[:_LONGEST].rpartition(" ")[0] + "…")


def code(words: str) -> str:
    """A span of code."""
    fence = "`" * (max(map(len, re.findall("`+", words)), default=0) + 1)
    padding = " " if "`" in words else ""
    return f"{fence}{padding}{one_line(words)}{padding}{fence}"


def link(label: str, path: str) -> str:
    """`label` is Markdown already."""
    return f"[{label}]({quote(path)})"


def section(title: str, rows: Iterable[str], most: int) -> list[str]:
    """A titled list, unless it would be empty."""
    listed = [f"- {row}" for row in rows]
    rest = [f"- and {len(listed) - most} more"] if len(listed) > most else []
    return ["", f"## {title}", "", *listed[:most], *rest] if listed else []


def diagram(arrows: Iterable[tuple[str, str]], labels: Mapping[str, str]) -> list[str]:
    """A Mermaid flowchart, unless it would have no arrow."""
    pairs = sorted(arrows)
    nodes = {end: f"n{n}" for n, end in enumerate(sorted({end for pair in pairs for end in pair}))}
    lines = [f'    {node}["{_entities(labels[end])}"]' for end, node in nodes.items()]
    lines += [f"    {nodes[start]} --> {nodes[end]}" for start, end in pairs]
    return ["", "```mermaid", "flowchart LR", *lines, "```"] if pairs else []


def _entities(label: str) -> str:
    return re.sub(r"[^\w ./-]", lambda mark: f"#{ord(mark[0])};", label)
