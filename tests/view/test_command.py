"""What `synapse view` gathers, and where it writes."""

import os
import re
import subprocess
import sys

from synapse.view.atlas import survey
from tests.platforms import not_on_windows, symlink

SOURCE = {"a.py": "import os\n\nclass A:\n    x = 1\n    def f(self):\n        pass\n"}


def test_it_writes_inside_the_index_folder_and_prints_the_path(project):
    project.save(SOURCE)
    path = project.root / ".synapse" / "view.html"
    assert project.cli("view").out == f"{path}\n"
    first = path.read_bytes()
    report = project.json("view")
    assert report == {"path": str(path), "bytes": len(first), "symbols": 3, "runes": 0}
    assert path.read_bytes() == first


def test_the_file_stands_alone_and_is_up_to_date(project):
    project.save(SOURCE)
    project.write({"b.py": "def added_later(): pass\n"})
    project.json("view", "-o", "map.html")
    page = project.read("map.html")
    assert "added_later" in page
    assert "default-src 'none'" in page
    assert not re.search(r"unsafe-|https?:|\bsrc=|innerHTML", page)
    assert str(project.root) not in page


def test_a_link_in_the_index_folder_is_not_followed(project):
    project.save(SOURCE | {"keep.txt": "mine"})
    symlink(project.root / ".synapse" / "view.html", project.root / "keep.txt")
    project.json("view")
    assert project.read("keep.txt") == "mine"
    assert project.read(".synapse/view.html").startswith("<!doctype html>")


def test_a_file_that_cannot_be_written_is_named(project):
    project.save(SOURCE)
    done = project.cli("view", "-o", "missing/map.html")
    assert done.status == 1
    assert f"missing{os.sep}map.html: No such file or directory" in done.err


def test_damaged_runes_leave_a_map_that_says_so(project):
    project.save(SOURCE)
    project.write({".synapse/memory.db": b"not a database" * 100})
    done = project.cli("view")
    assert done.status == 0
    assert "runes are left out" in done.err
    page = project.read(".synapse/view.html")
    assert "runes are left out" in page and str(project.root) not in page


@not_on_windows("its browser is a shell script")
def test_open_hands_the_file_to_the_browser(project, tmp_path, monkeypatch):
    project.save(SOURCE)
    recorder = tmp_path / "browser"
    recorder.write_text('#!/bin/sh\nprintf %s "$1" > "$0.opened"\n')
    recorder.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(recorder))
    command = [sys.executable, "-m", "synapse", "-C", project.root, "view", "--open"]
    subprocess.run(command, check=True, capture_output=True)
    opened = (tmp_path / "browser.opened").read_text()
    assert opened == (project.root / ".synapse" / "view.html").as_uri()


def test_symbols_nest_and_each_line_counts_once(project):
    go = "package p\n\ntype T struct{}\n\nfunc (T) Near() {\n}\n"
    project.save(SOURCE | {"t.go": go, "u.go": "package p\n\nfunc (T) Far() {}\n"})
    places = survey(project.index).places
    nested = {
        p.qualified_name: (places[p.parent].name, p.lines) for p in places if p.parent is not None
    }
    assert nested == {
        "A": ("a.py", 2),
        "A.f": ("A", 2),
        "T": ("t.go", 1),
        "T.Near": ("T", 2),
        "T.Far": ("u.go", 1),
    }
    assert sum(p.lines for p in places) == sum(p.end_line for p in places if p.parent is None)
