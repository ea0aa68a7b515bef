"""Heat, co-change and history, on real repositories."""

import random
import shutil
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from synapse import CancelledError, Index, InvalidInputError
from synapse.model.history import BULK
from synapse.scan.workers import Workers


def commit(project, sources, message="change"):
    project.write(sources)
    project.commit(message)


def rows(project, **options):
    project.index.reindex()
    found = project.index.heat(**options).symbols
    return {f"{row.file}:{row.qualified_name}": row for row in found if row.kind != "module"}


def edits(project, **options):
    return {name: row.edits for name, row in rows(project, **options).items()}


@pytest.fixture
def repo(project, code):
    """`f` has three edits and `g` one."""
    for revision in range(3):
        commit(project, {"a.py": code(f=("parse", revision), g=("mean", 0))}, f"step {revision}")
    return project


@pytest.fixture
def parsed(monkeypatch):
    seen, extract = [], Workers.extract

    def spy(self, work, *rest):
        work = list(work)
        seen.extend((job.path, job.data) for job in work)
        return extract(self, work, *rest)

    monkeypatch.setattr(Workers, "extract", spy)
    return seen


def test_only_a_symbols_own_text_counts(project):
    source = "class A:\n    def m(self):\n        return {}\n\n    def n(self): ...\n"
    commit(project, {"a.py": source.format(1)})
    commit(project, {"a.py": source.format(2)})
    commit(project, {"a.py": "\n\n" + source.format(2).replace("\n", "\r\n")})
    assert edits(project) == {"a.py:A.m": 2, "a.py:A": 1, "a.py:A.n": 1}


def test_heat_halves_in_thirty_days_of_the_authors_clock(project, code, monkeypatch):
    for revision, days in enumerate((60, 30, -400)):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"{int(time.time()) - days * 86_400} +0000")
        commit(project, {"a.py": code(f=("parse", revision), g=("mean", 0))})
    found = rows(project)
    assert found["a.py:f"].heat == pytest.approx(1.75, rel=0.01)
    assert found["a.py:g"].heat == pytest.approx(0.25, rel=0.01)


def test_heat_follows_renames_moves_and_swaps_in_commits(repo, code):
    commit(repo, {"a.py": code(h=("parse", 3), g=("mean", 0))})
    commit(repo, {"a.py": code(g=("parse", 3), h=("mean", 0))})
    commit(repo, {"a.py": None, "b.py": code(g=("parse", 3), h=("mean", 0))})
    commit(repo, {"b.py": code(g=("parse", 3), h=("mean", 0), f=("greet", 0))})
    assert edits(repo) == {"b.py:g": 5, "b.py:h": 2, "b.py:f": 1}
    told = repo.index.history("a.py:f:function")
    assert told.symbol.id == "b.py:g:function"
    assert told.former_ids == ("a.py:g:function", "a.py:h:function", "a.py:f:function")
    changes = ["moved", "renamed", "renamed", "changed", "changed", "added"]
    assert [event.change for event in told.events] == changes


@pytest.mark.parametrize("read_before", [False, True])
def test_heat_follows_a_swap_in_the_work_tree_and_back(repo, code, read_before):
    if read_before:
        rows(repo)
    repo.write({"a.py": code(g=("parse", 2), f=("mean", 0))})
    assert edits(repo) == {"a.py:g": 3, "a.py:f": 1}
    repo.git("checkout", "-q", ".")
    assert edits(repo) == {"a.py:f": 3, "a.py:g": 1}


def test_a_saved_edit_adds_heat_once_and_no_commit(repo, code):
    for revision in 1, 2:
        repo.write({"a.py": code(f=("parse", 2), g=("mean", revision))})
        g = rows(repo)["a.py:g"]
        assert (round(g.heat), g.edits, g.uncommitted) == (2, 1, True)
    repo.commit()
    g = rows(repo)["a.py:g"]
    assert (round(g.heat), g.edits, g.uncommitted) == (2, 2, False)


def test_known_heat_is_rekeyed_without_catching_up(repo, code):
    ids = "a.py:f:function", "a.py:h:function"
    assert repo.index.serving.known_heat(ids) == {}
    rows(repo)
    repo.save({"a.py": code(h=("parse", 2), g=("mean", 0))})
    assert {i: known.edits for i, known in repo.index.serving.known_heat(ids).items()} == {
        ids[1]: 3
    }


def test_a_rename_and_a_rewrite_in_one_commit_are_bridged_by_the_saves(repo, code):
    rows(repo)
    repo.save({"a.py": code(h=("parse", 2), g=("mean", 0))})
    repo.save({"a.py": code(h=("greet", 2), g=("mean", 0))})
    assert edits(repo)["a.py:h"] == 3
    repo.commit()
    assert edits(repo)["a.py:h"] == 4


