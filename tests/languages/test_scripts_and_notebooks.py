"""Code whose file does not look like source: scripts without an extension, and notebooks."""

import json

import pytest

from synapse.languages import Classifier
from tests.fixture import derive


@pytest.mark.parametrize(
    ("head", "language"),
    [
        (b"#!/usr/bin/python3.12 -u\r\n", "python"),
        (b"#!/usr/bin/env -S uv run --script\n", "python"),
        (b"\xef\xbb\xbf#! /usr/bin/env NODE_ENV=test node", "javascript"),
        ("#!/usr/bin/env -S npx tsx\n".encode("utf-16"), "typescript"),
        (b"#!/usr/bin/java --source 21\n", "java"),
        (b"#!/bin/sh\n# python\n", "shell"),
        (b"#!/usr/bin/env lua5.4\n", "lua"),
        (b"#!/opt/python/bin/perl\n", None),
        (b"run python\n", None),
    ],
)
def test_a_script_is_in_the_language_that_its_first_line_names(head, language):
    assert Classifier({})("v1.2/tool", head) == language
    assert Classifier({})("tool.txt", head) is None


def test_a_script_has_runes_heat_and_changes(project):
    script = "#!/usr/bin/env python\ndef {}():\n    return work({})\n"
    java = "#!/usr/bin/java --source 21\nclass Tool { void go() {} }\n"
    project.write({"bin/tool": script.format("run", 1), "bin/other": java, "LICENSE": "def a(): 1"})
    project.commit()
    project.save({"bin/tool": script.format("run", 2)})
    project.commit()
    assert project.index.status().diagnostics == ()
    project.index.runes.add("bin/tool:run:function", "Mind the order.", author="Ada")
    assert {row.id: row.edits for row in project.index.heat().symbols if row.kind != "module"} == {
        "bin/tool:run:function": 2,
        "bin/other:Tool:class": 1,
        "bin/other:Tool.go:method": 1,
    }
    project.save({"bin/tool": script.format("start", 2), "bin/other": None})
    assert [rune.symbol for rune in project.index.runes.list()] == ["bin/tool:start:function"]
    assert "bin/other:Tool:class" in {row.id for row in project.index.changes().removed}
    project.save({"bin/tool": "#!/usr/bin/perl\n"})
    assert project.index.status().symbols == 0


def notebook(*cells, output="", language="python", indent=1):
    def cell(text):
        source = text.splitlines(keepends=True)
        outputs = [{"data": {"source": ["spare()"], "text/plain": output.splitlines(True)}}]
        kind = "markdown" if text.startswith("# ") else "code"
        return {"cell_type": kind, "outputs": outputs, "source": source}

    document = {"cells": [*map(cell, cells)], "metadata": {"kernelspec": {"language": language}}}
    return json.dumps(document, indent=indent)


CLEAN = "def tidy(*given): ...\ndef spare(): ...\ndef timed(): ...\n"
PREPARE = 'def prepare(rows):\n    """Été."""\n    return tidy("a", f"{rows}", tidy(rows))'
CELLS = (
    "# Notes\nspare()",
    "%load_ext spare\n!pip install \\\n  spare()\nfrom clean import *\nspare?",
    "%%bash\nspare()",
    "%%time\nif True:\n    files = !ls\n    %time timed()",
    PREPARE,
)


@pytest.mark.parametrize("indent", [1, None])
def test_only_the_python_of_a_notebook_is_read(indent):
    graph = derive({"clean.py": CLEAN, "a.ipynb": notebook(*CELLS, indent=indent)})
    assert not graph.diagnostics
    assert graph.pairs() == {
        ("a.ipynb:<module>:module", "clean.py:timed:function"),
        ("a.ipynb:prepare:function", "clean.py:tidy:function"),
    }


def test_a_notebook_s_positions_are_those_of_its_file(project):
    text = notebook(*CELLS, "broken(]", output="x" * 200_000)
    project.save({"clean.py": CLEAN, "a.ipynb": text})
    lines = text.split("\n")
    prepare = project.index.symbol("prepare")
    assert "def prepare" in lines[prepare.start_line - 1]
    assert "return tidy" in (last := lines[prepare.end_line - 1])
    assert prepare.doc == "Été."
    stored = project.index.show("prepare").source.split("\n")[-1]
    assert stored.split() == ["return", 'tidy("a"', ",", 'f"{rows}"', ",", "tidy(rows))"]
    assert stored.rindex("tidy") == last.rindex("tidy")
    (fault,) = project.index.status().diagnostics
    assert "broken" in lines[int(fault.message.split()[-1]) - 1]


def test_running_a_notebook_is_no_edit_and_a_rune_follows_a_function_out_of_it(project):
    project.write({"clean.py": CLEAN, "a.ipynb": notebook(*CELLS)})
    project.commit()
    project.save({"a.ipynb": notebook(*CELLS, output="many\nlines\n")})
    project.commit()
    assert {row.edits for row in project.index.heat().symbols} == {1}
    project.index.runes.add("prepare", "Keeps the order.", author="Ada")
    project.save({"a.ipynb": notebook(*CELLS[:-1]), "clean.py": CLEAN + PREPARE})
    assert [rune.symbol for rune in project.index.runes.list()] == ["clean.py:prepare:function"]


def test_a_notebook_that_cannot_be_read_says_why(project):
    project.save({"r.ipynb": notebook("x <- 1", language="R"), "cut.ipynb": '{"cells": ['})
    reasons = {each.path: each.message for each in project.index.status().diagnostics}
    assert reasons["r.ipynb"] == "its kernel runs R"
    assert reasons["cut.ipynb"].startswith("not a notebook")
