"""Runes through branches and worktrees: home again, and never current on a guess."""

import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from synapse.lineage.fingerprint import Anchor, fingerprints
from synapse.memory import bindings, seen, tables
from tests.lineage.bodies import PARSE, A, B, function
from tests.notes.shop import module, places, worktree

STUB = "def {}(doc):\n    raise NotImplementedError\n"


def switch(project, *where):
    project.git("checkout", "-q", *where)
    project.index.reindex()
    return places(project)


@pytest.mark.parametrize("written", ["before its commit", "after its commit"])
def test_a_twin_on_another_branch_is_not_followed(project, written):
    project.write({"keep.py": B})
    project.commit()
    for name in "mail", "pay":
        project.git("checkout", "-qb", name, "main")
        project.save({f"{name}.py": function(name, PARSE)})
        if name == "mail" or written == "after its commit":
            project.commit()
    project.index.runes.add("pay.py:1", "parses")
    project.commit()
    assert switch(project, "mail") == {"parses": None}
    project.git("merge", "-q", "pay")
    project.index.reindex()
    assert places(project) == {"parses": "pay"}


def test_two_branches_that_renamed_it_are_both_followed(shop):
    shop.commit()
    for name in "cd":
        shop.git("checkout", "-qb", name, "main")
        shop.write({"m.py": B, f"{name}.py": function(name, PARSE)})
        shop.commit()
    for name in "d", "c", "d":
        assert switch(shop, name)["parses"] == name


def test_an_amended_commit_is_an_edit(shop):
    shop.commit()
    shop.index.reindex()
    shop.write({"m.py": B, "n.py": function("c", PARSE)})
    shop.git("add", "-A")
    shop.git("commit", "-q", "--amend", "-m", "again")
    shop.index.reindex()
    assert places(shop)["parses"] == "c"


def test_a_rune_away_from_its_anchor_comes_back_from_an_old_commit(project):
    project.write({"m.py": "print 'old'\nx = = 1\n" + B})
    project.commit()
    project.save({"m.py": module()})
    project.index.runes.add("a", "parses")
    project.save({"m.py": "x = = 1\ny = = 2\n" + B, "n.py": function("c", PARSE)})
    project.commit()
    project.save({"n.py": function("c", PARSE.replace("dict(", "list("))})
    project.commit()
    assert places(project) == {"parses": "c?"}
    assert switch(project, "main~2") == {"parses": None}
    assert switch(project, "main") == {"parses": "c?"}


def test_it_goes_home_from_a_copy(shop):
    for files in {"m.py": B, "old.py": A}, {"m.py": module()}:
        shop.save(files)
    assert shop.index.runes.search("parses")[0].symbol == "m.py:a:function"


def test_a_follow_on_thin_evidence_is_stale_until_confirmed_or_undone(project, projects):
    project.save({"m.py": B + STUB.format("export_pdf")})
    project.index.runes.add("export_pdf", "stub")
    project.save({"m.py": B + STUB.format("send_mail")})
    project.save({"m.py": None, "n.py": B + STUB.format("send_mail")})
    assert places(project) == {"stub": "send_mail?"}
    other = projects("other")
    other.save({"n.py": project.read("n.py"), "dump": project.cli("memory", "export").out})
    other.index.memory.import_(other.root / "dump")
    assert places(other) == {"stub": "send_mail?"}
    other.index.runes.confirm_all()
    assert places(other) == {"stub": "send_mail"}
    project.save({"m.py": B + STUB.format("export_pdf"), "n.py": None})
    assert places(project) == {"stub": "export_pdf"}
    for text in B, B + STUB.format("later"):
        project.save({"m.py": text})
    assert places(project) == {"stub": None}


def test_an_import_passes_over_twins_of_any_name_and_kind(project, projects):
    kind = "class Settings:\n    def load(self):\n        return read_env(self.prefix, True)\n"
    kept = {"blog.py": function("about", PARSE), "mail/s.py": kind}
    project.save(kept | {"shop.py": function("checkout", PARSE), "billing/s.py": kind})
    for place in "shop.py:1", "billing/s.py:1":
        project.index.runes.add(place, place)
    other = projects("other")
    other.save(kept | {"dump": project.cli("memory", "export").out})
    other.index.memory.import_(other.root / "dump")
    assert places(other) == {"shop.py:1": None, "billing/s.py:1": None}