def test_an_index_that_lags_behind_head_keeps_its_heat(repo, code):
    repo.index.reindex()
    commit(repo, {"a.py": code(h=("parse", 2), g=("mean", 0))})
    top = repo.index.heat().symbols[0]
    assert (top.name, top.edits, top.uncommitted) == ("f", 4, False)


def test_a_name_that_is_used_again_starts_cold_and_a_revert_does_not(repo, code):
    commit(repo, {"a.py": code(g=("mean", 0))})
    repo.git("revert", "--no-edit", "HEAD")
    assert edits(repo)["a.py:f"] == 4
    commit(repo, {"a.py": code(g=("mean", 0))})
    commit(repo, {"a.py": code(g=("mean", 0), f=("greet", 0))})
    assert edits(repo)["a.py:f"] == 1


def test_other_languages_in_a_sha256_repository(project):
    templates = {
        "a.go": "package a\nfunc (s *S) NAME(n int) int { return s.count*n + len(s.rows) + N }\n",
        "a.rs": "impl S { fn NAME(&self, n: u8) -> u8 { self.count * n + self.rows.len() + N } }\n",
        "a.ts": "class S { NAME(n: number) { return this.count * n + this.rows.length + N } }\n",
    }
    project.git("init", "-q", "--object-format=sha256")
    for name, number in ("total", "1"), ("total", "2"), ("amount", "2"):
        filled = {p: t.replace("NAME", name).replace("N", number) for p, t in templates.items()}
        commit(project, filled)
    assert edits(project) == {f"{path}:S.amount": 3 for path in templates} | {"a.ts:S": 1}


def test_a_copy_takes_nothing(repo, code):
    commit(repo, {"b.py": code(f=("parse", 2))})
    assert edits(repo) == {"a.py:f": 3, "a.py:g": 1, "b.py:f": 1}


def test_a_broken_or_binary_version_loses_no_history(repo, code):
    commit(repo, {"a.py": b"\0"})
    commit(repo, {"a.py": code(f=("parse", 2), g=("mean", 0))})
    commit(repo, {"a.py": "<<<<<<< (((\n"})
    commit(repo, {"a.py": code(f=("parse", 2), g=("mean", 0))})
    assert edits(repo) == {"a.py:f": 3, "a.py:g": 1}


@pytest.mark.parametrize("into, other", [("main", "topic"), ("topic", "main")])
def test_a_merge_counts_each_edit_once_across_a_rename(repo, code, into, other):
    repo.git("checkout", "-q", "-b", "topic")
    commit(repo, {"a.py": code(f=("parse", 7), g=("mean", 0))})
    repo.git("checkout", "-q", "main")
    commit(repo, {"a.py": code(h=("parse", 2), g=("mean", 1))})
    repo.git("checkout", "-q", into)
    repo.git("merge", "-q", "--no-edit", other)
    assert edits(repo) == {"a.py:h": 5, "a.py:g": 2}


def test_what_a_merge_itself_edits_counts(repo, code):
    repo.git("checkout", "-q", "-b", "topic", "HEAD~1")
    commit(repo, {"b.py": code(k=("greet", 0))})
    repo.git("merge", "-q", "--no-commit", "main")
    commit(repo, {"a.py": code(f=("parse", 2), g=("mean", 9))})
    assert edits(repo) == {"a.py:f": 3, "a.py:g": 2, "b.py:k": 1}


def test_branch_switches_and_rebases(repo, code, parsed):
    repo.git("checkout", "-q", "-b", "topic", "HEAD~1")
    commit(repo, {"a.py": code(f=("parse", 1), k=("mean", 0))})
    assert edits(repo) == {"a.py:f": 2, "a.py:k": 2}
    repo.git("checkout", "-q", "main")
    assert edits(repo) == {"a.py:f": 3, "a.py:g": 1}
    repo.git("checkout", "-q", "topic")
    repo.index.reindex()
    parsed.clear()
    assert edits(repo) == {"a.py:f": 2, "a.py:k": 2}
    assert parsed == []
    repo.git("rebase", "-q", "main")
    assert edits(repo) == {"a.py:f": 3, "a.py:k": 2}
    assert repo.index.serving.known_heat(["a.py:k:function"])["a.py:k:function"].edits == 2


def test_each_blob_is_parsed_once_and_reindex_reads_no_history(repo, code, parsed, monkeypatch):
    monkeypatch.setattr("synapse.history.budget._BATCH_BYTES", 1)
    commit(repo, {"a.py": code(f=("parse", 0), g=("mean", 0))})
    commit(repo, {"a.py": code(f=("parse", 5), g=("mean", 0))})
    repo.index.reindex()
    assert len(parsed) == 1
    steps = []
    assert edits(repo, progress=steps.append)["a.py:f"] == 5
    assert len(parsed) == len(set(parsed)) == 4
    assert {step.total for step in steps} == {5}


