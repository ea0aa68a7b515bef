"""`memory.db` through crashes, damage, upgrades and other programs."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from synapse import Index, StorageError
from synapse.memory import schema
from synapse.project import upkeep
from tests.notes.shop import module, noted, places
from tests.platforms import symlink

# Dies, as under `kill -9`, with a rekey written out to the file but not committed.
DYING = """
import os, sys
from synapse import Index
from synapse.notes.rekey import follow as rekey

def die(db, *_):
    db.execute("PRAGMA cache_size = 1")
    db.execute("UPDATE runes SET text = zeroblob(500000)")
    os._exit(9)

rekey.remember = die
Index.open(sys.argv[1]).runes.list()
"""


def store_of(project):
    return project.root / ".synapse/memory.db"


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def publish_without_rekey(project, monkeypatch, text):
    with monkeypatch.context() as crash:
        crash.setattr(upkeep, "rekey", lambda *_: None)
        project.save({"m.py": text})


def test_a_fault_at_any_statement_of_a_rekey_is_made_up_for(project, monkeypatch):
    project.commit()
    noted(project).index.sigils.add("Both", ["a", "b"])
    publish_without_rekey(project, monkeypatch, module("b", "a"))
    stores = store_of(project), project.root / ".git/synapse/memory.db"
    saved, connect = {path: path.read_bytes() for path in stores}, sqlite3.connect

    class Failing(sqlite3.Connection):
        def execute(self, *args):
            if next(statements) == 0:
                raise KeyboardInterrupt
            return super().execute(*args)

    for fatal in count():
        for path, data in saved.items():
            path.write_bytes(data)
        statements = count(-fatal)
        with monkeypatch.context() as faulty:
            faulty.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Failing))
            try:
                project.index.sigils.list()
                break
            except KeyboardInterrupt:
                pass
        assert project.index.sigils.list()[0].members == ("m.py:b:function", "m.py:a:function")
        with closing(connect(stores[0])) as db:
            found = dict(db.execute("SELECT text, symbol_stable_id FROM runes"))
        assert found == {"parses": "m.py:b:function", "averages": "m.py:a:function"}
        with closing(connect(stores[1])) as db:
            placed = "SELECT text, json_extract(binding, '$.symbol') FROM placements"
            assert dict(db.execute(f"{placed} JOIN runes USING (id)")) == found
    assert fatal > 40


def test_a_killed_rekey_is_rolled_back_and_replayed(shop, monkeypatch):
    publish_without_rekey(shop, monkeypatch, module("b", "a"))
    assert subprocess.run([sys.executable, "-c", DYING, shop.root]).returncode == 9
    assert (shop.root / ".synapse/memory.db-journal").exists()
    assert places(shop) == {"parses": "b", "averages": "a"}


def test_concurrent_writers_lose_nothing(project):
    project.commit()
    project.save({"m.py": module()})

    def job(number):
        with Index.open(project.root) as index:
            return index.runes.add("m.py:2", f"note {number}")

    with ThreadPoolExecutor(4) as pool:
        added = pool.map(job, range(16))
        for names in "ba", "cd":
            project.save({"m.py": module(*names)})
        expected = {rune.text: "c" for rune in added}
    assert places(project) == expected
    store_of(project).unlink()
    assert places(project) == expected


def test_a_new_worktree_is_restored_with_a_notice(project, projects):
    project.commit()
    noted(project).commit()
    project.index.runes.remove(project.index.runes.list("b")[0].id)
    other, notices = projects("other"), []
    project.git("worktree", "add", "-q", other.root)
    with Index.open(other.root, notify=notices.append) as index:
        index.reindex()
    assert len(notices) == 1 and "restored 1 rune" in notices[0]
    assert places(other) == {"parses": "a"}


def test_a_damaged_copy_is_made_again(project):
    project.commit()
    noted(project)
    (project.root / ".git/synapse/memory.db").write_bytes(b"noise" * 1000)
    project.index.runes.add("a", "third")
    store_of(project).unlink()
    assert len(places(project)) == 3


@pytest.mark.parametrize("harm", [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[::-1]])
def test_a_damaged_store_is_named_with_its_backup_and_never_replaced(project, harm):
    project.commit()
    store = store_of(noted(project))
    store.write_bytes(damaged := harm(store.read_bytes()))
    assert project.save({"m.py": module("c")}).mode == "incremental"
    done = project.cli("rune", "add", "c", "x")
    assert done.status == 1 and f"{store} is damaged" in done.err
    assert str(project.root / ".git/synapse/memory.db") in done.err
    assert [problem.fault for problem in project.index.memory.check()] == [True]
    assert store.read_bytes() == damaged
    store.unlink()
    assert places(project) == {"parses": "c", "averages": "b"}


def test_a_foreign_store_is_left_alone(project):
    project.save({"m.py": module()})
    run_sql(store_of(project), "CREATE TABLE runes (symbol_stable_id TEXT)")
    before = store_of(project).read_bytes()
    assert project.save({"m.py": module("c")}).mode == "incremental"
    assert "memory adopt" in project.cli("rune", "list").err
    assert store_of(project).read_bytes() == before


def test_a_newer_store_is_refused_by_name(shop):
    run_sql(store_of(shop), "INSERT INTO schema_migrations VALUES (99, '0099_future.sql', 0)")
    before = store_of(shop).read_bytes()
    with pytest.raises(StorageError, match=r"memory\.db comes from a newer release"):
        shop.index.runes.list()
    assert store_of(shop).read_bytes() == before


def test_a_step_commits_with_its_ledger_row_after_a_backup(shop, tmp_path, monkeypatch):
    step, released = tmp_path / "9999_more.sql", schema.steps()
    monkeypatch.setattr(schema, "steps", lambda: (*released, str(step)))
    step.write_text("DELETE FROM runes;\nINSERT INTO runes (id) VALUES ('x');\n")
    with pytest.raises(StorageError):
        shop.index.runes.list()
    step.write_text("UPDATE runes SET author = 'Bo';\n")
    assert [rune.author for rune in shop.index.runes.list()] == ["Bo", "Bo"]
    with closing(sqlite3.connect(max(store_of(shop).parent.glob("memory.db.*.bak")))) as backup:
        assert backup.execute("SELECT author FROM runes").fetchall() == [("Ada",), ("Ada",)]


def test_a_read_only_folder_still_answers(shop, monkeypatch):
    publish_without_rekey(shop, monkeypatch, module("c"))
    home = store_of(shop).parent
    home.chmod(0o555)
    try:
        if os.access(home, os.W_OK):  # permissions do not bind root
            monkeypatch.setattr(os, "access", lambda path, _: path != str(home))
        assert places(shop) == {"parses": "c", "averages": "b"}
        assert "permission" in shop.cli("rune", "add", "c", "x").err
    finally:
        home.chmod(0o755)


def test_a_linked_store_is_not_followed(shop, tmp_path):
    outside = shutil.move(store_of(shop), tmp_path / "outside.db")
    symlink(store_of(shop), outside)
    with pytest.raises(StorageError, match="symbolic link"):
        shop.index.runes.add("a", "x")
