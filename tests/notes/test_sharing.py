"""Runes that a team shares through `.runes/`."""

import queue
import re
import shutil
import zlib
from base64 import b64encode

import pytest
from msgspec import msgpack
from msgspec.structs import replace

from synapse import Index, InvalidInputError, StorageError
from synapse.lineage.fingerprint import Anchor, decode_anchor
from tests.lineage.bodies import MEAN, PARSE, function
from tests.notes.shop import cloned, file_of, module, places, worktree
from tests.platforms import symlink


@pytest.fixture
def team(shop):
    shop.commit()
    shop.index.sigils.add("Both", ["a", "b"])
    shop.index.memory.share()
    shop.commit()
    return shop


def sharing(project):
    return {rune.text: rune.shared for rune in project.index.runes.list()}


def rune_id(project, text):
    return file_of(project, text).stem


def pull(project, source):
    project.git("pull", "-q", "--no-rebase", "--no-edit", source.root, "main")
    project.index.reindex()


def test_a_clone_has_them_and_only_a_change_to_a_rune_writes(team, projects):
    clone = cloned(team, projects("clone"))
    assert clone.cli("rune", "check").status == 0
    assert clone.index.runes.list() == team.index.runes.list()
    assert clone.index.sigils.list() == team.index.sigils.list()
    assert clone.index.status().files == 1
    clone.save({"m.py": module("c").replace("dict(", "list(")})
    assert places(clone) == {"parses": "c?", "averages": "b"}
    assert clone.git("status", "--porcelain") == " M m.py\n"
    assert [rune["symbol"] for rune in clone.json("rune", "confirm", "--all")["runes"]] == [
        "m.py:c:function"
    ]
    assert "symbol: m.py:c:function\n" in file_of(clone, "parses").read_text()


def test_git_merges_an_edit_with_a_confirmation_and_a_deletion(team, projects):
    clone = cloned(team, projects("clone"))
    clone.index.reindex()
    team.save({"m.py": module("c").replace("dict(", "list(")})
    team.index.runes.confirm(rune_id(team, "parses"))
    team.commit()
    clone.index.runes.edit(rune_id(clone, "parses"), "parses well")
    clone.index.runes.remove(rune_id(clone, "averages"))
    clone.index.sigils.edit("Both", title="One", remove=["b"])
    clone.commit()
    pull(team, clone), pull(clone, team)
    for project in team, clone:
        assert places(project) == {"parses well": "c"}
        assert [(s.title, s.members) for s in project.index.sigils.list()] == [
            ("One", ("m.py:c:function",))
        ]


def test_a_fresh_clone_follows_what_colleagues_did_without_synapse(team, projects):
    lines = PARSE.split("\n")
    team.write({"m.py": module("c")})
    for number in range(len(lines) - 1):  # in the end, nothing of it is left
        team.commit()
        lines[number] = f"    other_{number} = thing_{number}.call_{number}(extra_{number})"
        team.write({"m.py": function("c", "\n".join(lines)) + function("b", MEAN)})
    team.commit()
    team.write({"m.py": function("b", MEAN), "lib/n.py": function("d", "\n".join(lines))})
    team.commit()
    fresh = cloned(team, projects("fresh"))
    fresh.index.reindex()
    assert places(fresh) == {"parses": "d?", "averages": "b"}

    shallow = cloned(team, projects("shallow"), "--depth=1")
    done = shallow.cli("rune", "check")
    assert done.status == 1 and "parses" in done.out and "git fetch --unshallow" in done.err
    assert places(shallow) == {"parses": None, "averages": "b"}
    assert "git fetch --unshallow" in shallow.cli("rune", "check").err
    shallow.git("fetch", "-q", "--unshallow")
    assert places(shallow) == places(fresh)


def test_a_bad_file_is_named_and_left_alone_and_costs_its_own_rune(team):
    file = file_of(team, "parses")
    good = file.read_text()
    file.write_text(bad := good.replace("parses", "<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> b"))
    symlink(team.root / ".runes/link.md", file_of(team, "averages"))
    team.write({".runes/README.md": "Ours.", ".runes/later/kind.md": "?", ".runes/\x1b[2J.md": ""})
    done = team.cli("rune", "check")
    assert done.status == 1 and f".runes/{file.name}: it has a merge conflict" in done.out
    assert "\x1b" not in done.out + done.err
    assert len(team.index.runes.check().unread) == 3
    assert places(team) == {"averages": "b"}
    with pytest.raises(InvalidInputError, match="mend that file"):
        team.index.runes.remove(file.stem)
    assert file.read_text() == bad
    file.write_text(good)
    assert places(team) == {"parses": "a", "averages": "b"}


