"""The format of the files in `.runes/`."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from synapse import InvalidInputError
from synapse.memory.shared import markdown

FILES = {f.stem: f.read_bytes() for f in (Path(__file__).parent / "format2/runes").glob("*.md")}
RUNE_ID = min(name for name, content in FILES.items() if b"Rundet" in content)
RUNE = FILES[RUNE_ID].decode()
AWKWARD = ["\n", "---", "<<<<<<< a", ">>>>>>>", "\\", "<!-- synapse {} -->", ": ", "#", "no", "'"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=6).map("".join)
words = texts.filter(str.strip)


@settings(max_examples=150)
@given(words, st.lists(words, max_size=2, unique=True), texts)
def test_any_text_comes_back_as_it_was_written(text, tags, author):
    (rune,) = markdown.read(RUNE_ID, FILES[RUNE_ID])
    rune = replace(rune, text=text, tags=tuple(tags), author=author)
    expected = replace(rune, text=re.sub(r"\r\n?", "\n", text))
    assert markdown.read(RUNE_ID, markdown.write_rune(rune)) == [expected]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_file_as_editors_save_it(encoding, end):
    for name, content in FILES.items():
        saved = content.decode().rstrip().replace("\n", end).encode(encoding)
        assert markdown.read(name, saved) == markdown.read(name, content)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("format: 1", "format: 2", "format 2"),
        ("kind: rune", "kind: spell", "kind"),
        ("tags:", "tag:", "unknown field `tag`"),
        ("author: Ada", "author: " + "[" * 100_000, "its front matter"),
        ("author: Ada", "author: &a x\nother: *a", "only texts"),
        ("author: Ada", "author: a\nauthor: b", "twice"),
        ("author: Ada", "author: 'a", "not YAML"),
        (":function", "", "no symbol id"),
        ("---\n", "", "front matter"),
        ('"anchor":"2:', '"anchor":"2:x', "damaged"),
        (" -->\n", " -->\nmore\n", "the last"),
    ],
    ids=range(11),
)
def test_what_is_wrong_is_named(old, new, reason):
    with pytest.raises(InvalidInputError, match=reason):
        markdown.read(RUNE_ID, RUNE.replace(old, new, 1).encode())


@settings(max_examples=150)
@given(st.sampled_from(sorted(FILES.values())), st.data())
def test_a_damaged_file_is_refused_or_read(content, data):
    at = data.draw(st.integers(0, 250))
    damaged = (
        content[:at] + data.draw(texts).encode() + content[at + data.draw(st.integers(0, 9)) :]
    )
    with suppress(InvalidInputError):
        assert markdown.read("x", damaged)[0].id == "x"
