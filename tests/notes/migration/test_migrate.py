"""The migrator, on stores that another program wrote."""

import hashlib
import json
import sqlite3
from contextlib import closing

import pytest

from synapse import StorageError
from synapse.memory.legacy.database import ForeignStore
from synapse.memory.legacy.heat import HeatCache
from tests.conftest import Project
from tests.platforms import WINDOWS

ONLY = "m.py:A.only:method"
OLD = "m.py::only", "m.py:only:method"
ODD, ODD_IN_IDS = ("a%b.js", "a%25b.js") if WINDOWS else ("a:b.js", "a%3Ab.js")
SOURCES = {
    "m.py": "class A:\n    def new(self): ...\n    def only(self):\n        def inner(): ...\n"
    "    class B:\n        def new(self): ...\n"
    "        @property\n        def p(self): ...\n        @p.setter\n        def p(self, v): ...\n"
    "def é(): ...\n",
    ODD: "function $get() {}\n",
    "a.rs": "struct X;\nimpl T for X { fn foo() {} fn two() {} }\nimpl U for X { fn two() {} }\n",
    "a.go": "package a\nfunc (s *Shelf) Count() {}\n",
}


def line_key(path, name):
    return f"sym_{hashlib.md5(path.encode()).hexdigest()[:8]}_{name}_17"


def run(path, script, *rows):
    with closing(sqlite3.connect(path)) as db, db:
        return (
            db.execute(script, *rows).fetchall() if ";" not in script else db.executescript(script)
        )


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project").resolve())
    project.save(SOURCES)
    with project.index:
        yield project


@pytest.fixture
def index(shared):
    return shared.index


@pytest.fixture
def old(tmp_path):
    folder = tmp_path / ("old #%" if WINDOWS else "old #?%")
    folder.mkdir()
    run(
        folder / "m.db",
        "CREATE TABLE runes (symbol_stable_id TEXT, text);"
        f"INSERT INTO runes VALUES ('{OLD[0]}', 'a'), (NULL, 'b'), (x'ff', 'c');",
    )
    (folder / "heat.json").write_text(json.dumps({"scores": {OLD[0]: 1}}))
    return folder


def test_every_scheme_is_looked_up(index, old):
    expected = {
        "m.py:only:method": [ONLY],
        "m.py::only": [ONLY],
        f"{ONLY}:0": [ONLY],
        line_key("m.py", "only"): [ONLY],
        line_key("m.py", "_"): ["m.py:é:function"],
        line_key("m.py", "é"): ["m.py:é:function"],
        line_key(ODD, "_get"): [f"{ODD_IN_IDS}:$get:function"],
        f"{ODD}:$get:function": [f"{ODD_IN_IDS}:$get:function"],
        "m.py:B.new:method": ["m.py:A.B.new:method"],
        "m.py:B.p:method": ["m.py:A.B.p:method"],
        "m.py:B.p:method:1": ["m.py:A.B.p:method:1"],
        "m.py:A.inner:function": ["m.py:A.only.inner:function"],
        "a.rs:X.foo:method": ["a.rs:<X as T>.foo:method"],
        "a.rs:X.two:method:1": ["a.rs:<X as U>.two:method"],
        "a.go::Count": ["a.go:Shelf.Count:method"],
        "a.rs:X.two:method": ["a.rs:<X as T>.two:method", "a.rs:<X as U>.two:method"],
        "m.py:new:method": ["m.py:A.B.new:method", "m.py:A.new:method"],
        "m.py:only:function": [],
        line_key("other.py", "only"): [],
    }
    (old / "heat.json").write_text(json.dumps({"baselines": dict.fromkeys([*expected, ONLY], 1)}))
    keys = {key.key: key for key in index.migrate(heat_cache=old / "heat.json").keys}
    assert keys.pop(ONLY).outcome == "already_current"
    assert {key: list(found.candidates) for key, found in keys.items()} == expected
    assert all(
        k.outcome == ("orphaned", "migrate", "ambiguous")[len(k.candidates)] for k in keys.values()
    )


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_dry_run_writes_nothing_and_apply_backs_up_once(index, old, journal):
    run(old / "m.db", f"PRAGMA journal_mode = {journal}")
    before, stores = files(old), {"memory_db": old / "m.db", "heat_cache": old / "heat.json"}
    planned = index.migrate(**stores)
    assert files(old) == before
    done = index.migrate(True, **stores)
    assert [s.rewritten for s in done.stores] == [s.rewritten for s in planned.stores]
    after = files(old)
    assert len(after) == 4
    assert [store.backup for store in index.migrate(True, **stores).stores] == [None, None]
    assert files(old) == after
    assert run(old / "m.db", "SELECT * FROM runes") == [(ONLY, "a"), (None, "b"), (b"\xff", "c")]
    assert run(done.stores[0].backup, "SELECT * FROM runes")[0] == (OLD[0], "a")


def test_rows_still_in_the_write_ahead_log_are_seen_and_backed_up(index, old):
    with closing(sqlite3.connect(old / "m.db", isolation_level=None)) as owner:
        owner.execute("PRAGMA journal_mode = wal")
        owner.execute("INSERT INTO runes VALUES (?, 'late')", (OLD[1],))
        assert index.migrate(memory_db=old / "m.db").stores[0].rewritten == {"runes": 2}
        backup = index.migrate(True, memory_db=old / "m.db").stores[0].backup
    assert (OLD[1], "late") in run(backup, "SELECT * FROM runes")


