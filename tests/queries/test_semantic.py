"""Search by meaning, on the real model."""

import os
import sys

import pytest

from synapse import InvalidInputError
from synapse.queries import caches, semantic

pytest.importorskip("onnxruntime")

from synapse.store.search import encoder, meanings

SOURCE = '''\
def erase_directory(path): ...
def verify_password(user, secret): ...
def draw_circle(canvas):
    """Paints a round shape."""
'''


@pytest.fixture
def tools(project):
    project.save({"tools.py": SOURCE})
    return project


def embedded(project):
    """How many texts a search has to embed first."""
    steps = []
    project.index.search("anything", semantic=True, progress=steps.append)
    return steps[-1].total if steps else 0


@pytest.mark.parametrize(
    ("text", "name"),
    [("delete a folder", "erase_directory"), ("check login credentials", "verify_password")],
)
def test_meaning_finds_what_words_do_not(tools, text, name, capfd):
    assert name not in [symbol.name for symbol in tools.index.search(text).symbols]
    first = tools.index.search(text, semantic=True).symbols[0]
    assert (first.name, first.match) == (name, "meaning")
    assert capfd.readouterr() == ("", "")


def test_exact_names_stay_first_and_filters_hold(tools):
    assert tools.index.search("draw circle", semantic=True).symbols[0].match == "exact"
    assert tools.index.search("delete a folder", semantic=True, kind="class").symbols == ()


def test_only_new_text_is_embedded_and_no_orphan_is_kept(tools):
    assert embedded(tools) == 3
    tools.save({"tools.py": None, "moved/other.py": "\n\n" + SOURCE.replace("...", "pass")})
    assert embedded(tools) == 0
    tools.save({"moved/other.py": "def erase_directory(path): ...\ndef fresh(): ...\n"})
    assert embedded(tools) == 1
    kept = caches.load(str(tools.root / ".synapse/db"), "embeddings.cache", meanings.Embeddings)
    assert len(kept.vectors) == 2


def test_other_rules_or_damage_embed_all_again(tools, monkeypatch):
    embedded(tools)
    monkeypatch.setattr(meanings, "EMBEDDING_RULES", 10)
    tools.index.close()
    assert embedded(tools) == 3
    cache = tools.root / ".synapse/db/embeddings.cache"
    cache.write_bytes(cache.read_bytes()[:-1] + b"?")
    tools.index.close()
    assert embedded(tools) == 3


def test_a_model_in_a_folder(tools, tmp_path):
    tokenizer, _ = encoder._downloaded()
    found = tools.json("search", "delete a folder", "--model", os.path.dirname(tokenizer))
    assert found["symbols"][0]["name"] == "erase_directory"
    with pytest.raises(InvalidInputError, match="holds no model"):
        tools.index.search("x", model=tmp_path)
    for name in "tokenizer.json", "model.onnx":
        (tmp_path / name).write_text("junk")
    with pytest.raises(InvalidInputError, match="cannot use"):
        tools.index.search("x", model=tmp_path)


def test_without_the_extra_only_semantic_search_fails(tools, monkeypatch):
    semantic._encoder.cache_clear()
    monkeypatch.delitem(sys.modules, encoder.__name__)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert tools.cli("search", "circle").status == 0
    done = tools.cli("search", "circle", "--semantic")
    assert (done.status, ".[semantic]" in done.err) == (1, True)
