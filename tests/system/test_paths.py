"""Roots and names that some system, or the engine on it, has trouble with."""

import os
import sqlite3
import subprocess
import tempfile
from pathlib import Path
from unicodedata import normalize

import pytest

from synapse import Index, StorageError
from synapse.scan import survey
from synapse.store.graph import site
from synapse.system import spelling
from tests.platforms import WINDOWS

NAMES = "MATCH (s:Symbol {kind: 'function'}) RETURN s.name"
NFC, NFD = (normalize(form, "été/café.py") for form in ("NFC", "NFD"))


def files_of(project):
    return {file for (file,) in project.index.cypher("MATCH (s:Symbol) RETURN s.file").rows}


def works_throughout(project):
    project.save({"pkg/a.py": "def f(): ...\n"})
    rune = project.index.runes.add("f", "kept")
    project.write({"pkg/a.py": "\ndef f(): ...\ndef g(x): return x\n"})
    project.index.update([project.root / "pkg/a.py"])
    assert sorted(project.index.cypher(NAMES).rows) == [("f",), ("g",)]
    assert [each["id"] for each in project.json("rune", "list")["runes"]] == [rune.id]
    left = {name.partition("-")[0] for name in os.listdir(project.root / ".synapse/db")}
    assert left == {"catalog", "graph", "search", "index_state.json"}


def test_a_root_in_any_script_and_with_marks(projects, engine):
    works_throughout(projects("José 数 [1] 100% #o'k"))


def test_a_folder_that_the_engine_cannot_name(project, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(site, "plain_spelling", lambda _: None)
    monkeypatch.setattr(site, "plain_temporary_folder", lambda: tempfile.mkdtemp(dir=scratch))
    works_throughout(project)
    assert not os.listdir(scratch)


@pytest.mark.skipif(not WINDOWS, reason="only Windows has such paths")
def test_a_root_on_a_server_or_with_the_long_prefix(project):
    with Index.open(f"\\\\?\\{project.root}") as index:
        assert index.root == project.root
    shared = Path(rf"\\localhost\{project.root.drive[0]}$", *project.root.parts[1:])
    if not shared.is_dir():
        pytest.skip("the drive is not shared")
    with Index.open(shared) as project.index:
        project.root = shared
        works_throughout(project)


def test_a_path_in_another_case(project):
    project.save({"pkg/Lib.py": "def f(): ...\n", "b.py": ""})
    if not (project.root / "PKG").exists():
        pytest.skip("this file system tells cases apart")
    project.write({"pkg/Lib.py": "def g(): ...\n"})
    project.index.update([str(project.root / "pkg/Lib.py").upper()])
    assert project.index.symbol_at("PKG/lib.py", 1).id == "pkg/Lib.py:g:function"
    aside = (project.root / "pkg/Lib.py").rename(project.root / "aside")
    aside.rename(project.root / "pkg/lib.py")  # in one step, Wine would change nothing
    project.index.update(["pkg/Lib.py"])
    assert not project.index.is_stale() and files_of(project) == {"pkg/lib.py", "b.py"}
    project.write({"pkg/lib.py": None})
    project.index.update(["Pkg/LIB.py"])
    assert not project.index.is_stale() and files_of(project) == {"b.py"}


def test_a_decomposed_name_is_found_in_either_form(project):
    project.save({NFD: "def f(): ...\n"})
    project.write({NFD: "def g(): ...\n"})
    project.index.update([NFC])
    stored = NFC if spelling.COMPOSES else NFD
    assert {project.index.symbol_at(n, 1).id for n in (NFC, NFD)} == {f"{stored}:g:function"}


def test_a_mac_has_the_composed_form_in_ids_as_git_does(project, monkeypatch):
    monkeypatch.setattr(spelling, "COMPOSES", True)
    project.save({(name := os.path.basename(NFD)): "def f(): ...\n"})
    assert project.index.symbol_at(name, 1).id == f"{os.path.basename(NFC)}:f:function"


@pytest.mark.skipif(not WINDOWS, reason="only Windows has junctions")
def test_a_junction_is_not_followed(project):
    project.write({"a.py": ""})
    subprocess.run(["cmd", "/c", "mklink", "/J", "loop", "."], cwd=project.root)
    if not (project.root / "loop/a.py").exists():
        pytest.skip("junctions cannot be made here")
    report = project.index.reindex()
    assert [(each.path, each.code) for each in report.diagnostics] == [("loop", "symbolic-link")]


@pytest.mark.skipif(not WINDOWS, reason="only Windows has drives")
def test_a_wiki_on_another_drive_is_refused(project):
    project.save({"a.py": ""})
    other = "Y:" if project.root.drive == "X:" else "X:"
    assert "on another drive" in project.cli("wiki", f"{other}/wiki").err


def test_a_settled_file_is_not_read_again(project, monkeypatch):
    monkeypatch.setattr(survey, "_SETTLED_NS", -(10**9))
    project.save({"a.py": "def f(): ...\n"})
    monkeypatch.setattr(survey, "digest", None)
    assert project.index.reindex().mode == "unchanged"


def test_an_older_sqlite_is_named(project, monkeypatch):
    project.save({"a.py": "def f(): ...\n"})
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    with pytest.raises(StorageError, match=r"need 3\.34"):
        project.index.runes.add("f", "x")
