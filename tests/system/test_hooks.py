"""Hooks, run by real git."""

import json
import os
import shlex
import subprocess
import sys
import time

import pytest

from synapse import InvalidInputError, StorageError
from synapse.system.git.hooks import HOOKS, Hooks

LOGGER = """\
import os, sys
beside = os.path.join(os.path.dirname(sys.argv[0]), "greeting")
with open("hook.log", "a") as log:
    print(os.path.basename(sys.argv[0]), *sys.argv[1:], len(sys.stdin.read().split()),
          open(beside).read(), file=log)
"""


@pytest.fixture
def repo(project):
    project.write({"a.py": "def f(): ...\n", ".gitignore": "*.log\n"})
    project.commit()
    return project


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """Stands in for the interpreter. It logs where it ran, then lingers until the test is over."""
    log, python = tmp_path / "calls", tmp_path / "it's python"
    log.touch()
    name = shlex.quote(str(log))
    python.write_text(
        f'#!/bin/sh\n(cd "$5" && pwd -P) >> {name}\nwhile [ -f {name} ]; do sleep 0.1; done\nexit 3'
    )
    python.chmod(0o755)
    monkeypatch.setattr(
        "synapse.system.git.hooks.sys", type("sys", (), {"executable": str(python)})
    )
    yield lambda: log.read_text().splitlines()
    log.unlink()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.03)


def hook(project, name, text, mode=0o755):
    project.write({f".git/hooks/{name}": text})
    (project.root / ".git/hooks" / name).chmod(mode)


def tree(folder):
    return {
        path: (path.lstat().st_mode, os.readlink(path) if path.is_symlink() else None)
        + ((path.read_bytes(),) if path.is_file() else ())
        for path in folder.rglob("*")
    }


def test_a_commit_brings_the_index_up_to_date(repo):
    repo.index.reindex()
    assert {row["action"] for row in repo.json("hooks", "install")["hooks"]} == {"installed"}
    repo.write({"a.py": "def g(): ...\n", "synapse/__main__.py": "open('ran.log', 'w')\n"})
    repo.commit()
    head = repo.git("rev-parse", "HEAD").strip()
    state = ".synapse/db/index_state.json"
    eventually(lambda: json.loads(repo.read(state))["last_commit_hash"] == head)
    assert repo.index.symbol("g").id == "a.py:g:function"
    assert not (repo.root / "ran.log").exists()


def test_git_waits_for_nothing_and_a_shell_hook_goes_on(repo, calls):
    hook(repo, "post-commit", "#!/bin/sh -eu\nwait\necho ran > hook.log\nexit 0\n")
    Hooks(str(repo.root)).install()
    repo.commit()  # returns, though the indexer lingers
    eventually(lambda: calls() == [str(repo.root)])
    assert repo.read("hook.log") == "ran\n"


def test_each_event_reindexes(repo, calls):
    (repo.root / ".synapse").mkdir()
    repo.git("branch", "old")
    repo.commit()
    Hooks(str(repo.root)).install()
    repo.git("checkout", "-q", "old")
    eventually(lambda: len(calls()) == 1)
    repo.git("merge", "-q", "main")
    eventually(lambda: len(calls()) == 2)
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "again")
    eventually(lambda: len(calls()) == 4)


def test_a_hook_in_another_language_keeps_its_name_folder_arguments_and_input(repo, calls):
    hook(repo, "dispatch", f"#!{sys.executable}\n{LOGGER}")
    hook(repo, "greeting", "hello", 0o644)
    hook(repo, "post-rewrite", f"#!{sys.executable}\n{LOGGER}")
    (repo.root / ".git/hooks/post-commit").symlink_to("dispatch")
    Hooks(str(repo.root)).install()
    repo.git("commit", "-q", "--amend", "-m", "again")
    assert repo.read("hook.log") == "post-commit 0 hello\npost-rewrite amend 2 hello\n"


