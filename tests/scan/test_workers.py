import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
from distributed import Client, LocalCluster

from synapse import Index

SOURCES = {"a.py": "def a(): ...", "b.py": "from a import a\na()", "c.go": "package c\nfunc C() {}"}


def test_a_script_needs_no_main_guard_and_no_indexed_code_runs(project):
    trap = "open(__file__ + '.ran', 'w')"
    project.write({"tree_sitter.py": trap, "msgspec.py": trap, "sitecustomize.py": trap})
    script = project.root.parent / "script.py"
    script.write_text("import synapse\nprint(synapse.Index.open().reindex().files.parsed)\n")
    done = subprocess.run([sys.executable, script], cwd=project.root, capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"3", b"")
    assert not list(project.root.glob("*.ran"))


def test_reindex_from_a_thread_leaves_no_process_behind(project):
    project.write(SOURCES)
    before = set(psutil.Process().children())
    with ThreadPoolExecutor() as pool, Index.open(project.root) as index:
        assert pool.submit(index.reindex).result().files.parsed == 3
    assert set(psutil.Process().children()) <= before


def test_a_worker_that_was_killed_while_idle_costs_nothing(project):
    before = set(psutil.Process().children())
    project.save(SOURCES)
    (worker,) = set(psutil.Process().children()) - before
    worker.kill()
    assert project.save({"a.py": "def other(): ..."}).symbols.added == 1
    assert project.index.status().diagnostics == ()


def test_a_file_that_takes_too_long_costs_that_file(project):
    slow = "f(a.b);" * 100 + "\n"
    settings = "[limits]\nparse_seconds = 1\nfile_bytes = 100_000_000"
    project.save({"synapse.toml": settings, "slow.js": slow * 40_000, "a.py": "def a(): ..."})
    assert [(d.path, d.code) for d in project.index.status().diagnostics] == [
        ("slow.js", "timeout")
    ]
    assert project.index.symbol("a").file == "a.py"


def test_a_resolution_that_takes_too_long_costs_that_file_its_edges(project):
    sources = {"synapse.toml": "[limits]\nresolve_seconds = 1e-6", "a.py": "def a(): a()"}
    project.save(sources)
    (fault,) = project.index.status().diagnostics
    assert (fault.path, fault.code) == ("a.py", "resolution-failed")
    assert "limits.resolve_seconds, which is 1e-06" in fault.message
    assert project.index.callers("a").symbols == ()
    project.save({"synapse.toml": None})
    assert project.index.status().diagnostics == () and project.index.callers("a").symbols


def test_extraction_on_a_dask_cluster_gives_the_same_export(project):
    project.save(SOURCES)
    local = list(project.index.export())
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with LocalCluster(n_workers=1, **options) as cluster, Client(cluster) as client:
        assert project.index.reindex(full=True, executor=client.get_executor()).files.parsed == 3
        assert any(client.run(lambda: "tree_sitter_go" in sys.modules).values())
    assert list(project.index.export()) == local
