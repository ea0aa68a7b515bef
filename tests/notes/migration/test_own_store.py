"""Older rows in our own store, and adopting another program's."""

import json
import sqlite3
from contextlib import closing

import pytest

from synapse import InvalidInputError

ONLY = "m.py:A.only:method"
SOURCE = """\
class A:
    def new(self): ...
    def only(self):
        return [len(part) for part in self.parts if part.strip()]
class B:
    def new(self): ...
"""


def runes(project):
    return {rune.text: (rune.symbol, rune.status) for rune in project.index.runes.list()}


@pytest.fixture
def foreign(project, tmp_path):
    project.save({"m.py": SOURCE})
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as db:
        db.executescript("""
            CREATE TABLE runes (id, symbol_stable_id, content, tags, author, created_at);
            INSERT INTO runes VALUES
                (1, 'm.py::only', 'zirconium', '["a", "b"]', 'Ada', '2020-01-02 03:04:05'),
                (2, 'm.py:new:method', 'which', 'x, y', NULL, 1577934245000),
                (3, 'm.py::later', 'gone', NULL, NULL, 'some day'),
                (4, NULL, 'on nothing', NULL, NULL, NULL),
                (5, 'm.py::only', '', NULL, NULL, NULL);
            CREATE TABLE sigils (id, name);
            INSERT INTO sigils VALUES (7, 'Rules');
            CREATE TABLE sigil_members (sigil_id, symbol_stable_id);
            INSERT INTO sigil_members VALUES
                (7, 'm.py::only'), (7, 'm.py:only:method'), (7, 'm.py::B');
        """)
    return path


def test_adopt_copies_runes_sigils_and_heat_once(project, foreign, tmp_path):
    scores = {"m.py::only": 2, "m.py:only:method": 3, "m.py::gone": 1, "m.py::B": "warm"}
    (cache := tmp_path / "heat.json").write_text(json.dumps({"scores": scores}), "utf-16")
    before = foreign.read_bytes()
    first, second = (project.json("memory", "adopt", foreign, "--heat-cache", cache) for _ in "12")
    assert (first["tables"]["runes"]["added"], second["tables"]["runes"]["added"]) == (4, 0)
    assert first["skipped"] == {"runes": 1, "scores": 1}
    assert foreign.read_bytes() == before
    found = {rune.text: rune for rune in project.index.runes.list()}
    assert [text for text, rune in found.items() if rune.status != "orphaned"] == ["zirconium"]
    (rune,) = project.index.runes.search("zirconium")
    assert (rune.symbol, rune.tags, rune.author) == (ONLY, ("a", "b"), "Ada")
    assert rune.created[:19] == found["which"].created[:19] == "2020-01-02T03:04:05"
    assert found["which"].candidates == ("m.py:A.new:method", "m.py:B.new:method")
    (sigil,) = project.index.sigils.list()
    assert (sigil.title, sigil.members) == ("Rules", (ONLY, "m.py:B:class"))
    project.save({"m.py": SOURCE.replace("only", "sole")})
    assert runes(project)["zirconium"] == ("m.py:A.sole:method", "current")
    assert [(row.name, round(row.heat)) for row in project.index.heat().symbols] == [("sole", 5)]


def test_what_is_adopted_travels_and_a_deleted_rune_stays_so(project, projects, foreign, tmp_path):
    project.index.adopt(foreign)
    project.index.runes.remove(project.index.runes.search("zirconium")[0].id)
    assert project.index.adopt(foreign).tables["runes"].deleted == 1
    other = projects("other")
    other.save({"m.py": SOURCE})
    (dump := tmp_path / "dump").write_text(project.cli("memory", "export").out)
    assert other.cli("memory", "import", dump).status == 0
    assert runes(other) == runes(project)


def test_adopt_asks_for_a_text_column_that_it_cannot_guess(project, foreign):
    with closing(sqlite3.connect(foreign)) as db:
        db.execute("ALTER TABLE runes RENAME content TO Wisdom")
    for column in None, "nope":
        with pytest.raises(InvalidInputError, match=r"--text-column.*wisdom"):
            project.index.adopt(foreign, text_column=column)
    assert "4 added" in project.cli("memory", "adopt", foreign, "--text-column", "Wisdom").out
    with pytest.raises(InvalidInputError, match="memory merge"):
        project.index.adopt(project.root / ".synapse/memory.db")


def test_only_rows_of_an_older_scheme_migrate(project, foreign):
    project.save({"h.py": "def helper():\n    return sorted(range(9), key=abs)\n"})
    project.index.runes.add("helper", "ours")
    project.index.adopt(foreign)
    nested = "def outer():\n    def helper(): ...\n"
    project.save({"h.py": nested, "m.py": SOURCE + "def later(): ...\n"})
    store = project.root / ".synapse/memory.db"
    before = store.read_bytes()
    outcomes = {key.key: key.outcome for key in project.index.migrate().keys}
    assert (outcomes["m.py::later"], outcomes["h.py:helper:function"]) == ("migrate", "orphaned")
    assert store.read_bytes() == before
    backups = [project.index.migrate(True).stores[0].backup for _ in range(2)]
    assert backups[0] and not backups[1]
    assert runes(project)["gone"] == ("m.py:later:function", "current")
    assert runes(project)["ours"] == ("h.py:helper:function", "orphaned")


def test_it_runs_by_itself_after_a_change_of_version(project):
    project.save({"m.py": SOURCE})
    project.index.runes.add(ONLY, "old")
    with closing(sqlite3.connect(project.root / ".synapse/memory.db")) as db, db:
        db.execute("UPDATE runes SET symbol_stable_id = 'm.py:only:method', id_scheme = 0")
    state = json.loads(project.read(name := ".synapse/db/index_state.json"))
    assert project.save({name: json.dumps(state | {"index_feature_version": 0})}).mode == "full"
    assert runes(project) == {"old": (ONLY, "current")}
    assert len(list(project.root.glob(".synapse/memory.db*.bak"))) == 1


def test_a_damaged_store_is_left_alone_and_its_backup_named(project):
    project.write({"m.py": SOURCE})
    project.commit()
    project.index.reindex()
    project.index.runes.add(ONLY, "kept")
    project.write({".synapse/memory.db": "garbage " * 200})
    for command in ("migrate", "--apply"), ("heat",):
        done = project.cli(*command)
        assert done.status == 1 and "the newest backup is" in done.err
    assert project.read(".synapse/memory.db") == "garbage " * 200