def test_a_kept_hook_decides_the_status_and_a_disabled_one_stays_so(repo, calls):
    hook(repo, "post-checkout", f"#!{sys.executable}\nraise SystemExit(7)\n")
    hook(repo, "post-commit", "#!/bin/sh\ntouch hook.log\n", 0o644)
    Hooks(str(repo.root)).install()
    repo.commit()
    assert not (repo.root / "hook.log").exists()
    with pytest.raises(subprocess.CalledProcessError):
        repo.git("checkout", "-q", "-b", "other")


def test_install_is_idempotent_and_uninstall_restores_exactly(repo):
    hook(repo, "post-commit", "#!/usr/bin/env bash\necho no final newline", 0o750)
    hook(repo, "post-merge", b"\x7fELF\0\xff", 0o700)
    (repo.root / ".git/hooks/post-rewrite").symlink_to("../../gone")
    before, hooks = tree(repo.root), Hooks(str(repo.root))
    hooks.install()
    installed = tree(repo.root)
    assert {done.action for done in hooks.install()} == {"unchanged"}
    assert tree(repo.root) == installed
    assert {done.action for done in hooks.uninstall()} == {"removed"}
    assert {done.action for done in hooks.uninstall()} == {"unchanged"}
    assert tree(repo.root) == before


def test_lines_added_after_installing_are_kept(repo):
    hooks = Hooks(str(repo.root))
    hooks.install()
    hook(repo, "post-commit", repo.read(".git/hooks/post-commit") + "echo mine > hook.log\n")
    hooks.uninstall()
    repo.commit()
    assert repo.read("hook.log") == "mine\n"
    assert "reindex" not in repo.read(".git/hooks/post-commit")


def test_hooks_path_is_honoured_and_its_folder_removed_again(repo, calls):
    repo.git("config", "core.hooksPath", "my hooks")
    hooks = Hooks(str(repo.root))
    hooks.install()
    assert sorted(os.listdir(repo.root / "my hooks")) == sorted(HOOKS)
    repo.git("commit", "-q", "--allow-empty", "-m", "empty")
    eventually(calls)
    hooks.uninstall()
    assert not (repo.root / "my hooks").exists()


def test_a_shared_folder_leaves_unindexed_repositories_alone(repo, projects, tmp_path, calls):
    other = projects("other")
    other.commit()
    for each in repo, other:
        each.git("config", "core.hooksPath", str(tmp_path / "hooks"))
    (repo.root / ".synapse").mkdir()
    Hooks(str(repo.root)).install()
    other.commit()
    repo.commit()
    eventually(calls)
    assert calls() == [str(repo.root)]


def test_projects_in_subfolders_of_a_worktree(repo, projects, calls):
    names = "one", "t'wo $(x)"
    repo.write({f"{name}/b.py": "" for name in names})
    repo.commit()
    linked = projects("linked")
    repo.git("worktree", "add", "-q", str(linked.root))
    for name in names:
        Hooks(str(linked.root / name)).install()
    linked.commit()
    eventually(lambda: sorted(calls()) == [str(linked.root / name) for name in names])
    Hooks(str(repo.root / "one")).uninstall()
    repo.commit()
    eventually(lambda: calls()[2:] == [str(repo.root / names[1])])


def test_refusals_name_their_cause(repo, projects):
    with pytest.raises(InvalidInputError, match="no git repository"):
        Hooks(str(projects("plain").root))
    hook(repo, "post-merge", "#!/usr/bin/perl\n")
    hook(repo, "post-merge.before-synapse", "#!/usr/bin/ruby\n")
    before = tree(repo.root)
    with pytest.raises(InvalidInputError, match="cannot be set aside"):
        Hooks(str(repo.root)).install()
    assert tree(repo.root) == before
    repo.git("config", "core.hooksPath", "a.py")
    with pytest.raises(StorageError, match=r"core\.hooksPath"):
        Hooks(str(repo.root)).install()
