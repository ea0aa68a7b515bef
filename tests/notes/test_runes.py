"""Runes and sigils in the library and on the command line."""

import sqlite3
from contextlib import closing

import pytest

from synapse import Index, InvalidInputError, StorageError, SymbolLookupError
from synapse.project import upkeep
from tests.notes.shop import module, places

TEXT = "Rundet ab: 'é' \"弧度\"\n=1+1; \x1b[31m<b>zirconium</b>"


def logged(project):
    with closing(sqlite3.connect(project.root / ".synapse/memory.db")) as db:
        return db.execute("SELECT action, symbol_stable_id FROM access_log").fetchall()


def test_a_rune_from_add_to_remove(shop):
    runes = shop.index.runes
    rune = runes.add("m.py:2", TEXT, ["money", "money", "tax"], author="Bo")
    assert (rune.symbol, rune.tags, rune.line) == ("m.py:a:function", ("money", "tax"), 1)
    assert runes.list(tag="tax") == (rune,)
    edited = runes.edit(rune.id[:6], "shorter")
    assert (edited.text, edited.tags, edited.created) == ("shorter", rune.tags, rune.created)
    assert runes.search("zirconium") == ()
    assert runes.move(rune.id, "b").anchor == "m.py:b:function"
    assert [r.text for r in runes.list("b")] == ["averages", "shorter"]
    runes.remove(rune.id)
    assert runes.search("shorter") == ()
    with pytest.raises(InvalidInputError, match="no rune"):
        runes.remove(rune.id)


@pytest.mark.parametrize("words", ["ZIRCON", "rundet ab", "度", "=1+1", '"弧度"', "taxes", "coniu"])
def test_search_takes_any_text(shop, words):
    rune = shop.index.runes.add("a", TEXT, ["tax"])
    assert shop.index.runes.search(words) == (rune,)
    assert shop.index.runes.search('NEAR( OR " * text:') == ()


def test_stale_until_confirmed_or_put_back(shop):
    edited = module().replace("* 2", "* 3")
    shop.save({"m.py": "\n\n" + edited.replace(" = ", "=")})
    assert places(shop) == {"parses": "a", "averages": "b?"}
    assert shop.cli("rune", "check").status == 1
    shop.save({"m.py": module()})
    assert shop.cli("rune", "check").status == 0
    shop.save({"m.py": edited})
    (stale,) = shop.index.runes.list(status="stale")
    assert shop.index.runes.edit(stale.id, "reworded").status == "stale"
    assert shop.index.runes.confirm(stale.id).status == "current"


def test_an_orphan_has_candidates_and_can_be_moved(shop):
    first, second = module().split("\n\n\n")
    shop.save({"m.py": second, "n.py": first, "o.py": first})
    (orphan,) = shop.index.runes.list("m.py:a:function")
    assert orphan.status == "orphaned"
    assert orphan.candidates[:2] == ("n.py:a:function", "o.py:a:function")
    assert "n.py:a:function" in shop.cli("rune", "list", "--status", "orphaned").out
    assert [p.code for p in shop.index.memory.check()] == ["orphaned-rune"]
    with pytest.raises(InvalidInputError, match="rune move"):
        shop.index.runes.confirm(orphan.id)
    assert shop.json("rune", "move", orphan.id, "o.py:1")["runes"][0]["status"] == "current"


def test_bad_input_changes_nothing(shop):
    with pytest.raises(InvalidInputError, match="empty"):
        shop.index.runes.add("a", " \n")
    with pytest.raises(SymbolLookupError):
        shop.index.sigils.add("Both", ["a", "nowhere"])
    assert (len(shop.index.runes.list()), shop.index.sigils.list()) == (2, ())


def test_control_characters_never_reach_the_terminal(shop):
    assert shop.json("rune", "add", "a", TEXT, "--tag", "\x07")["runes"][0]["text"] == TEXT
    shop.cli("sigil", "add", "\x1b]0;title", "a")
    out = shop.cli("rune", "list").out + shop.cli("sigil", "list").out
    assert "zirconium" in out and "title" in out and not {"\x1b", "\x07"} & set(out)


def test_a_sigil_from_add_to_remove(shop):
    sigils = shop.index.sigils
    sigil = sigils.add("Text", ["b", "b"])
    assert sigils.add("Text", ["a"]).id == sigil.id
    shop.save({"m.py": module("b", "a")})
    assert sigils.list("a")[0].members == ("m.py:a:function", "m.py:b:function")
    shop.save({"m.py": module("b", "a").split("\n\n\n")[0]})
    assert sigils.list()[0].orphaned == ("m.py:a:function",)
    edited = shop.json("sigil", "edit", "Text", "--title", "Words", "--remove", "m.py:a:function")
    assert edited["sigils"][0]["members"] == ["m.py:b:function"]
    assert shop.cli("sigil", "rm", "Words").status == 0
    assert sigils.list() == ()


def test_reads_are_logged(shop):
    assert list(shop.index.runes.on(["m.py:b:function", "m.py:<module>:module", "?"])) == [
        "m.py:b:function"
    ]
    shop.index.runes.search("parses")
    assert logged(shop) == [("show", "m.py:b:function"), ("search", "m.py:a:function")]


def test_a_read_only_index_writes_nothing_and_still_follows(shop, monkeypatch):
    with monkeypatch.context() as crash:
        crash.setattr(upkeep, "rekey", lambda *_: None)
        shop.save({"m.py": module("c")})
    files = {path: path.read_bytes() for path in shop.root.rglob("*") if path.is_file()}
    with Index.open(shop.root, read_only=True) as index:
        assert [r.text for r in index.runes.list("c")] == ["parses"]
        for write in index.reindex, lambda: index.runes.add("c", "no"):
            with pytest.raises(StorageError, match="read-only"):
                write()
    assert files == {path: path.read_bytes() for path in shop.root.rglob("*") if path.is_file()}


def test_reading_makes_no_store(project):
    project.save({"m.py": module()})
    assert project.index.runes.list() == project.index.sigils.list() == ()
    assert list(project.index.memory.export()) == []
    assert not (project.root / ".synapse/memory.db").exists()
