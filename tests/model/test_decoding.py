import pytest

from synapse.model.decoding import decode

WESTERN = "# Größe des Kontos in €, für „Müller“ – später prüfen\ndef café(): ...\n"
JAPANESE = "// 合計を表示する機能\nint total(void) { return 0; }\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_western_text_as_people_save_it(encoding, end):
    assert decode(WESTERN.replace("\n", end).encode(encoding)) == WESTERN


def test_shift_jis_whose_comment_ends_in_the_byte_of_a_backslash():
    assert JAPANESE.encode("shift_jis").split(b"\n")[0].endswith(b"\\")
    assert decode(JAPANESE.encode("shift_jis")) == JAPANESE


@pytest.mark.parametrize("encoding", ["koi8-r", "cp1251", "iso-8859-5"])
def test_a_coding_cookie_settles_a_short_file(encoding):
    text = f"# coding: {encoding}\nчай = 1\n"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text", ["", "'£'", "GIF89a = 'é'", "x = '\x1b$B'", "~{ +AGE- ~}", '<meta charset="big5">é']
)
def test_valid_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text
