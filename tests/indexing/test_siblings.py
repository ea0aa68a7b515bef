"""A new worktree starts from the index of another."""

import os
import shutil

import pytest

from synapse.indexing import plan
from synapse.scan import survey

SOURCES = {f"pkg/m{n}.py": f"from pkg.m0 import f0\ndef f{n}(): f0()\n" for n in range(1, 6)}
SOURCES["pkg/m0.py"] = "def f0(): ...\n"


@pytest.fixture
def other(project, projects):
    project.write(SOURCES)
    project.commit()
    project.index.reindex()
    other = projects("other")
    project.git("worktree", "add", "-qb", "other", str(other.root))
    return other


def is_whole(project):
    return project.index.doctor().healthy


def test_only_what_differs_is_parsed(project, other):
    project.write({"pkg/m1.py": "def uncommitted(): ...\n"})
    project.index.update(["pkg/m1.py"])  # so the sibling has layers, and its graph lags
    before = {file: file.read_bytes() for file in (project.root / ".synapse/db").iterdir()}
    report = other.save({"pkg/m2.py": None, "pkg/new.py": "def new(): ...\n"})
    assert report.files.parsed == 2 and str(project.root) in report.reason
    assert is_whole(other)
    assert {file: file.read_bytes() for file in before} == before


def test_the_main_worktree_starts_from_a_linked_one(project, other):
    assert other.index.reindex().files.parsed == 0
    shutil.rmtree(project.root / ".synapse")
    assert project.index.reindex().files.parsed == 0
    assert len(project.index.callers("f0").symbols) == 5


@pytest.mark.parametrize("name", ["catalog-1.db", "graph-1.db", "index_state.json"])
def test_a_damaged_sibling_is_passed_over(project, other, name):
    with open(project.root / ".synapse/db" / name, "r+b") as file:
        file.write(b"noise")
    assert other.index.reindex().mode == "full" and is_whole(other)


@pytest.mark.parametrize(
    "edits", [{"synapse.toml": "[limits]\nnesting = 99"}, dict.fromkeys(SOURCES, "x = 1\n")]
)
def test_a_sibling_of_no_use_is_passed_over(other, edits):
    assert other.save(edits).mode == "full"


def test_files_that_were_only_touched_are_not_read_again_and_again(project, monkeypatch):
    monkeypatch.setattr(survey, "_SETTLED_NS", -(10**9))
    monkeypatch.setattr(plan, "MOST_TOUCHED_FILES", 3)
    project.save(SOURCES)
    for path in SOURCES:
        os.utime(project.root / path, (1, 1))
    assert project.index.reindex().mode == "unchanged"
    monkeypatch.setattr(survey, "digest", None)
    assert project.index.reindex().mode == "unchanged"
