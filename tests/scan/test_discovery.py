"""Which files belong to a project, held against real git."""

import os
import random
import shutil
import subprocess

import pytest

from synapse.scan.discovery import walk

NAMES = ["a", "b.py", "ab.py", "B.PY", "build", "Build", "x y", "#c", "[d]"]
PATTERNS = [
    *("a", "/a", "a/", "!a", "*.py", "!b.py", "?b.py", "a/**", "**/build", "a/**/b.py", "*", "!*/"),
    *("[a-b].py", "[!a]*", "x\\ y ", "\\#c", "#c", "\\[d]", "build/*", "a*b*", "[[:alpha:]]"),
]


def found(project):
    return {path for path, _ in walk(str(project.root)) if path.endswith(".py")}


def empty(*paths):
    return dict.fromkeys(paths, "")


def test_the_files_are_those_that_git_lists(project):
    rng = random.Random(3)
    paths = sorted({"/".join(rng.choices(NAMES, k=3)) for _ in range(200)})
    project.write(empty(*paths))
    project.git("init", "-q")
    project.git("--literal-pathspecs", "add", *rng.sample(paths, 12))
    for turn in range(40):
        if turn == 25:
            project.git("config", "core.ignoreCase", "true")
            project.git("read-tree", "--empty")  # or git would take `Build` for a tracked `build`
        rules = [".gitignore", "a/.gitignore", ".git/info/exclude"]
        project.write({path: "\n".join(rng.sample(PATTERNS, 3)) for path in rules})
        listed = project.git("-c", "core.excludesFile=", "ls-files", "-zco", "--exclude-standard")
        assert {path for path, _ in walk(str(project.root))} == set(listed.split("\0")) - {""}


def test_our_ignore_file_hides_what_is_tracked_and_no_gitignore_brings_it_back(project):
    project.write(empty("build/kept.py", "build/hidden.py", "gen/a.py"))
    project.commit()
    project.write({".gitignore": "build/\n", "build/junk.py": "", "gen/.gitignore": "!a.py"})
    project.write({".synapseignore": "hidden.py\na.py\n"})
    assert found(project) == {"build/kept.py"}


def test_a_tracked_file_is_found_from_a_root_below_the_top(projects):
    outer, inner = projects("outer"), projects("outer/inner")
    inner.write(empty("gen/kept.py"))
    outer.commit()
    outer.write({".gitignore": "gen\n", "inner/gen/junk.py": ""})
    assert found(inner) == {"gen/kept.py"}


def test_a_clone_inside_follows_its_own_rules_and_ours(projects):
    outer, inner = projects("outer"), projects("outer/dep")
    outer.write({".gitignore": "a.py\n", ".synapseignore": "b.py\n"})
    outer.commit()
    inner.write(empty("a.py", "b.py", "c.py"))
    inner.commit()
    inner.write({".git/info/exclude": "c.py\nd.py\n", "d.py": ""})
    assert found(outer) == {"dep/a.py", "dep/c.py"}


def test_a_second_checkout_is_left_out_but_an_only_one_is_not(projects):
    folder, clone, tasks = projects("all"), projects("all/one"), projects("tasks")
    clone.write(empty("a.py"))
    clone.commit()
    for place in ".agent/x", "../beside", "../../tasks/only":
        clone.git("worktree", "add", "-q", "--detach", place)
    assert (found(clone), found(folder), found(tasks)) == ({"a.py"}, {"one/a.py"}, {"only/a.py"})
    shutil.rmtree(clone.root / ".git/worktrees")
    assert found(clone) == {"a.py"}
    clone.write({".synapseignore": "!.agent/x/"})
    assert found(clone) == {"a.py", ".agent/x/a.py"}


def test_without_git_the_ignore_files_still_apply(project, monkeypatch):
    project.write({".gitignore": "b.py"} | empty("a.py", "b.py"))
    project.commit()
    monkeypatch.setenv("PATH", "")
    assert found(project) == {"a.py"}


def test_a_save_asks_git_nothing(project, monkeypatch):
    project.write(empty("a.py", "gen/b.py"))
    project.commit()
    project.write({".gitignore": "gen"})
    found(project)
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("git was run"))
    saved = ["a.py", "gen/b.py"]
    assert sorted(path for path, _ in walk(str(project.root), saved)) == saved


def test_an_update_of_any_path_equals_a_full_index(project):
    project.write(empty("a.py", "env/a.py", "conda/lib/a.py", "x.py", "pkg/a.py", "gen/a.py"))
    project.write({".gitignore": "gen"})
    project.commit()
    project.index.reindex()

    def update(path, files):
        assert project.index.update([path]).files.total == files, path
        assert not project.index.is_stale(), path

    project.write(empty("env/pyvenv.cfg"))
    update("env/pyvenv.cfg", 4)
    project.write(empty("conda/conda-meta/history"))
    update("conda/conda-meta/history", 3)
    project.write({"env/pyvenv.cfg": None})
    update("env/pyvenv.cfg", 4)
    project.git("add", "-f", "gen/a.py")
    update("gen/a.py", 5)
    project.git("rm", "-q", "--cached", "gen/a.py")
    update(".git/index", 4)
    project.write({"x.py": None})
    project.write(empty("x.py/y.py"))
    update("x.py/y.py", 4)
    project.write({"pkg/b.py": ""})
    project.index.reindex()
    shutil.rmtree(project.root / "pkg")
    update("pkg/a.py", 3)
    project.write(empty(os.fsdecode(b"caf\xe9.py")))
    update(os.fsdecode(b"caf\xe9.py"), 4)


def test_an_empty_index_says_why(project):
    project.write({"a.txt": "", "b.log": "", ".gitignore": "*.log\nsrc/\n"})
    assert "no file in a language" in project.cli("reindex").err
    project.write(empty("src/a.py", "env/pyvenv.cfg"))
    said = project.cli("search", "a").err
    assert "env/ (it is installed code), src/ (.gitignore ignores it)" in said


def test_a_root_above_the_current_folder_is_explained(project):
    project.write({".gitignore": "/code\n"} | empty("code/shop/a.py", "src/a.py"))
    project.commit()
    assert f"root is {project.root}" in project.cli("-C", "src", "reindex").err
    assert not project.cli("-C", "src", "reindex").err
    said = project.cli("-C", "code/shop", "status").err
    assert "code/ is left out, since .gitignore ignores it" in said and "reindex ." in said
