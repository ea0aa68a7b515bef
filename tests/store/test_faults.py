"""Whatever goes wrong, the last published graph answers and the next reindex heals."""

import errno
import os
import random
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from synapse import CancelledError, Index, NotIndexedError, StorageError
from synapse.store.publish import writing
from synapse.store.state import read_state
from tests.platforms import WINDOWS, not_on_windows, symlink

OLD, NEW = "def a(): ...\ndef b(): a()\n", "def a(): ...\ndef c(): a()\n"
STEPS = [
    "synapse.store.layers.Pages.save",
    "synapse.store.catalog.draft.Draft.put",
    "synapse.store.catalog.draft.Draft.link",
    "synapse.store.catalog.draft.Draft.finish",
    "synapse.store.search.words.apply",
    "synapse.store.publish.Generation.seal",
    "os.fsync",
    "os.replace",
]
GRAPH_STEPS = [  # these come after the catalog is published
    "synapse.store.graph.store._update",
    "synapse.store.publish.Generation.draft",
    "synapse.store.catch_up.switch",
]
KILLED_AT = """
import os, pkgutil, sys
owner, _, name = sys.argv[1].rpartition(".")
setattr(pkgutil.resolve_name(owner), name, lambda *a, **k: os.kill(os.getpid(), 9))
import synapse
synapse.Index.open().reindex()
"""


def caller(index):
    (row,) = index.callers("a").symbols
    assert [r.source for r in index.export() if r.kind == "CALLS"] == [row.id]
    return row.name


def is_tidy(project):
    """Whether the graph is current, and `db/` holds no file that the state does not name."""
    state = read_state(folder := str(project.root / ".synapse/db"))
    named = {file.name for file in state.files()} | {"index_state.json"}
    return state.phase == "complete" and set(os.listdir(folder)) == named


@pytest.fixture
def edited(project):
    project.save({"m.py": OLD})
    project.write({"m.py": NEW})
    return project


@pytest.mark.parametrize("step", STEPS + GRAPH_STEPS)
def test_a_full_disk_at_any_step(edited, step, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(StorageError, match="No space left"):
        patch.setattr(step, full)
        edited.index.reindex()
    name, mode = ("b", "incremental") if step in STEPS else ("c", "unchanged")
    assert caller(edited.index) == name
    assert edited.index.reindex().mode == mode and caller(edited.index) == "c"
    assert is_tidy(edited)


@pytest.mark.parametrize("step", [*STEPS, *GRAPH_STEPS, "synapse.store.publish.sweep"])
def test_a_kill_at_any_step(edited, step):
    killed = subprocess.run([sys.executable, "-c", KILLED_AT, step], cwd=edited.root)
    assert killed.returncode == (9 if WINDOWS else -9)
    with Index.open(edited.root, read_only=True) as reader:
        assert caller(reader) == ("b" if step in STEPS else "c")
    edited.index.reindex()
    assert caller(edited.index) == "c"
    assert is_tidy(edited)


@pytest.mark.parametrize("phase", ["scanning", "parsing", "resolving", "publishing"])
def test_a_cancelled_update_publishes_nothing(edited, phase):
    cancel = threading.Event()
    with pytest.raises(CancelledError):
        edited.index.reindex(progress=lambda p: p.phase == phase and cancel.set(), cancel=cancel)
    assert caller(edited.index) == "b"
    edited.index.reindex()
    assert caller(edited.index) == "c"


@pytest.mark.parametrize("name", ["catalog*db", "catalog*layer", "graph*", "search*db", "index*"])
@pytest.mark.parametrize("harm", ["flip", "halve", "delete"])
def test_any_damaged_file_is_found_and_rebuilt(project, name, harm):
    project.save({"m.py": NEW})
    project.save({"m.py": OLD})
    victim = min(project.root.glob(f".synapse/db/{name}"))
    data = bytearray(victim.read_bytes())
    data[random.Random(1).randrange(len(data))] ^= 0xFF
    victim.write_bytes(data if harm == "flip" else data[: len(data) // 2])
    if harm == "delete":
        victim.unlink()
    assert project.index.reindex().mode == "full"
    assert caller(project.index) == "b"


def test_a_reader_names_a_damaged_file(project):
    project.save({"m.py": OLD})
    (victim,) = project.root.glob(".synapse/db/catalog*")
    victim.write_bytes(victim.read_bytes().replace(b"m.py", b"x.py"))
    with pytest.raises(StorageError, match=r"catalog-1\.db is damaged; run `synapse reindex`"):
        project.index.callers("a")


def test_readers_do_not_wait_for_a_writer_and_a_second_writer_does(edited):
    waiting = threading.Event()
    with ThreadPoolExecutor() as pool:
        with writing(str(edited.root / ".synapse/db"), None):
            second = pool.submit(
                edited.index.reindex, progress=lambda p: p.phase == "waiting" and waiting.set()
            )
            assert waiting.wait(60)
            done = edited.cli("callers", "a")
            assert (done.status, "stale" in done.err, " b" in done.out) == (0, True, True)
        assert second.result().mode == "incremental"


def test_threads_read_whole_generations_while_others_write(project):
    project.save({"m.py": OLD})

    def write(n):
        project.write({f"extra{n}.py": "def x(): ..."})
        with Index.open(project.root) as other:
            return other.reindex(full=n == 8).files.total > 1

    def job(n):
        return write(n) if n % 4 == 0 else caller(project.index) == "b"

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(job, range(24)))


def test_a_file_that_vanishes_in_mid_update_is_dropped_by_the_next(edited):
    edited.index.reindex(progress=lambda p: p.phase == "parsing" and edited.write({"m.py": None}))
    assert caller(edited.index) == "c"
    assert edited.index.reindex().symbols.total == 0


def test_a_copied_project_stands_alone(edited, projects):
    copy = projects("copy")
    shutil.copytree(edited.root, copy.root, dirs_exist_ok=True)
    assert caller(copy.index) == "b"
    assert copy.index.reindex().files.parsed == 1
    assert (caller(copy.index), caller(edited.index)) == ("c", "b")


@not_on_windows("it may keep a folder until the files that were deleted from it are closed")
def test_an_open_index_outlives_its_folder(edited):
    shutil.rmtree(edited.root / ".synapse")
    with pytest.raises(NotIndexedError):
        edited.index.callers("a")
    assert edited.index.reindex().mode == "full" and caller(edited.index) == "c"


@pytest.mark.parametrize("link", [".synapse", ".synapse/db"])
def test_a_linked_folder_is_refused(project, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    (project.root / link).parent.mkdir(exist_ok=True)
    symlink(project.root / link, outside)
    with pytest.raises(StorageError, match="symbolic link"):
        project.save({"m.py": OLD})
    assert os.listdir(outside) == []


def test_linked_files_are_never_written_through(project, tmp_path):
    (outside := tmp_path / "outside").write_text("mine")
    (project.root / ".synapse/db").mkdir(parents=True)
    planted = "write.lock .gitignore db/index_state.json db/index_state.json.new db/graph-1.db"
    for name in planted.split():
        symlink(project.root / ".synapse" / name, outside)
    project.save({"m.py": OLD})
    assert (outside.read_text(), caller(project.index)) == ("mine", "b")
