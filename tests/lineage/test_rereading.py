"""Runes that the first release wrote in files which it decoded wrongly."""

import pytest

from synapse.languages import language
from synapse.lineage.fingerprint import decode_anchor, fingerprints, same_code
from synapse.lineage.rereading import same_places
from synapse.model.decoding import normalise
from synapse.model.settings import Limits

JAPANESE = """\
def greet(name):
    # 利用者の名前を受け取り、挨拶の文を作って返します。
    return "こんにちは、" + name + "さん。今日は良い天気です。"
"""
WESTERN = """\
def greet(name):
    # Le café coûte 3 € — c\u2019est très cher, déjà l\u2019été dernier.
    return "“Voilà”, " + name + " … à bientôt"
"""
# What the first release stored for `greet`.
RELEASED = {
    "shift_jis": (
        JAPANESE,
        "1:eJybNGtzol5BpVV6UWpqiVVaaV5ySWZ+3lIw96aCsXmquXmaaVqSpYFRYlpiimlSqrGBqUliomGKiWmimeVRxo"
        "jEh0d4yty3P2evU457UL5hgp0Zn8i/eakFVxbWXXPZc9ANRG+cx94kwim6KS888eOZPb/sp0YcqnrAImvfuznRxM"
        "518e7/qvlZIPldy3eWrJ+wex5IbOVe5soWkVVK3fNuXlZYUxYd8mGlHEgNiA+SL3v7eVnXRvFZMP3rImS0N1bm1Y"
        "H4R1U3WoPofjdZbRD9oOpRvkyjwFuQeYbnL3jx289bnrEuiR0kp6FSzAKiM0UzZEH01znhEXqcpx+D2F4cRktB9o"
        "HUnhHbVwfyI4iG6WV1rX0F0wszG+QOH5MjkmdShS8+PLOrCyQvtfdZYPXGK8e+pZ5tAIn7SnMFzPpbf2j5/+u2IP"
        "mflx99QXYfyHzWCedcd9h3MSxYMAEAxPq/mw==",
    ),
    "cp1252": (
        WESTERN,
        "1:eJybNGtzol5BpVV6UWpqiVVaaV5ySWZ+3lIw96ZCmqlxkomZsZlJikFiollqUlqahYW5galJknmKcapBWvKRGY"
        "kPj/CUuW9/zl6nHPegfMMEOzM+kX/zUgsU288qbHVaO+O7647/s/su5QqprA29srDuWv79nWxRoSLLTvqrP6p+Xm"
        "s+e9KkF3nNtx78dDQ4//8Q2zSQ3NWciy6LUw8wOz26wsdvP295xrok9jOpwhdr2ac65n0o9wepB4uJ7asD2QuiQf"
        "zZpjfKxZ/3mIPYrBPO9dxzkGZYsGACADfpZsg=",
    ),
}


def greet(data):
    source = normalise(data)
    return fingerprints(language("python").extract("a.py", source, Limits()).outline, source)[1]


@pytest.mark.parametrize("encoding", RELEASED)
def test_a_symbol_that_now_decodes_better_has_the_same_code(encoding):
    text, stored = RELEASED[encoding]
    was, now = decode_anchor(stored).fingerprint, greet(text.encode(encoding))
    assert was.code != now.code
    assert same_code(was, now)
    assert same_code(was, greet(text.replace("greet", "hail").encode(encoding)))
    assert not same_code(was, greet(text.replace("+ name", "+ name.title()").encode(encoding)))


def test_headings_that_now_decode_better_are_known_by_their_lines():
    data = "# 概要\n\n本文です。\n\n## 使い方\n\n実行します。\n".encode("shift_jis")
    old, new = data.decode("latin-1").encode(), data.decode("shift_jis").encode()
    was, now = (language("markdown").extract("a.md", text, Limits()).outline for text in (old, new))
    assert was[1].id != now[1].id
    assert same_places(was, old, now, new) == {a.id: b.id for a, b in zip(was, now, strict=True)}
