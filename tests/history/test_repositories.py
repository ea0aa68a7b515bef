"""History and `changes` across submodules, folders of clones and Git LFS."""

import os
import shutil

import pytest

from synapse import InvalidInputError
from tests.platforms import need

USE = "from dep.lib import parse\n\n\ndef go():\n    return parse('')\n"


@pytest.fixture
def library(projects, code):
    made = projects("library")
    for revision in 1, 2:
        made.write({"lib.py": code(parse=("parse", revision))})
        made.commit(f"parse {revision}")
    return made


def ids(rows):
    return [row.id for row in rows]


def test_a_submodule_has_history_and_is_compared_with_its_recorded_commit(
    project, projects, library, code
):
    project.commit("empty")
    project.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "dep")
    project.save({"use.py": USE})
    assert "dep/lib.py:parse:function" in ids(project.index.changes().added)
    project.commit()
    assert not project.index.changes().added
    events = project.index.history("parse").events
    assert [event.commit for event in events] == library.git("rev-list", "HEAD").split()

    project.save({"dep/lib.py": code(read=("parse", 2))})
    assert project.index.history("read").edits == 2
    assert "use.py:go:function" in ids(project.index.changes().broken)
    projects("project/dep").commit("rename")
    assert "use.py:go:function" in ids(project.index.changes().broken)
    project.commit()
    assert not project.index.changes().broken
    assert ids(project.index.changes("HEAD~1").renamed) == ["dep/lib.py:read:function"]

    project.git("update-index", "--cacheinfo", f"160000,{'1' * 40},dep")
    project.git("commit", "-qm", "a commit that was never fetched")
    assert ("dep/", "base-unread") in {
        (d.path, d.code) for d in project.index.changes().diagnostics
    }


def test_a_removed_submodule_takes_its_symbols_along(project, library):
    project.commit("empty")
    project.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "dep")
    project.save({"use.py": USE})
    project.commit()

    def changes(revision="HEAD"):
        project.index.reindex()
        return project.index.changes(revision, partners=False)

    project.git("mv", "dep", "moved")
    assert "moved/lib.py:parse:function" in ids(changes().renamed)
    project.git("mv", "moved", "dep")
    project.git("rm", "-qf", "dep")
    assert "use.py:go:function" in ids(changes().broken)
    project.commit()
    assert not changes().removed
    assert "dep/lib.py:parse:function" in ids(changes("HEAD~1..HEAD").removed)

    project.write({"dep/lib.py": library.read("lib.py")})
    vendored = changes("HEAD~1")
    assert not (vendored.added or vendored.removed or vendored.changed)
    shutil.rmtree(project.root / ".git/modules")
    assert ("dep/", "base-unread") in {(d.path, d.code) for d in changes("HEAD~1").diagnostics}


def test_clones_that_share_commits_keep_their_own_heat(project, projects, library, code):
    for name in "one", "t wo":
        project.git("clone", "-q", str(library.root), name)
    project.write({"loose.py": "", "t wo/lib.py": code(parse=("parse", 3))})
    projects("project/t wo").commit()
    project.save({"one/lib.py": code(parse=("parse", 4))})
    for _ in "read", "stored":
        heat = project.index.heat()
        rows = {
            row.file: (row.edits, row.uncommitted) for row in heat.symbols if row.name == "parse"
        }
        assert rows == {"one/lib.py": (2, True), "t wo/lib.py": (3, False)}
        assert (heat.coverage.commits, heat.coverage.extent) == (5, "complete")
    assert ids(project.index.changes().changed) == ["one/lib.py:parse:function"]
    assert "each clone's commit" in project.cli("changes").out
    earlier = project.index.changes("HEAD~2")
    assert "t wo/lib.py:parse:function" in ids(earlier.changed)
    assert [d.path for d in earlier.diagnostics] == ["one/"]
    with pytest.raises(InvalidInputError, match="names no commit"):
        project.index.changes("nope")


def test_authors_are_as_the_mailmap_has_them_now(library):
    library.index.reindex()
    assert {event.author for event in library.index.history("parse").events} == {"Test"}
    library.write({".mailmap": "Tess Ting <test@example.com>\n"})
    assert {event.author for event in library.index.history("parse").events} == {"Tess Ting"}


def test_a_pointer_of_lfs_is_never_taken_for_source(project, code):
    need("git-lfs")
    project.commit()
    project.git("lfs", "install", "--local")
    project.git("lfs", "track", "*.py")
    project.write({"a.py": code(parse=("parse", 1), mean=("mean", 1)), "b.py": "b = 1\n"})
    project.commit()
    os.utime(project.root / "b.py", (1, 1))
    project.save({"a.py": code(parse=("parse", 2), mean=("mean", 1))})
    changes = project.index.changes()
    assert ids(changes.changed) == ["a.py:parse:function"] and not changes.added
    assert project.index.history("mean").edits == 1

    shutil.rmtree(project.root / ".git/lfs/objects")
    changes = project.index.changes()
    assert not changes.added
    assert [(d.path, d.code) for d in changes.diagnostics] == [("a.py", "base-unread")]
    project.save({"b.py": project.git("cat-file", "blob", "HEAD:b.py")})
    assert [d.code for d in project.index.status().diagnostics] == ["lfs-pointer"]
