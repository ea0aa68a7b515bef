import json
import sqlite3
from contextlib import closing

import pytest

from synapse.store.graph.database import Database
from synapse.store.state import checksum

STATE = ".synapse/db/index_state.json"


@pytest.fixture
def shop(project):
    project.save({"a.py": "def a(): ...\ndef b(): a()\n"})
    project.save({"a.py": "def a(): ...\ndef c(): a()\n"})
    project.index.runes.add("a", "note")
    return project


def faults(project):
    return [(f.part, f.message, f.remedy) for f in project.index.doctor().findings if f.fault]


def falsify(project, part, change):
    """Change a published file and its checksum, as a fault of the writer would."""
    (path,) = project.root.glob(f".synapse/db/{part}-*.db")
    text, before = project.read(STATE), checksum(str(path))
    change(str(path), json.loads(text)["engine"])
    project.write({STATE: text.replace(before, checksum(str(path)))})


def test_a_sound_index_is_healthy(shop):
    assert shop.json("doctor") == {"healthy": True, "findings": []}


def test_stale_sources(shop):
    shop.write({"b.py": ""})
    done = shop.cli("doctor")
    assert done.status == 1 and "sources have changed" in done.out and "synapse reindex" in done.out


def test_a_graph_that_lacks_an_edge(shop):
    def drop(path, engine):
        with Database(engine, path) as graph:
            graph.run("MATCH ()-[e:CALLS]->() DELETE e")

    falsify(shop, "graph", drop)
    assert [(part, "a.py:c:function CALLS" in text) for part, text, _ in faults(shop)] == [
        ("graph", True)
    ] * 2
    shop.index.reindex(full=True)
    assert faults(shop) == []


def test_an_orphan_search_row(shop):
    def add(path, _):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("INSERT INTO words (rowid, name) VALUES (99, 'ghost')")

    shop.index.reindex(full=True)
    falsify(shop, "search", add)
    ((part, message, _),) = faults(shop)
    assert part == "search" and message.endswith("rows without a symbol: 1")


@pytest.mark.parametrize("pattern", ["db/catalog*layer", "db/graph*", "db/search*db", "memory.db"])
def test_a_damaged_file_is_named(shop, pattern):
    victim = min(shop.root.glob(f".synapse/{pattern}"))
    victim.write_bytes(b"noise" * 2000)
    assert any(victim.name in message for _, message, _ in faults(shop))


def test_no_index(project):
    assert [remedy for _, _, remedy in faults(project)] == ["run `synapse reindex`"]
