import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse import InvalidInputError, SymbolId
from synapse.model.ids import KINDS
from tests.fixture import derive

PARTS = st.text(st.sampled_from("%:3A25./ \n") | st.characters(), min_size=1)
IDS = st.builds(SymbolId, PARTS, PARTS, st.sampled_from(sorted(KINDS)), st.integers(0, 10**6))
NAMES = st.sampled_from(["f", "F", "foo_bar", "é"])
SHAPES = st.sampled_from(
    [
        "def {0}(): ...",
        "class {0}:\n    def {1}(self): ...\n    def {1}(self): ...",
        "def {0}():\n    def {1}(): ...\n    class {1}: ...",
        "{0} = {1} = 1",
    ]
)
BLOCKS = st.lists(st.builds(str.format, SHAPES, NAMES, NAMES), max_size=8)


@given(IDS)
def test_any_id_survives_a_round_trip(symbol_id):
    assert SymbolId.parse(str(symbol_id)) == symbol_id


@given(st.text() | st.text("ab:%3A25.01method"))
def test_any_text_is_refused_or_is_an_id(text):
    with contextlib.suppress(InvalidInputError):
        assert str(SymbolId.parse(text)) in (text, text.removesuffix(":0"))


@given(BLOCKS, st.data())
def test_ids_are_unique_and_no_shift_changes_them_or_their_hashes(blocks, data):
    lines = "\n".join(blocks).split("\n")
    shifted = "".join("\n" * data.draw(st.integers(0, 2)) + line + "\n" for line in lines)
    before, after = (derive({"a.py": text}).symbols for text in ("\n".join(lines), shifted))
    assert [(s.id, s.content_hash) for s in before.values()] == [
        (s.id, s.content_hash) for s in after.values()
    ]
    definitions = [s for s in before.values() if s.kind in ("function", "method", "class")]
    assert len(definitions) == shifted.count("def ") + shifted.count("class ")


def test_the_spelling():
    route = SymbolId("50%/a.js", "GET /users/:id", "route")
    assert str(route) == "50%25/a.js:GET /users/%3Aid:route"
    assert SymbolId.parse("a.rs:X.foo:method:1").ordinal == 1
    assert str(SymbolId.parse("a.rs:X.foo:method:0")) == "a.rs:X.foo:method"
    assert len(derive({"a.yml": "foo-bar: 1\nfoo_bar: 2\n"}).symbols) == 3


@pytest.mark.parametrize(
    "text", ["", "a:b", "a:b:thing", ":b:class", "a:b:class:-1", "a:b:class:01", "a%:b:class"]
)
def test_what_is_no_id_is_refused(text):
    with pytest.raises(InvalidInputError):
        SymbolId.parse(text)


def test_a_hash_covers_own_text_only():
    def hashes(body, extra=""):
        text = f"class A:\n    x = 1{extra}\n    def f(self):\n        return {body}\n"
        return [s.content_hash for s in derive({"a.py": text}).symbols.values()]

    same = [
        [a == b for a, b in zip(hashes(1), other, strict=True)]
        for other in (hashes(2), hashes(1, "0"))
    ]
    assert same == [[True, True, False], [True, False, True]]
