"""The graph's file is written behind the saves, and nobody who asks can tell."""

import json
import random
import sys

import pytest

from probes.edits import EDITS, edit
from synapse import Index, StorageError
from synapse.live import graph_keeper
from synapse.store import catch_up
from synapse.store.publish import writing
from tests.waiting import until

NAMES = "MATCH (s:Symbol {kind: 'function'}) RETURN s.name, s.start_line ORDER BY s.name"


def state(project):
    return json.loads(project.read(".synapse/db/index_state.json"))


def update(project, sources):
    project.write(sources)
    project.index.update(sources)


def listing(project):
    return sorted((f.name, f.stat().st_mtime_ns) for f in (project.root / ".synapse").rglob("*"))


@pytest.fixture
def behind(project):
    project.save({"m.py": "def a(): ...\n"})
    update(project, {"m.py": "\ndef a(): ...\ndef b(): a()\n"})
    assert state(project)["phase"] == "graph-behind"
    return project


@pytest.mark.parametrize("step", ["close", "reindex", "export", "doctor"])
def test_what_makes_the_file_current(behind, step):
    getattr(behind.index, step)()
    assert state(behind)["phase"] == "complete"
    assert behind.index.cypher(NAMES).rows == (("a", 2), ("b", 3))


def test_a_reader_that_cannot_write_sees_the_newest_graph(behind):
    before = listing(behind)
    with Index.open(behind.root, read_only=True) as reader:
        assert reader.cypher(NAMES).rows == (("a", 2), ("b", 3))
        assert reader.doctor().healthy
    assert listing(behind) == before


def test_a_reader_does_not_wait_for_the_writer(behind):
    with writing(str(behind.root / ".synapse/db"), None):
        assert behind.index.cypher(NAMES).rows == (("a", 2), ("b", 3))
    assert state(behind)["phase"] == "graph-behind"


def test_a_watcher_answers_first_and_writes_the_graph_when_saves_pause(project, monkeypatch):
    monkeypatch.setattr(graph_keeper, "QUIET_SECONDS", 0.05)
    project.write({"m.py": "def a(): ...\n"})
    graphs = []
    watch = project.index.watch(lambda _: graphs.append(state(project)["graph"]))
    assert watch.catch_up() and graphs[0] is None
    until(lambda: state(project)["phase"] == "complete")
    project.write({"m.py": "def b(): ...\n"})
    until(lambda: (now := state(project))["saves"] and now["phase"] == "complete")
    assert project.index.cypher(NAMES).rows == (("b", 1),)


@pytest.mark.parametrize("full", [False, True])
def test_an_update_overtakes_the_writing_of_the_graph(behind, monkeypatch, full):
    write = catch_up._write

    def overtaken(*arguments):
        monkeypatch.setattr(catch_up, "_write", write)
        wear = write(*arguments)
        behind.write({"m.py": "def c(): ...\n"})
        if full:
            (behind.root / ".synapse/db/index_state.json").unlink()
        behind.index.update(["m.py"])
        return wear

    monkeypatch.setattr(graph_keeper, "_write_in_child", lambda _: None)
    monkeypatch.setattr(catch_up, "_write", overtaken)
    behind.index.reindex()
    assert state(behind)["phase"] == ("complete" if full else "graph-behind")
    assert behind.index.cypher(NAMES).rows == (("c", 1),)


def test_many_saves_reach_the_graph_as_one(project, engine):
    rng = random.Random(3)
    texts = {
        f"m{n}.py": f"import m{n // 2}\n"
        + "".join(f"def f{i}():\n    return m{n // 2}.f{i // 2}()\n" for i in range(4))
        for n in range(5)
    }
    project.save(texts)
    for _ in range(3):
        for _ in range(15):
            path, kind = rng.choice(sorted(texts)), rng.choice([*EDITS, "restore", "remove"])
            if kind == "restore" or not (project.root / path).exists():
                project.write({path: texts[path]})
            elif kind == "remove":
                project.write({path: None})
            else:
                edit(project.index, path, kind, rng)
            project.index.update([path])
        assert project.index.doctor().healthy
        files = project.index.cypher("MATCH (f:File) RETURN f.path ORDER BY f.path").rows
        assert [path for (path,) in files] == sorted(f.name for f in project.root.glob("*.py"))
    assert state(project)["graph"]["wear"]["dead_rows"] > 0  # so it was never loaded afresh


linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tell who has it open")


@linux
@pytest.mark.parametrize("opened", ["never", "before", "as it is taken"])
def test_the_graph_is_changed_in_place_unless_someone_has_it_open(behind, monkeypatch, opened):
    (old,) = behind.root.glob(".synapse/db/graph*")
    inode, data, switch = old.stat().st_ino, old.read_bytes(), catch_up.switch
    readers = [old.open("rb")] if opened == "before" else []

    def switch_beside_a_reader(*arguments):
        if opened == "as it is taken" and not readers:
            readers.append(old.open("rb"))
        switch(*arguments)

    monkeypatch.setattr(catch_up, "LEAST_TAKEN_BYTES", 0)
    monkeypatch.setattr(catch_up, "LEAST_GROWTH_BYTES", 1 << 30)  # a tiny Kuzu file would triple
    monkeypatch.setattr(catch_up, "switch", switch_beside_a_reader)
    assert behind.index.cypher(NAMES).rows == (("a", 2), ("b", 3))
    (new,) = behind.root.glob(".synapse/db/graph*")
    assert (new.stat().st_ino == inode) == (opened == "never")
    for reader in readers:
        with reader:
            assert reader.read() == data


@linux
def test_a_graph_that_is_lost_in_mid_change_is_loaded_afresh(behind, monkeypatch):
    def read_and_fail(*_):
        with Index.open(behind.root) as reader:
            assert reader.cypher(NAMES).rows == (("a", 2), ("b", 3))
        raise OSError("no space")

    monkeypatch.setattr(catch_up, "LEAST_TAKEN_BYTES", 0)
    with monkeypatch.context() as patch, pytest.raises(StorageError, match="no space"):
        patch.setattr(catch_up.store, "apply", read_and_fail)
        behind.index.reindex()
    assert state(behind)["graph"] is None
    assert behind.index.reindex().mode == "unchanged" and behind.index.doctor().healthy