def test_a_broken_file_shows_a_rune_on_its_own_overload(project):
    old, new = "  void put(int x) { s.addInt(x, 1); }\n", "  void put(long y) { log.warn(y); }\n"
    project.save({"A.java": f"class A {{\n{old}}}\n"})
    project.index.runes.add("A.java:2", "ints")
    project.save({"A.java": f"class A {{\n{new}{old}  void x( {{\n}}\n"})
    assert project.index.show("A.java:2").runes == ()
    assert [(r.line, r.status) for r in project.index.show("A.java:3").runes] == [(3, "current")]


@pytest.mark.parametrize(
    "wrapper", ["useLock({})", "memo(useCallback({}, [a]))", "xs.reduce({}, 0)"]
)
def test_a_function_that_gains_a_wrapper_keeps_its_runes(project, wrapper):
    handlers = "async (x: number) => { if (!x) return; await send(x) }", "() => go()"

    def source(form):
        lines = [f"const h{n} = {form.format(text)}\n" for n, text in enumerate(handlers)]
        inner = "" if "reduce" in form else "".join(lines)
        return f"{''.join(lines)}export function Form() {{\n{inner}h0(1), h1()\n}}\n"

    project.save({"ui.ts": source("{}")})
    names = ["h0", "h1"] if "reduce" in wrapper else ["h0", "h1", "Form.h0", "Form.h1"]
    for name in names:
        project.index.runes.add(f"ui.ts:{name}:function", name)
    project.save({"ui.ts": source(wrapper)})
    assert places(project) == {name: f"{name}?" for name in names}


def test_ids_that_new_rules_give_to_the_same_bytes_are_followed(shop):
    with closing(sqlite3.connect(shop.root / ".synapse/memory.db")) as db, db:
        outline, source = seen.outline(db, "m.py"), seen.source(db, "m.py")
        outline[1] = replace(outline[1], id="m.py:z:constant", end=outline[1].end - 9)
        seen.keep(db, "m.py", outline, source)
        (was,) = fingerprints(outline, source, ["m.py:z:constant"])
        (row,) = bindings.attached_to(db, ["m.py:a:function"])
        tables.put(db, bindings.anchored(row, Anchor(was)))
        seen.set_circumstances(db, seen.Circumstances(rules="those of an earlier release"))
    assert places(shop) == {"parses": "a", "averages": "b"}


def test_worktrees_have_one_set_of_runes_and_each_its_own_bindings(shop, projects):
    shop.commit()
    other = worktree(shop, projects("other"))
    other.save({"m.py": module("c").replace("dict(", "list(")})
    parses, averages = shop.index.runes.list()
    shop.index.runes.edit(parses.id, "edited")
    shop.index.runes.remove(averages.id)
    assert (places(shop), places(other)) == ({"edited": "a"}, {"edited": "c?"})
    other.index.runes.confirm(parses.id)
    for project in shop, other:
        project.index.sigils.add("One", ["b"])
    for _ in "before", "after":
        assert (places(shop), places(other)) == ({"edited": "a?"}, {"edited": "c"})
        assert len(shop.index.sigils.list()) == 1
        for project in shop, other:
            project.git("clean", "-xdfq")
            project.index.reindex()
    other.index.runes.move(parses.id, "b")
    assert places(shop) == {"edited": "b"}


def test_a_moved_and_cleaned_project_is_told_where_its_runes_are(project, projects):
    project.write({"svc/m.py": module(), "unrelated/x.py": "x = 1\n"})
    project.commit()
    old = projects("project/svc")
    old.index.reindex()
    old.index.runes.add("a", "parses")
    assert "merge" not in project.cli("reindex", "unrelated").err
    old.index.close()
    project.git("mv", "svc", "service")
    project.git("clean", "-xdfq")
    notice = project.cli("reindex", "service").err
    assert "folder svc" in notice
    new = projects("project/service")
    new.index.memory.merge(notice.split('"')[1])
    assert places(new) == {"parses": "a"}
