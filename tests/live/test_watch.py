import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import watchfiles

from synapse import Index, InvalidInputError, Symbol
from synapse.live import watch as watch_module
from synapse.scan import survey
from tests.platforms import WINDOWS
from tests.waiting import SYNAPSE, until


@pytest.fixture(autouse=True)
def no_audit(monkeypatch):
    """Or it would make up for whatever the events miss."""
    monkeypatch.setattr(watch_module, "_AUDIT", (3600, 0))


def holds(project, *names):
    def functions():
        rows = project.index.export()
        return sorted(r.name for r in rows if isinstance(r, Symbol) and r.kind == "function")

    until(lambda: functions() == sorted(names))


def function(name):
    return f"def {name}(): ...\n"


def test_saves_folders_and_ignore_rules(project):
    project.write({"a.py": function("a")})
    project.commit()
    (project.root / "empty").mkdir()
    assert project.index.watch().catch_up()
    project.write({"a.py.tmp": function("b")})
    os.replace(project.root / "a.py.tmp", project.root / "a.py")
    holds(project, "b")
    project.write({"empty/c.py": function("c")})
    holds(project, "b", "c")
    project.write({"x/y/z/d.py": function("d")})
    holds(project, "b", "c", "d")
    shutil.rmtree(project.root / "x")
    project.write({"x/y/z/d.py": function("e")})
    holds(project, "b", "c", "e")
    project.write({"x/y/z/d.py": function("f")})
    holds(project, "b", "c", "f")
    project.write({".gitignore": "x/\n"})
    holds(project, "b", "c")
    project.write({".gitignore": "", ".git/info/exclude": ""})
    holds(project, "b", "c", "f")
    project.write({".git/info/exclude": "empty/\n"})
    holds(project, "b", "f")
    (project.root / "x").rename(project.root / "moved")
    until(lambda: project.index.symbol("f").file == "moved/y/z/d.py")
    project.write({"moved/y/z/d.py": function("g")})
    holds(project, "b", "g")


def test_a_checkout_of_thousands_of_files(project):
    project.write({"a.py": function("a")})
    project.commit()
    project.git("checkout", "-qb", "wide")
    project.write({f"p{n % 40}/f{n}.py": f"N = {n}\n" for n in range(2000)})
    project.commit()
    project.git("checkout", "-q", "main")
    assert project.index.watch().catch_up()
    project.git("checkout", "-q", "wide")
    until(lambda: project.index._project.read(lambda s: s.state.totals.files) == 2001)
    project.write({"p7/f7.py": function("b")})
    holds(project, "a", "b")


def test_own_writes_and_ignored_folders_cause_no_look(project):
    project.save({"a.py": function("a"), "node_modules/m/i.js": "", ".gitignore": "out/\n"})
    reports = []
    project.index.watch(reports.append)
    until(lambda: reports)
    if sys.platform == "linux":
        watched = ""
        for info in Path("/proc/self/fdinfo").glob("*"):
            with suppress(FileNotFoundError):  # it was closed meanwhile
                watched += info.read_text()
        folders = [project.root, *(path for path in project.root.rglob("*") if path.is_dir())]
        assert [each for each in folders if f" ino:{each.stat().st_ino:x} " in watched] == [
            project.root
        ]
    project.index.runes.add("a", "writes memory.db")
    project.write({"node_modules/m/i.js": "f()", "out/b.py": "", "notes.txt": "no source"})
    for name in "bc":
        project.write({"a.py": function(name)})
        holds(project, name)
    until(lambda: len(reports) > 2)
    assert [report.mode for report in reports[1:]] == ["incremental"] * 2


def test_several_watchers_do_the_work_once(project):
    project.save({"a.py": function("a")})
    reports = []
    with Index.open(project.root) as other:
        watches = [index.watch(reports.append) for index in (project.index, other)]
        assert all(watch.catch_up() for watch in watches)
        project.write({"a.py": function("b")})
        assert all(watch.catch_up() for watch in watches)
    assert sum(report.files.parsed for report in reports) == 1


def test_it_polls_when_out_of_watches(project, monkeypatch):
    def refuse(*paths, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", refuse)
    project.write({"old.py": ""})
    notices = []
    with Index.open(project.root, notify=notices.append) as index:
        assert index.watch().catch_up()
        project.write({"new/a.py": function("a")})
        holds(project, "a")
    assert notices == ["polling, as files cannot be watched: OS file watch limit reached"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8(project):
    project.write({"a.py": function("a"), "caf\udce9/x.txt": ""})
    assert project.index.watch().catch_up()
    project.write({"th\udce9.txt": "", "a.py": function("b")})
    holds(project, "b")
    project.write({"a.py": function("c")})
    holds(project, "c")


def test_faults_are_told_once_and_outlived(project):
    project.save({"a.py": function("a")})
    notices = []
    with Index.open(project.root, notify=notices.append) as index:
        project.write({"synapse.toml": "colour = 1\n", "a.py": function("b")})
        watch = index.watch()
        assert not watch.catch_up() and not watch.catch_up()
        assert len(notices) == 1 and "colour" in notices[0]
        project.write({"synapse.toml": None})
        holds(project, "b")
        away = project.root.rename(project.root.with_name("away"))
        assert not watch.catch_up() and not project.root.exists()
        away.rename(project.root)
        assert watch.catch_up()
        project.write({"a.py": function("c")})
        holds(project, "c")
    assert not watch.is_running() and not watch.catch_up()


def test_a_home_folder_is_not_indexed_by_accident(project, monkeypatch):
    monkeypatch.setenv("USERPROFILE" if WINDOWS else "HOME", str(project.root))
    with pytest.raises(InvalidInputError, match="-C DIR"):
        project.index.watch()
    project.save({"a.py": function("a")})
    assert project.index.watch().catch_up()


def test_the_command_reports_and_stops_cleanly(project):
    project.write({"a.py": function("a")})
    command = [*SYNAPSE, "-C", project.root, "watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert json.loads(process.stdout.readline())["mode"] == "full"
            project.write({"b.py": function("b")})
            assert json.loads(process.stdout.readline())["symbols"]["added"] == 2
        finally:
            process.terminate()
        status = 1 if WINDOWS else 0  # there, `terminate` kills
        assert (process.stderr.read(), process.wait()) == (b"", status)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells of changes in their order")
def test_catching_up_with_a_large_project_looks_only_at_what_was_saved(project, monkeypatch):
    if not os.major(project.root.stat().st_dev):
        pytest.skip("the temporary folder is on no local disk")
    project.save({"a.py": function("a"), "b.py": function("b")})
    watch = project.index.watch()
    assert watch.catch_up()
    monkeypatch.setattr(watch_module, "_SLOW_LOOK_SECONDS", 0)
    monkeypatch.setattr("synapse.live.events._FLUSH_SECONDS", 60)
    examined, examine = set(), survey._examine
    monkeypatch.setattr(survey, "_examine", lambda *a: examined.add(a[0]) or examine(*a))
    for name in "cdefg":
        project.write({"a.py": function(name)})
        assert watch.catch_up() and project.index.symbols("a.py")[1].name == name
    assert watch.catch_up() and examined == {"a.py"}
    shutil.rmtree(project.root / ".synapse")
    assert watch.catch_up() and project.index.symbol("b")
