"""What earlier formats stored opens whole. The folders beside this file are never written again."""

import shutil
from pathlib import Path

import pytest

from tests.notes.shop import places

FIRST, SECOND = (Path(__file__).parent / f"format{number}" for number in (1, 2))
RUNES = {"Rundet ab: é 弧\nsecond line": "c", "averages": "b?", "lost": None}
MEMBERS = "m.py:c:function", "m.py:b:function"


def bring(project, frozen, route):
    project.write({"m.py": (frozen / "source.txt").read_bytes()})
    project.git("init", "-q")
    if route == "open":
        project.write({".synapse/memory.db": (frozen / "memory.db").read_bytes()})
    elif route == "restore":  # in the first format, the copy in git's folder was just a store
        copy = frozen / ("memory.db" if frozen == FIRST else "copy.db")
        project.write({".git/synapse/memory.db": copy.read_bytes()})
    elif route == "import":
        project.index.memory.import_(frozen / "export.jsonl")
    elif route == "merge":
        project.index.memory.merge(frozen / "memory.db")
    project.index.reindex()


@pytest.mark.parametrize("route", ["open", "restore", "import", "merge"])
def test_format_1(project, route):
    bring(project, FIRST, route)
    assert places(project) == RUNES
    assert project.index.sigils.list()[0].members == MEMBERS
    counts = project.index.memory.import_(FIRST / "export.jsonl").tables.values()
    assert sum(count.present for count in counts) == 8
    project.index.runes.confirm_all()
    formatted = project.read("m.py").replace("'", '"').replace("total = 0", "total = (0)")
    project.git("clean", "-xdfq")
    project.save({"m.py": formatted})
    assert places(project) == RUNES | {"averages": "b"}


@pytest.mark.parametrize("route", ["open", "restore", "import", "merge", "files"])
def test_format_2(project, route):
    if route in ("open", "files"):
        shutil.copytree(SECOND / "runes", project.root / ".runes")
    bring(project, SECOND, route)
    private = {} if route == "files" else {"private": "c"}
    assert places(project) == RUNES | {"doubted": "send_mail?"} | private
    assert project.index.sigils.list()[0].members == MEMBERS
    (rune,) = project.index.runes.search("rundet")
    assert (rune.tags, rune.author) == (("money", "é"), "Ada")
    assert rune.shared == (route in ("open", "files"))