def test_bulk_commits_swamp_neither_heat_nor_cochange(repo, code):
    for revision in range(8):
        commit(repo, {"many.py": "".join(f"V{n} = {n + revision}\n" for n in range(BULK * 4))})
    repo.write({"many.py": repo.read("many.py").replace(" = ", " = -")})
    commit(repo, {"a.py": code(f=("parse", 3), g=("mean", 0))})
    found = rows(repo)
    assert list(found)[:2] == ["a.py:f", "a.py:g"]
    assert found["many.py:V0"].edits == 9
    assert {row.file for row in repo.index.cochange("f").symbols} == {"a.py"}


def test_cochange_counts_shared_commits(repo, code):
    for revision in 3, 4:
        partner = {"b.py": code(k=("greet", revision))}
        commit(repo, {"a.py": code(f=("parse", revision), g=("mean", 0))} | partner)
    repo.index.reindex()
    found = repo.index.cochange("f", limit=1)
    assert [(row.name, row.count, row.confidence) for row in found.symbols] == [("k", 2, 0.4)]
    assert (found.commits, found.total) == (5, 4)


def test_an_interrupted_reading_keeps_what_it_read(repo, monkeypatch):
    def stop(progress):
        if progress.done:
            raise CancelledError

    monkeypatch.setattr("synapse.history.budget._BATCH_BYTES", 1)
    with pytest.raises(CancelledError):
        edits(repo, progress=stop)
    steps = []
    assert edits(repo, progress=steps.append) == {"a.py:f": 3, "a.py:g": 1}
    assert {step.total for step in steps} == {2}


def test_a_reading_can_be_cancelled(repo):
    repo.index.reindex()
    cancel = threading.Event()
    with pytest.raises(CancelledError):
        repo.index.heat(progress=lambda _: cancel.set(), cancel=cancel)
    assert edits(repo) == {"a.py:f": 3, "a.py:g": 1}


@pytest.fixture
def no_time(monkeypatch):
    """An answer that does not wait reads one commit."""
    monkeypatch.setattr("synapse.history.budget._BRIEF_BATCH_COMMITS", 1)
    monkeypatch.setattr("synapse.history.budget._BRIEF_SECONDS", 0)


def test_show_reads_the_newest_commits_keeps_them_and_says_what_is_missing(repo, no_time):
    repo.index.reindex()
    shown = [repo.json("show", "f") for _ in range(3)]
    assert [(s["edits"], s["pending_commits"]) for s in shown] == [(1, 2), (2, 1), (3, 0)]


def test_changes_waits_for_history_only_when_asked(repo, code, no_time):
    repo.save({"a.py": code(f=("parse", 9), g=("mean", 0))})
    assert "2 commits not yet read" in repo.cli("changes").err
    assert repo.json("changes", "--history")["pending_commits"] == 0
    assert repo.cli("changes").err == ""


def test_a_large_commit_is_left_to_those_who_wait(repo, code, monkeypatch):
    monkeypatch.setattr("synapse.history.budget._LARGEST_BRIEF_COMMIT", 2000)
    commit(repo, {"big.py": "X = 1\n" + "# filler\n" * 500})
    repo.index.reindex()
    assert repo.index.heat(wait=False).coverage.pending == 1
    assert repo.index.show("f").edits == 3
    assert repo.index.show("X", history=True).edits == 1


def test_depth_bounds_the_commits_that_count(repo):
    assert edits(repo, depth=2) == {"a.py:f": 2}
    assert repo.index.heat(depth=2).coverage.extent == "depth"
    assert edits(repo) == {"a.py:f": 3, "a.py:g": 1}
    with pytest.raises(InvalidInputError, match="depth"):
        repo.index.heat(depth=0)


def test_a_shallow_clone_does_not_take_its_first_commit_for_an_edit(repo, projects):
    clone = projects("clone")
    clone.git("clone", "-q", "--depth=2", repo.root.as_uri(), ".")
    assert edits(clone) == {"a.py:f": 1}
    assert "--unshallow" in clone.cli("heat").err
    clone.git("fetch", "-q", "--deepen=1")
    assert edits(clone) == {"a.py:f": 2}
    clone.git("fetch", "-q", "--unshallow")
    assert edits(clone) == edits(repo)


