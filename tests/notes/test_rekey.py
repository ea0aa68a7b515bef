"""Runes through the accidents of daily work."""

import sqlite3
from contextlib import closing

import pytest

from synapse import Index, SymbolLookupError
from synapse.memory import steps
from synapse.notes.rekey import files as rekey_files
from synapse.notes.runes import runes_on
from tests.lineage.bodies import MEAN, PARSE, A, B, function
from tests.notes.shop import module, places


def lose_nothing(project):
    pass


def lose_the_graph(project):
    for file in (project.root / ".synapse/db").iterdir():  # Windows keeps an open file's folder
        file.unlink()


def lose_everything(project):
    project.commit()
    project.index.reindex()
    project.git("clean", "-xfdq")
    assert not (project.root / ".synapse").exists()


@pytest.mark.parametrize("loss", [lose_nothing, lose_the_graph, lose_everything])
@pytest.mark.parametrize(
    ("files", "parses", "averages"),
    [
        ({"m.py": module("b", "a")}, "b", "a"),
        ({"m.py": module("b", "c")}, "b", "c"),
        ({"m.py": module("c").replace("dict(", "sorted(")}, "c?", "b"),
        ({"m.py": None, "n.py": module("c")}, "c", "b"),
        ({"m.py": "def outer():\n    def a(): ...\n" + B}, None, "b"),
    ],
)
def test_a_change_is_followed_whatever_was_lost(shop, loss, files, parses, averages):
    loss(shop)
    shop.save(files)
    assert places(shop) == {"parses": parses, "averages": averages}


@pytest.mark.parametrize("loss", [lose_nothing, lose_the_graph, lose_everything])
def test_a_twin_that_was_there_all_along_takes_nothing(project, loss):
    twin = function("twin", PARSE)
    project.save({"m.py": A + twin, "n.py": A})
    project.index.runes.add("m.py:a:function", "parses")
    loss(project)
    project.save({"m.py": twin})
    assert places(project) == {"parses": None}


def test_a_namesake_above_takes_the_id_and_not_the_rune(shop):
    shop.save({"m.py": "def a(): ...\n" + module()})
    (rune,) = shop.index.runes.search("parses")
    assert (rune.symbol, rune.anchor) == ("m.py:a:function:1", "m.py:a:function")
    assert shop.index.runes.list("m.py:a:function") == ()


def test_nothing_moves_while_a_file_is_half_typed(shop):
    shop.save({"m.py": module("b", "a") + "def half(\n"})
    assert [rune.symbol for rune in shop.index.runes.search("parses")] == ["m.py:a:function"]
    shop.index.runes.add("m.py:b:function", "written meanwhile")
    shop.save({"m.py": module("b", "a")})
    assert places(shop) == {"parses": "b", "averages": "a", "written meanwhile": "b"}


def test_a_move_out_of_a_half_typed_file_waits_for_it(shop):
    shop.save({"m.py": B + "def half(\n", "n.py": A})
    shop.index.runes.add("n.py:a:function", "written meanwhile")
    shop.save({"m.py": B})
    assert [r.text for r in shop.index.runes.list("n.py:a:function")] == [
        "parses",
        "written meanwhile",
    ]


def test_old_errors_hold_nothing_back(project, monkeypatch):
    project.save({"m.py": A + "x = = 1\n"})
    project.index.runes.add("a", "parses")
    project.save({"m.py": None, "n.py": function("c", PARSE) + "x = = 1\n"})
    assert places(project) == {"parses": "c"}
    project.save({"n.py": "y = = 2\n" + function("d", PARSE) + "x = = 1\n"})
    assert places(project) == {"parses": None}
    monkeypatch.setattr(rekey_files, "LONGEST_HOLD_SECONDS", -1)
    assert places(project) == {"parses": "d"}


def test_a_branch_switched_away_and_back(shop):
    shop.save({"m.py": function("b", PARSE.replace("dict(", "list("))})
    shop.save({"m.py": None})
    assert places(shop) == {"parses": None, "averages": None}
    shop.save({"m.py": module()})
    assert places(shop) == {"parses": "a", "averages": "b"}


def test_a_paste_where_a_copy_once_was(shop):
    for files in {"n.py": A}, {"n.py": None}, {"m.py": B}, {"n.py": A}:
        shop.save(files)
    assert [rune.text for rune in shop.index.runes.list("n.py:a:function")] == ["parses"]


def test_an_orphan_does_not_settle_on_a_stranger_with_its_id(shop):
    shop.save({"m.py": B})
    shop.save({"m.py": "def a():\n    return launch(rocket)\n" + B})
    assert places(shop)["parses"] is None


def test_a_former_id_leads_on_without_any_rune(project):
    for text in module(), module("c"), module("b", "c"), function("c", MEAN):
        project.save({"m.py": text})
    with pytest.raises(SymbolLookupError):
        project.index.symbol("m.py:a:function")
    project.save({"n.py": function("b", PARSE)})
    assert project.index.symbol("m.py:a:function").id == "n.py:b:function"
    with closing(sqlite3.connect(project.root / ".synapse/memory.db")) as db:
        trail = [step.old_id for step in steps.leading_to(db, "n.py:b:function")]
    assert trail == ["m.py:b:function", "m.py:c:function", "m.py:a:function"]


def test_heat_swaps_with_its_symbols(shop):
    with closing(sqlite3.connect(shop.root / ".synapse/memory.db")) as db:
        rows = [(name, f"m.py:{name}:function") for name in "ab"]
        db.executemany("INSERT INTO adopted_heat VALUES (?, ?, 1, 1.0, 0)", rows)
        db.commit()
        shop.save({"m.py": module("b", "a")})
        found = dict(db.execute("SELECT id, symbol_id FROM adopted_heat"))
    assert found == {"a": "m.py:b:function", "b": "m.py:a:function"}


def test_a_shift_writes_nothing(shop):
    store = shop.root / ".synapse/memory.db"
    before = store.read_bytes()
    shop.save({"m.py": "\n\n" + module()})
    assert store.read_bytes() == before


def test_an_older_generation_never_leads_runes_back(shop):
    with Index.open(shop.root) as other:
        saves = [{"m.py": module("c")}]

        def overtaken(snapshot):
            while saves:
                shop.save(saves.pop())
            return runes_on(other._project.notebook, snapshot, ["m.py:c:function"])

        assert list(other._project.read(overtaken)) == ["m.py:c:function"]
