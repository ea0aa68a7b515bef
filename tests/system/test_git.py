"""What is read from git, and what git is never made to do."""

import json
import os

import pytest

from synapse import InvalidInputError
from synapse.system.git.files import blob_sizes, read_blobs, work_tree_differences
from synapse.system.git.revisions import resolve
from tests.platforms import not_on_windows, symlink


def differences(root):
    found = work_tree_differences(str(root), resolve(str(root), "HEAD"))
    return {f.path: (f.before is not None, f.exists) for f in found}


def test_revisions(project):
    root = str(project.root)
    with pytest.raises(InvalidInputError, match="no git repository"):
        resolve(root, "HEAD")
    project.git("init", "-q", "-b", "main")
    assert resolve(root, "HEAD") is None
    project.commit("first")
    first = project.git("rev-parse", "HEAD").strip()
    project.git("tag", "-a", "v1", "-m", "v1")
    project.commit()
    project.git("checkout", "-q", "-b", "topic", "v1")
    project.commit("aside")
    for spelling in "v1", "HEAD~1", first[:8], "main...", "topic...main", ":/first":
        assert resolve(root, spelling) == first
    for wrong in "", "nope", "--output=x", "^main", "main..topic", "HEAD^{tree}", "a\0b", "@{u}":
        with pytest.raises(InvalidInputError, match="names no commit"):
            resolve(root, wrong)


@not_on_windows("a name there has no colon and no line break")
def test_differences_of_a_subfolder(project):
    names = "same", "touched", "crlf", "edited", "gone", "unstaged", "-o é\n:"
    project.write({f"sub/{n}": f"{n}\n" for n in names} | {"out": "", ".gitignore": "*.log"})
    project.commit()
    project.git("rm", "-q", "--cached", "sub/unstaged")
    project.write({"sub/staged": "1"})
    project.git("add", "sub/staged")
    project.write({"sub/edited": "2", "sub/gone": None, "sub/-o é\n:": "3", "sub/new/x": "4"})
    project.write({"sub/crlf": "crlf\r\n", "out": "5", "sub/a.log": "6"})
    os.utime(project.root / "sub/touched", (1, 1))
    symlink(project.root / "sub/link", "same")
    assert differences(project.root / "sub") == {
        "edited": (True, True),
        "gone": (True, False),
        "-o é\n:": (True, True),
        "staged": (False, True),
        "new/x": (False, True),
    }


def test_blobs_are_read_in_a_batch(project):
    contents = {"a": b"", "b": b"x blob 3\n\0\xff\n"}
    project.write(contents)
    project.commit()
    blobs = {project.git("rev-parse", f"HEAD:{n}").strip(): data for n, data in contents.items()}
    sizes = blob_sizes(str(project.root), [*blobs, "1" * 40])
    assert sizes == {blob: len(data) for blob, data in blobs.items()}
    assert read_blobs(str(project.root), sizes) == blobs


def test_no_configured_program_runs_and_no_hook_variable_misleads(project, tmp_path, monkeypatch):
    project.write({"a.py": "x = 1\n", ".gitattributes": "*.py filter=a=b diff=d\n"})
    project.commit()
    os.utime(project.root / ".git/index", (1, 1))  # so git must look into the files
    for key in "filter.a=b.clean", "core.fsmonitor", "diff.external", "diff.d.textconv":
        project.git("config", key, f"touch {tmp_path}/ran; cat")
    project.git("config", "filter.a=b.required", "true")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    assert differences(project.root) == {}
    project.save({"a.py": "x = 2\n"})
    assert project.index.heat().symbols[0].uncommitted
    assert not (tmp_path / "ran").exists()


def test_an_inherited_git_dir_does_not_lend_its_commit(project, projects, monkeypatch):
    other = projects("other")
    other.commit("elsewhere")
    project.write({"a.py": ""})
    project.commit()
    project.git("pack-refs", "--all")  # so that git has to be asked
    own = project.git("rev-parse", "HEAD").strip()
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    project.index.reindex()
    assert json.loads(project.read(".synapse/db/index_state.json"))["last_commit_hash"] == own
    assert project.index.changes().commit == own