def test_a_partial_clone_fetches_nothing(repo, projects, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = projects("clone")
    clone.git("clone", "-q", "--filter=blob:none", repo.root.as_uri(), ".")
    objects = clone.git("count-objects", "-v")
    assert edits(clone) == {}
    assert clone.index.heat().coverage.unread == 3
    assert clone.git("count-objects", "-v") == objects
    clone.git("log", "-p")
    assert edits(clone) == edits(repo)


def test_a_worktree_has_the_heat_of_its_own_branch(repo, projects):
    linked = projects("linked")
    repo.git("worktree", "add", "-q", "--detach", str(linked.root), "HEAD~1")
    assert (edits(linked)["a.py:f"], edits(repo)["a.py:f"]) == (2, 3)


def test_a_project_in_a_subfolder(project, projects, code):
    for revision in range(3):
        commit(project, {"sub/a.py": code(f=("parse", revision))})
        commit(project, {"a.py": code(f=("mean", revision))})
    inner = projects("project/sub")
    inner.write({"a.py": code(h=("parse", 2))})
    assert edits(inner, depth=3) == {"a.py:h": 3}


def test_no_git_and_no_commits(project, code):
    project.write({"a.py": code(f=("parse", 0))})
    assert edits(project) == {}
    assert project.json("heat")["coverage"]["extent"] == "no-git"
    assert project.json("history", "f")["events"] == project.json("cochange", "f")["symbols"] == []
    project.git("init", "-q")
    assert [(row.edits, row.uncommitted) for row in rows(project).values()] == [(0, True)]
    assert "nothing is committed" in project.cli("heat").err


def test_what_was_read_outlasts_the_repository(repo):
    before = edits(repo)
    shutil.rmtree(repo.root / ".git")
    assert edits(repo) == before


def test_a_read_only_index_answers_and_writes_nothing(repo):
    repo.index.reindex()
    with Index.open(repo.root, read_only=True) as index:
        assert index.heat().symbols[0].edits == 3
    assert not (repo.root / ".synapse/memory.db").exists()


def test_readings_that_make_no_sense_are_read_again(repo):
    before = edits(repo)
    with closing(sqlite3.connect(repo.root / ".synapse/memory.db")) as db, db:
        db.execute("UPDATE delta_symbols SET weight = 'heavy'")
    assert edits(repo) == before


@pytest.mark.parametrize("seed", range(2))
def test_catching_up_step_by_step_equals_a_model_and_a_fresh_reading(project, projects, code, seed):
    chance, names = random.Random(seed), [f"name{n}" for n in range(5)]
    state = {
        body: [name, 0, 1] for body, name in zip(("parse", "mean", "greet"), names, strict=False)
    }
    for step in range(1, 12):
        commit(project, {"a.py": code(**{n: (body, v) for body, (n, v, _) in state.items()})})
        expected = {f"a.py:{name}": count for name, _, count in state.values()}
        if chance.random() < 0.5:
            assert edits(project) == expected
        chosen, name = chance.choice(list(state.values())), chance.choice(names)
        for holder in state.values():
            if holder[0] == name and holder is not chosen:
                holder[0], holder[2] = chosen[0], holder[2] + 1
        chosen[:] = name, step if name == chosen[0] else chosen[1], chosen[2] + 1
    clone = projects("clone")
    clone.git("clone", "-q", str(project.root), ".")
    assert edits(project) == edits(clone) == expected


def test_the_terminal_forms(repo, code):
    commit(repo, {"a.py": code(h=("parse", 2), g=("mean", 0))}, "rename \x1b[31m")
    repo.index.reindex()
    shown = repo.cli("heat", "a.py", "--limit", 1).out
    assert "a.py:1" in shown and "4 edits" in shown and "and 2 more" in shown
    assert "1 of 4" in repo.cli("cochange", "h").out
    told = repo.cli("history", "h").out
    assert "[was a.py:f:function] rename \\u001b[31m" in told and "step 0" in told
    assert "nothing is indexed at" in repo.cli("heat", "nowhere").err


def test_code_comes_first_and_old_heat_is_readable(project, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2015-01-01T00:00:00Z")
    project.write({"a.py": "def f(): ...\n"})
    project.commit()
    monkeypatch.delenv("GIT_AUTHOR_DATE")
    others = ["app.yml", "CHANGELOG.md", "pnpm-lock.yaml"]
    for edited in range(3):
        project.write(dict.fromkeys(others[edited:], f"k: {edited}\n"))
        project.commit()
    project.index.reindex()
    files = [row.file for row in project.index.heat().symbols]
    assert list(dict.fromkeys(files)) == ["a.py", *others]
    assert [row.name for row in project.index.heat(kind="function").symbols] == ["f"]
    assert project.json("heat", "--language", "markdown")["total"] == 1
    assert "is no kind" in project.cli("heat", "--kind", "klass").err
    for command in ["heat"], ["history", "f"], ["show", "f"]:
        assert "<0.01" in project.cli(*command).out