@pytest.mark.parametrize("kind", [ForeignStore, HeatCache])
@pytest.mark.parametrize("step", ["back_up", "save"])
def test_it_can_be_run_again_after_a_fault_at_any_step(index, old, monkeypatch, kind, step):
    def fail(self):
        raise StorageError("the disk is full")

    stores = {"memory_db": old / "m.db", "heat_cache": old / "heat.json"}
    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(kind, step, fail)
        index.migrate(True, **stores)
    index.migrate(True, **stores)
    assert run(old / "m.db", "SELECT * FROM runes")[0] == (ONLY, "a")
    assert json.loads((old / "heat.json").read_text()) == {"scores": {ONLY: 1}}
    assert len(files(old)) == 4


def test_rows_that_meet_are_merged_and_reported(index, old):
    run(
        old / "m.db",
        f"""
        DROP TABLE runes;
        CREATE TABLE runes (
            id INTEGER PRIMARY KEY, symbol_stable_id TEXT UNIQUE ON CONFLICT REPLACE, body, "by" );
        INSERT INTO runes VALUES (1, '{OLD[0]}', 'one', 'Ada'), (2, '{ONLY}', 'two', 'Bo');
        CREATE TABLE labels (rune REFERENCES runes, label, symbol_stable_id);
        INSERT INTO labels VALUES (1, 'x', '{OLD[0]}');
        CREATE TABLE Delta_Symbols (run, symbol_id, score, baseline, note,
            PRIMARY KEY (run, symbol_id)) WITHOUT ROWID;
        INSERT INTO delta_symbols VALUES
            (1, '{OLD[0]}', 1, 5, NULL), (1, '{OLD[1]}', 2, 7, 'n'), (2, '{OLD[0]}', 4, 1, NULL);
        CREATE TABLE sigil_members (sigil, symbol_stable_id);
        CREATE UNIQUE INDEX once ON sigil_members (lower(sigil), symbol_stable_id);
        INSERT INTO sigil_members VALUES ('s', '{OLD[0]}'), ('s', '{OLD[1]}');
        """,
    )
    planned = index.migrate(memory_db=old / "m.db").stores[0].merged
    assert index.migrate(True, memory_db=old / "m.db").stores[0].merged == planned
    assert [(row.table, row.dropped) for row in planned] == [
        ("runes", {"id": "1", "by": "Ada"}),
        ("sigil_members", {}),
        ("delta_symbols", {}),
    ]
    assert run(old / "m.db", "SELECT * FROM runes") == [(2, ONLY, "two\n\none", "Bo")]
    assert run(old / "m.db", "SELECT * FROM labels") == [(2, "x", OLD[0])]
    assert run(old / "m.db", "SELECT * FROM sigil_members") == [("s", ONLY)]
    deltas = [(1, ONLY, 3, 7, "n"), (2, ONLY, 4, 1, None)]
    assert run(old / "m.db", "SELECT * FROM delta_symbols") == deltas


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_heat_cache_in_any_encoding(index, old, encoding):
    values = {"m.py::é": 2, "m.py:é:function": 0.5, OLD[0]: {"a": 1}, OLD[1]: {"a": 2}}
    remark = "Données créées à la dernière révision, déjà vérifiées"  # tells the encoding
    text = json.dumps(
        {"scores": values, "baselines": values, "ü": remark}, indent=1, ensure_ascii=False
    )
    (old / "heat.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    (store,) = index.migrate(True, heat_cache=old / "heat.json").stores
    assert json.loads((old / "heat.json").read_text()) == {
        "scores": {"m.py:é:function": 2.5, ONLY: {"a": 1}},
        "baselines": {"m.py:é:function": 2, ONLY: {"a": 1}},
        "ü": remark,
    }
    assert {"value": '{"a": 2}'} in [row.dropped for row in store.merged]


@pytest.mark.parametrize(
    "name, content",
    [
        ("heat.json", b'{"scores": {'),
        ("heat.json", b"[]"),
        ("heat.json", b'{"scores": [1]}'),
        ("heat.json", None),
        ("m.db", b"not a database" * 100),
        ("m.db", None),
        ("m.db", "CREATE TRIGGER no BEFORE UPDATE ON runes BEGIN SELECT raise(ABORT, 'no'); END;"),
    ],
)
def test_a_bad_input_is_named_and_nothing_changes(shared, old, name, content):
    if content is None:
        (old / name).unlink()
    elif isinstance(content, str):
        run(old / name, content)
    else:
        (old / name).write_bytes(content)
    before = files(old)
    stores = "--memory-db", old / "m.db", "--heat-cache", old / "heat.json"
    done = shared.cli("migrate", "--apply", *stores)
    assert done.status == 1 and name in done.err
    assert files(old) == before


def test_another_programs_files_in_our_folder_are_the_default(project, old):
    project.save(SOURCES)
    assert "no store" in project.cli("migrate").out
    (old / "m.db").rename(database := project.root / ".synapse/memory.db")
    (old / "heat.json").rename(project.root / ".synapse/heat_cache.json")
    shown = project.cli("migrate").out
    assert "would rewrite 1 in runes" in shown and "would rewrite 1 in scores" in shown
    assert "backup:" in project.cli("migrate", "--apply").out
    assert run(database, "SELECT * FROM runes")[0] == (ONLY, "a")
