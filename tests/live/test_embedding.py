import subprocess
import threading

import pytest

from synapse import Index, InvalidInputError, SymbolLookupError
from tests.manual import DOCS, blocks
from tests.waiting import SYNAPSE, until

TOTAL = (
    "def total(items):\n    prices = [item.price for item in items]\n    return sum(prices) * 2\n"
)
SPARE = "def spare():\n    raise KeyError('unused')\n"


def ids(symbols):
    return [symbol.id for symbol in symbols]


def test_an_update_sorts_each_symbol_into_one_list(project):
    project.save({"a.py": f"{TOTAL}def edited():\n    return 1\ndef still(): ...\n", "b.py": SPARE})
    told = []
    project.index.subscribe(told.append)
    renamed = TOTAL.replace("total", "amount")
    text = f"\n{renamed}def edited():\n    return 2\ndef still(): ...\nclass New: ...\n"
    project.save({"a.py": text, "b.py": None})
    (update,) = told
    assert update.files == ("a.py", "b.py")
    assert ids(update.added) == ["a.py:New:class"]
    assert ids(update.removed) == ["b.py:<module>:module", "b.py:spare:function"]
    assert ids(update.changed) == ["a.py:edited:function"]
    assert ids(update.shifted) == ["a.py:<module>:module", "a.py:still:function"]
    assert [(s.former_id, s.id, s.edited) for s in update.renamed] == [
        ("a.py:total:function", "a.py:amount:function", False)
    ]


def test_a_namesake_above_renames_by_ordinal(project):
    project.save({"a.py": TOTAL})
    told = []
    project.index.subscribe(told.append)
    project.save({"a.py": "def total():\n    raise KeyError\n" + TOTAL})
    assert ids(told[0].added) == ["a.py:total:function"]
    assert ids(told[0].renamed) == ["a.py:total:function:1"]


def test_other_processes_are_heard_and_a_rebuild_is_no_news(project):
    told = []
    unsubscribe = project.index.subscribe(told.append)
    project.write({"a.py": TOTAL})
    subprocess.run([*SYNAPSE, "reindex", project.root], check=True, capture_output=True)
    assert "a.py:total:function" in ids(until(lambda: told)[0].added)
    project.index.reindex(full=True)
    unsubscribe()
    project.save({"a.py": SPARE})
    assert len(told) == 1


def test_a_subscriber_may_update_or_fail(project):
    project.save({"a.py": TOTAL})
    notices, order = [], []

    def subscriber(update):
        if update.files == ("b.py",):
            project.write({"c.py": "C = 1\n"})
            index.update(["c.py"])
        order.append(update.files)
        raise RuntimeError("mine")

    with Index.open(project.root, notify=notices.append) as index:
        index.subscribe(subscriber)
        project.write({"b.py": SPARE})
        assert index.reindex().mode == "incremental"
    assert order == [("b.py",), ("c.py",)]
    assert len(notices) == 2 and "mine" in notices[0]


def test_a_buffer_is_never_stored_and_moves_no_rune(project):
    project.save({"a.py": TOTAL})
    index = project.index
    index.runes.add("total", "doubles")
    before = list(index.export())
    index.set_buffer("a.py", "\r\n\r\n" + TOTAL.replace("total", "amount"))
    index.set_buffer(project.root / "new.py", "# coding: latin-1\ndef größe(): ...\n")
    assert index.symbol_at("a.py", 4).id == "a.py:amount:function"
    assert index.symbols("new.py")[1].name == "größe"
    assert index.reindex().mode == "unchanged"
    assert list(index.export()) == before
    assert [(r.symbol, r.status) for r in index.runes.list()] == [
        ("a.py:total:function", "current")
    ]
    index.drop_buffer("a.py")
    assert index.symbol_at("a.py", 1).name == "total"


def test_bad_buffers_are_named(project):
    project.save({"a.py": TOTAL, "node_modules/b.py": SPARE})
    index = project.index
    with pytest.raises(InvalidInputError, match="outside"):
        index.set_buffer("../a.py", "")
    with pytest.raises(InvalidInputError, match="bytes"):
        index.set_buffer("a.py", b"")
    index.set_buffer("node_modules/b.py", TOTAL)
    with pytest.raises(SymbolLookupError, match="ignored"):
        index.symbols("node_modules/b.py")
    index.set_buffer("a.py", "x = '\ud800'\n")
    with pytest.raises(SymbolLookupError, match="lines 1 to 1"):
        index.symbol_at("a.py", 3)
    index.set_buffer("a.py", "\0")
    with pytest.raises(SymbolLookupError, match="not text"):
        index.symbols("a.py")


def test_the_plugin_of_the_docs(project):
    project.write({"a.py": TOTAL + SPARE})
    page, statuses, threads = {}, [], threading.active_count()
    exec(blocks(DOCS / "embedding.md", "python")[0], page)
    plugin = page["Plugin"](project.root, statuses.append)
    assert plugin.watch.catch_up() and "parsing" in statuses
    plugin.bookmark("a.py", 2)
    plugin.bookmark("a.py", 4)
    text = TOTAL.replace("total", "amount")
    plugin.on_edit("a.py", text)
    assert plugin.breadcrumb("a.py", 2) == "amount"
    project.write({"a.py": text})
    plugin.on_save("a.py")
    assert plugin.bookmarks == {"a.py:amount:function"}
    plugin.close()
    until(lambda: threading.active_count() <= threads)
