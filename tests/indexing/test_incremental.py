import json
import os

import pytest

from probes.churn import SLOTS, row_slots
from synapse import INDEX_FEATURE_VERSION, Edge
from synapse.scan.workers import Workers
from synapse.store import catch_up

STATE = ".synapse/db/index_state.json"
SHOP = """
    --- tools.py
    class Pump:
        def start(self): ...
    class Fan:
        def start(self): ...
    def make() -> Pump: ...
    def spare():
        return 1
    --- use.py
    from tools import make, later
    def run():
        make().start()
        later()
    --- apart.py
    from tools import spare
    def idle(): spare()
"""


def calls(project, source="use.py:run:function"):
    edges = (r for r in project.index.export() if isinstance(r, Edge) and r.kind == "CALLS")
    return {edge.target for edge in edges if edge.source == source}


def slots(project):
    return row_slots(project.index.cypher(SLOTS).rows)


@pytest.fixture
def resolved(monkeypatch):
    """The paths that the latest update resolved."""
    paths, real = [], Workers.resolve

    def spy(self, context, given, *args):
        paths[:] = given
        return real(self, context, given, *args)

    monkeypatch.setattr(Workers, "resolve", spy)
    return paths


def test_a_shift_sets_lines_and_resolves_nothing(project, engine, resolved):
    project.save(SHOP)
    before = slots(project)
    report = project.save({"tools.py": "\n\n" + project.read("tools.py")})
    assert (report.mode, report.files.parsed, resolved) == ("incremental", 1, [])
    assert (report.symbols.shifted, report.symbols.changed, report.symbols.added) == (7, 0, 0)
    assert (report.edges.added, report.edges.removed, slots(project)) == (0, 0, before)
    line = "MATCH (s:Symbol {id: 'tools.py:make:function'}) RETURN s.start_line"
    assert project.index.cypher(line).rows == ((7,),)


def test_call_lines_follow_a_shift(project):
    project.save(SHOP)
    project.save({"use.py": "\n" + project.read("use.py")})
    assert [row.lines for row in project.index.callers("make").symbols] == [(4,)]


def test_a_changed_return_type_moves_calls_in_just_the_files_that_asked(project, engine, resolved):
    project.save(SHOP)
    report = project.save({"tools.py": project.read("tools.py").replace("-> Pump", "-> Fan")})
    assert (report.files.parsed, resolved) == (1, ["tools.py", "use.py"])
    assert calls(project) == {"tools.py:make:function", "tools.py:Fan.start:method"}


def test_a_new_definition_binds_a_call_that_had_no_edge(project):
    project.save(SHOP)
    assert project.index.callees("run").unresolved == 1
    project.save({"tools.py": project.read("tools.py") + "def later(): ...\n"})
    assert "tools.py:later:function" in calls(project)
    assert project.index.callees("run").unresolved == 0


def test_an_edit_that_keeps_size_and_mtime_is_found(project, monkeypatch):
    monkeypatch.setattr("synapse.scan.survey._SETTLED_NS", 0)
    project.save(SHOP)
    before = (project.root / "apart.py").stat()
    project.write({"apart.py": project.read("apart.py").replace("idle", "busy")})
    os.utime(project.root / "apart.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.index.reindex().symbols.added == 1


def test_a_touched_file_is_unchanged(project):
    project.save(SHOP)
    report = project.save({"use.py": project.read("use.py")})
    assert (report.mode, report.files.parsed) == ("unchanged", 0)


def test_update_looks_only_at_its_paths(project):
    project.save(SHOP)
    project.write({"new/a.py": "def a(): ...", "apart.py": None, "use.py": ""})
    project.index.update([project.root / "new", "apart.py"])
    files = {record.file for record in project.index.export() if not isinstance(record, Edge)}
    assert files == {"new/a.py", "tools.py", "use.py"}
    assert calls(project) and project.index.is_stale()
    project.write({".gitignore": "new/"})
    assert project.index.update([".gitignore"]).files.total == 2


def test_dead_rows_are_compacted_away(project, engine, monkeypatch):
    monkeypatch.setattr(catch_up, "LEAST_DEAD_ROWS", 5)
    seen = []
    for n in range(6):
        report = project.save({"a.py": f"def f{n}(): ...\n"})
        seen.append(slots(project))
    assert seen[:3] == [2, 3, 4] and min(seen[3:]) == 2
    assert report.mode == "incremental"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"index_feature_version": INDEX_FEATURE_VERSION + 1}, "feature version"),
        ({"index_feature_version": INDEX_FEATURE_VERSION - 1}, "feature version"),
        ({"index_feature_version": 99, "totals": "another shape"}, "feature version 99"),
        ({"versions": {}}, "none is now"),
    ],
)
def test_another_version_gives_one_full_reindex(project, change, reason):
    project.save(SHOP)
    report = project.save({STATE: json.dumps(json.loads(project.read(STATE)) | change)})
    assert (report.mode, report.files.parsed) == ("full", 3) and reason in report.reason
    assert project.index.reindex().mode == "unchanged"


def test_another_engine_gives_the_same_graph(project, monkeypatch):
    monkeypatch.delenv("SYNAPSE_ENGINE", raising=False)
    project.save(SHOP)
    before = list(project.index.export())
    report = project.save({"synapse.toml": 'engine = "kuzu"'})
    assert report.reason == "the engine ladybug is now kuzu"
    assert list(project.index.export()) == before


def test_the_state_names_the_commit(project):
    project.save(SHOP)
    assert json.loads(project.read(STATE))["last_commit_hash"] is None
    for packed in False, True:
        project.commit()
        if packed:
            project.git("pack-refs", "--all")
        assert project.index.reindex().mode == "unchanged"
        state = json.loads(project.read(STATE))
        assert state["last_commit_hash"] == project.git("rev-parse", "HEAD").strip()
    assert state["phase"] == "complete"
    assert project.git("status", "--porcelain") == ""


def test_what_many_files_look_up_through_a_barrel_is_stored_once_and_kept_current(
    project, resolved
):
    root = "".join(f"mod m{i};\npub use m{i}::*;\n" for i in range(80))
    modules = {f"src/m{i}.rs": f"pub fn f{i}() {{}}\n" for i in range(80)}
    modules["src/m0.rs"] = "pub fn run() { crate::late(); crate::deep(); }\n"
    modules["src/m1.rs"] = "pub fn other() { crate::f7(); }\n"
    project.save(modules | {"src/lib.rs": root})
    run = "src/m0.rs:run:function"

    project.save({"src/m5.rs": "pub fn late() {}\n"})
    assert calls(project, run) == {"src/m5.rs:late:function"}
    assert "src/m1.rs" not in resolved

    project.save({"src/m6.rs": "mod inner { pub fn deep() {} }\npub use inner::*;\n"})
    assert calls(project, run) == {"src/m5.rs:late:function", "src/m6.rs:inner.deep:function"}