def test_an_odd_anchor_costs_no_other_rune(team):
    content = file_of(team, "parses").read_text()
    (stored,) = re.findall(r'"anchor":"(.*?)"', content)
    was = replace(decode_anchor(stored).fingerprint, id="gone.py:z:function")
    oddities = {
        "before": ":",
        "after": "no id",
        "name": "",
        "language": "klingon",
        "head": -(2**40),
        "members": (-1,),
        "code": "",
        "text": b"\xff(",
        "name_at": 10**9,
    }
    for field, value in oddities.items():
        packed = zlib.compress(msgpack.encode(Anchor(replace(was, **{field: value}))))
        odd = content.replace(stored, f"2:{b64encode(packed).decode()}").replace("parses", field)
        team.write({f".runes/{field}.md": odd.replace("m.py:a:", "gone.py:z:")})
    team.save({"m.py": function("b", MEAN), "n.py": module("y", "x")})
    assert places(team).items() >= {"parses": "y", "averages": "b"}.items()
    assert len(places(team)) + len(team.index.runes.check().unread) == 2 + len(oddities)


def test_edits_by_hand(team):
    file = file_of(team, "parses")
    file.write_text(file.read_text().replace("m.py:a:", "m.py:b:").replace("parses", "moved"))
    file_of(team, "averages").unlink()
    team.write({".runes/new.md": "---\nformat: 1\nkind: rune\nsymbol: m.py:a:function\n---\nfresh"})
    assert places(team) == {"moved": "b?", "fresh": "a?"}
    team.index.runes.confirm_all(["new", file.stem])
    shutil.rmtree(team.root / ".synapse")
    team.index.reindex()
    assert places(team) == {"moved": "b", "fresh": "a"}


def test_what_was_never_committed_is_private_while_its_file_is_away(team):
    draft = team.index.runes.add("a", "draft")
    team.index.runes.add("a", "mine", private=True)
    team.git("stash", "-qu")
    assert draft.id in team.cli("rune", "list").err
    assert sharing(team) == {"parses": True, "averages": True, "draft": False, "mine": False}
    team.index.runes.edit(draft.id, "draft, edited")
    team.git("stash", "pop", "-q")
    assert sharing(team).items() >= {"draft": True, "draft, edited": False}.items()
    file_of(team, "parses").unlink()
    team.git("clean", "-xdfq")
    team.index.reindex()
    assert sharing(team) == {
        "averages": True,
        "draft": False,
        "draft, edited": False,
        "mine": False,
    }


def test_each_worktree_has_the_shared_runes_of_its_own_checkout(team, projects):
    other = worktree(team, projects("other"))
    mine = other.index.runes.add("a", "mine", private=True)
    other.index.runes.remove(rune_id(other, "averages"))
    assert sharing(team) == {"parses": True, "averages": True, "mine": False}
    other.index.runes.share([mine.id])
    assert sharing(team) == {"parses": True, "averages": True}
    assert sharing(other) == {"parses": True, "mine": True}
    other.index.close()
    team.git("worktree", "remove", "--force", other.root)
    assert sharing(team) == {"parses": True, "averages": True, "mine": False}


def test_earlier_runes_stay_private_when_the_folder_arrives(team):
    team.git("checkout", "-q", "HEAD~1")
    team.index.reindex()
    assert not team.index.runes.add("a", "earlier").shared
    team.git("checkout", "-q", "main")
    assert sharing(team) == {"parses": True, "averages": True, "earlier": False}
    assert not team.git("status", "--porcelain")


def test_an_imported_id_never_names_a_file(shop):
    line = next(shop.index.memory.export())
    (known,) = (rune.id for rune in shop.index.runes.list() if rune.id in line)
    shop.write({"dump": line.replace(known, "../../outside")})
    shop.index.memory.import_(shop.root / "dump")
    shared = shop.index.memory.share().runes
    assert {file.stem for file in shop.root.glob(".runes/*.md")} == {rune.id for rune in shared}
    assert len(shared) == 3


def test_a_linked_folder_is_not_followed(shop, tmp_path):
    (tmp_path / "outside").mkdir()
    symlink(shop.root / ".runes", tmp_path / "outside")
    assert not shop.index.runes.add("a", "third").shared
    with pytest.raises(StorageError, match="symbolic link"):
        shop.index.memory.share()


def test_sharing_into_an_ignored_folder_is_told(shop):
    shop.write({".gitignore": ".*\n"})
    shop.commit()
    assert "git ignores .runes/" in shop.cli("memory", "share").err


def test_a_subscriber_hears_of_runes_whoever_changes_them(team, projects):
    other, heard = worktree(team, projects("other")), queue.Queue()

    def news():
        update = heard.get(timeout=60)
        return [(r.text, r.status) for r in update.runes], [r.text for r in update.removed_runes]

    with Index.open(team.root) as listener:
        listener.subscribe(heard.put)
        mine = other.index.runes.add("a", "mine", private=True)
        assert news() == ([("mine", "current")], [])
        team.index.runes.remove(mine.id)
        assert news() == ([], ["mine"])
        file = file_of(team, "averages")
        file.with_suffix(".new").write_text(file.read_text().replace("averages", "by hand"))
        file.with_suffix(".new").replace(file)
        assert news() == ([("by hand", "current")], [])
        team.save({"m.py": "\n" + module().replace("dict(", "list(")})
        assert news() == ([("parses", "stale")], [])
