"""Hooks, run by real git."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest

from synapse import InvalidInputError, StorageError
from synapse.system.git.hook_scripts import HOOKS
from synapse.system.git.hooks import Hooks
from tests.platforms import need, not_on_windows
from tests.waiting import until

LOGGER = """\
import os, sys
beside = os.path.join(os.path.dirname(sys.argv[0]), "greeting")
with open("hook.log", "a") as log:
    print(os.path.basename(sys.argv[0]), *sys.argv[1:], len(sys.stdin.read().split()),
          open(beside).read(), file=log)
"""


PATH = os.environ["PATH"]
pytestmark = not_on_windows("its stand-ins for programs are links and shell scripts")


@pytest.fixture(autouse=True)
def without_lfs(tmp_path, monkeypatch):
    """Git LFS on the `PATH` changes which hooks are used."""
    (tools := tmp_path / "bin").mkdir()
    for name in "git", "sh", "bash", "basename", "dirname", "sleep", "touch", "mkdir", "rmdir":
        (tools / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(tools))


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
    until(lambda: json.loads(repo.read(state))["last_commit_hash"] == head)
    assert repo.index.symbol("g").id == "a.py:g:function"
    assert not (repo.root / "ran.log").exists()


def test_git_waits_for_nothing_and_a_shell_hook_goes_on(repo, calls):
    hook(repo, "post-commit", "#!/bin/sh -eu\nwait\necho ran > hook.log\nexit 0\n")
    Hooks(str(repo.root)).install()
    repo.commit()  # returns, though the indexer lingers
    until(lambda: calls() == [str(repo.root)])
    assert repo.read("hook.log") == "ran\n"


def test_each_event_reindexes(repo, calls):
    (repo.root / ".synapse").mkdir()
    repo.git("branch", "old")
    repo.commit()
    Hooks(str(repo.root)).install()
    repo.git("checkout", "-q", "old")
    until(lambda: len(calls()) == 1)
    repo.git("merge", "-q", "main")
    until(lambda: len(calls()) == 2)
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "again")
    until(lambda: len(calls()) == 4)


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
    until(calls)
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
    until(calls)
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
    until(lambda: sorted(calls()) == [str(linked.root / name) for name in names])
    Hooks(str(repo.root / "one")).uninstall()
    repo.commit()
    until(lambda: calls()[2:] == [str(repo.root / names[1])])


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


LEFTHOOK = "post-commit:\n  commands:\n    log:\n      run: echo ran >> hook.log\n"
PRE_COMMIT = """\
repos:
- repo: local
  hooks:
  - {id: log, name: log, entry: sh -c 'echo ran >> hook.log', language: system,
     stages: [post-commit], always_run: true}
"""
MANAGERS = {
    "husky": (["husky"], {".husky/post-commit": "echo ran >> hook.log\n"}),
    "lefthook": ([sys.executable, "-m", "lefthook", "install"], {"lefthook.yml": LEFTHOOK}),
    "pre-commit": (
        [sys.executable, "-m", "pre_commit", "install", "-t", "post-commit"],
        {".pre-commit-config.yaml": PRE_COMMIT},
    ),
    "git-lfs": (["git-lfs", "install", "--local"], {}),
}


def set_up(manager, repo, monkeypatch):
    """Commit a manager's configuration, and give the function that installs its hooks."""
    command, files = MANAGERS[manager]
    need(command[0], path=PATH)
    if manager == "git-lfs":
        monkeypatch.setenv("PATH", PATH)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(repo.root.parent / "cache"))
    repo.write(files)
    repo.commit()
    env = os.environ | {"PATH": PATH}
    return lambda: subprocess.run(command, cwd=repo.root, env=env, check=True, capture_output=True)


def commit_an_edit(repo, calls):
    repo.write({"a.py": repo.read("a.py") + "x = 1\n"})
    repo.git("commit", "-qam", "edit")
    until(calls)


@pytest.mark.parametrize("manager", MANAGERS)
def test_a_manager_and_we_do_not_touch_each_others_hooks(manager, repo, calls, monkeypatch):
    install = set_up(manager, repo, monkeypatch)
    install()
    hooks, before = Hooks(str(repo.root)), tree(repo.root)
    (ours,) = hooks.install()
    assert [path for path in before if before[path] != tree(repo.root)[path]] == [
        repo.root / ".git/config"
    ]
    install()
    assert hooks.problem() is None and not repo.git("--no-optional-locks", "status", "-s")
    commit_an_edit(repo, calls)
    assert manager == "git-lfs" or repo.read("hook.log") == "ran\n"
    hooks.uninstall()
    assert not os.path.exists(ours.path)


@pytest.mark.parametrize("manager", MANAGERS)
def test_a_manager_that_comes_later_is_noticed_or_does_no_harm(manager, repo, calls, monkeypatch):
    install = set_up(manager, repo, monkeypatch)
    Hooks(str(repo.root)).install()
    install()
    hooks = Hooks(str(repo.root))
    assert bool(hooks.problem()) == (manager in ("husky", "lefthook"))
    hooks.install()
    assert hooks.problem() is None
    assert not [*repo.root.glob(".git/hooks/*.old"), *repo.root.glob(".git/hooks/*.legacy")]
    commit_an_edit(repo, calls)


def test_no_path_of_this_machine_gets_into_the_work_tree(repo, calls, tmp_path):
    repo.git("config", "core.hooksPath", ".githooks")
    Hooks(str(repo.root)).install()
    assert str(tmp_path) not in repo.read(".githooks/post-commit")


def test_a_tracked_hook_is_left_alone_and_a_rebase_reindexes_once(repo, calls):
    repo.write({".githooks/post-merge": "#!/bin/sh\n"})
    for name in "abc":
        repo.write({f"{name}.txt": ""})
        repo.commit()
    repo.git("config", "core.hooksPath", ".githooks")
    assert [done.name for done in Hooks(str(repo.root)).install()] == ["post-index-change"]
    repo.git("rebase", "-q", "--force-rebase", "HEAD~2")
    until(lambda: calls() and not list(repo.root.glob(".git/synapse-*")))
    assert calls() == [str(repo.root)]


def test_doctor_notices_hooks_that_are_gone(repo):
    repo.index.reindex()
    repo.cli("hooks", "install")
    assert repo.index.doctor().healthy
    shutil.rmtree(repo.root / ".git/hooks")
    done = repo.cli("doctor")
    assert done.status == 1 and "hooks: git no longer reindexes from post-commit" in done.out
    repo.cli("hooks", "uninstall")
    assert Hooks(str(repo.root)).problem() is None
