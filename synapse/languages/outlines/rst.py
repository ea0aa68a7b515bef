"""The sections of a reStructuredText file. A title is known by its own lines alone."""

import re
from collections.abc import Iterator

from synapse.facts.file import Definition, Facts
from synapse.languages.builder import Builder
from synapse.model.settings import Limits

_TITLE = re.compile(
    rb"""^ (?: (?P<over> (?P<mark> [!-/:-@[-`{-~] ) (?P=mark)*+ ) [ \t]*\n [ \t]* )?
    (?P<title> \S [^\n]*+ ) \n
    (?P<under> (?P<style> [!-/:-@[-`{-~] ) (?P=style)*+ ) [ \t]*$""",
    re.MULTILINE | re.VERBOSE,
)
_LONG_ENOUGH = 4  # an underline of this length makes a title even if the title is longer
_ROLE = re.compile(r":[\w:+.-]+:(?=`)|\s*<[^<>]*>(?=`)")
_PARAGRAPH = re.compile(rb"\s*(\w[^\n]*(?:\n[^\n]+)*)")
_LABELS = re.compile(rb"(?:\n\.\. _[^\n]*:\s*)+\Z")


def extract(path: str, source: bytes, limits: Limits) -> Facts:
    """Sections are named by their titles, in lower case and with hyphens between the words."""
    builder = Builder(path, source)
    styles: list[tuple[bytes, bool]] = []  # a style's level is the order in which it first appears
    opened: list[tuple[int, Definition]] = []
    titles = list(_titles(source))
    for title, limit in zip(titles, [*(t.start() for t in titles), len(source)][1:], strict=True):
        style = title["style"], bool(title["over"])
        if style not in styles:
            styles.append(style)
        level = styles.index(style)
        while opened and opened[-1][0] >= level:
            opened.pop()
            builder.close()
        opened.append((level, _open(builder, title, limit)))
        # A label above the next title is no part of this section.
        end = title.start() + len(_LABELS.sub(b"", source[title.start() : limit]).rstrip())
        for _, section in opened:
            section.end = end
    return builder.finish()


def _titles(source: bytes) -> Iterator[re.Match[bytes]]:
    previous_end = 0
    for found in _TITLE.finditer(source):
        start, title = found.start(), found["title"].decode("utf-8", "replace").rstrip()
        above = source[source.rfind(b"\n", 0, max(start - 1, 0)) + 1 : start]
        begins_block = not above.strip() or above[:1] in b" \t" or above.startswith(b".. ")
        is_underlined = len(found["under"]) >= min(len(title), _LONG_ENOUGH)
        is_text = len(set(title)) > 1 or title[0].isalnum()
        is_table = re.fullmatch(r"[= ]+", title) or title.startswith(".. ")
        if (
            (begins_block or start == previous_end + 1)
            and found["over"] in (None, found["under"])
            and is_underlined
            and is_text
            and not is_table
        ):
            previous_end = found.end()
            yield found


def _open(builder: Builder, title: re.Match[bytes], limit: int) -> Definition:
    text = title["title"].decode("utf-8", "replace").strip()
    paragraph = _PARAGRAPH.match(builder.source, title.end(), limit)
    return builder.define(
        "-".join(re.findall(r"\w+", _ROLE.sub("", text[:500]).lower())),
        "section",
        title.span(),
        title.start("title"),
        signature=text,
        doc=paragraph[1].decode("utf-8", "replace") if paragraph else "",
    ).definition
