"""Runes, lineage, heat, `changes`, the map and the language server, in each declarative language.

A sample's first file defines `lend`, which has the doc "Hands a book out." and the number 14 in it.
The second has `serve`, which calls it, and the third a test that calls `serve`. `reformatted` is
the first file after a formatter and new comments. `incompatible` is that file where `lend` needs
another argument; a language that does not count arguments has none.
"""

import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pytest_lsp import client_capabilities

from synapse.view.atlas import survey
from tests.fixture import derive, files
from tests.lsp.test_lsp import Editor, client  # noqa: F401

SAMPLES = {
    path.stem: files(path.read_text("utf-8"))
    for path in sorted(Path(__file__).with_name("samples").glob("*.txt"))
}


def sources(sample):
    return {path: text for path, text in sample.items() if "." in path}


@pytest.mark.parametrize("language", SAMPLES)
def test_a_function_through_its_life(project, language):
    sample, index = SAMPLES[language], project.index
    library, desk, test = list(sample)[:3]
    project.write(sources(sample))
    project.commit()
    index.reindex()
    assert index.status().diagnostics == ()
    (lend,) = (symbol for symbol in index.symbols(library) if symbol.name == "lend")
    assert lend.doc == "Hands a book out." and "lend" in lend.signature
    assert [caller.name for caller in index.callers(lend.id).symbols] == ["serve"]
    index.runes.add(lend.id, "Two weeks, by the statutes.")

    def rune():
        (only,) = index.runes.list()
        symbol = index.symbol(only.symbol)
        return symbol.file, symbol.name, only.status

    project.save({library: sample["reformatted"]})
    assert rune() == (library, "lend", "current")

    if "incompatible" in sample:
        project.save({library: sample["incompatible"]})
        broken = index.changes(partners=False).broken
        assert [(row.name, row.reason, row.certain) for row in broken] == [
            ("serve", "signature", True)
        ]

    edited = sample[library].replace("14", "21")
    project.save({library: edited})
    assert rune() == (library, "lend", "stale")
    assert {row.file for row in index.changes(partners=False).tests} == {test}
    project.commit()

    project.save({library: edited.replace("lend", "borrow")})
    assert rune() == (library, "borrow", "stale")
    assert [(row.name, row.reason) for row in index.changes(partners=False).broken] == [
        ("serve", "gone")
    ]

    moved = str(Path(library).with_stem("Moved"))
    renamed = {moved: project.read(library), desk: sample[desk].replace("lend", "borrow")}
    project.save(renamed | {library: None})
    project.commit()
    assert rune() == (moved, "borrow", "stale")
    hottest = index.heat(kind=lend.kind, language=language).symbols[0]
    assert (hottest.file, hottest.name) == (moved, "borrow")
    assert {"borrow", "serve"} <= {place.name for place in survey(index).places}


def test_a_project_loads_no_grammar_but_its_own(project):
    project.write(sources(SAMPLES["lua"]))
    script = (
        "import sys, synapse; from concurrent.futures import ThreadPoolExecutor;"
        "synapse.Index.open('.').reindex(executor=ThreadPoolExecutor(1));"
        "print(*{name.split('.')[0] for name in sys.modules if name.startswith('tree_sitter_')})"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=project.root, capture_output=True)
    assert done.stdout.split() == [b"tree_sitter_lua"]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.swift", "struct List:,Identifiable{let:none"),
        ("a.swift", "(\n  :\n    base.createdAt,\n    ,\n    "),
        ("a.lua", "global'"),
        ("a.py", "class A(B:\n\n    def __init__(self,:self.()"),
        ("a.scala", "for{()_<-getMessage}yieldfinal"),
        ("a.lua", "=''do\nend'="),
    ],
)
def test_a_missing_name_is_a_syntax_error(path, code):
    assert [each.code for each in derive({path: code}).diagnostics] == ["syntax-error"]


async def test_the_language_server_goes_from_each_call_to_its_function(client, project):  # noqa: F811
    for sample in SAMPLES.values():
        project.write(sources(sample))
    editor = Editor(client, project)
    await editor.start(client_capabilities("visual-studio-code"))
    for sample in SAMPLES.values():
        library, desk = list(sample)[:2]
        before = sample[desk][: sample[desk].rindex("lend")].split("\n")
        place = desk, len(before) - 1, len(before[-1])
        (defined,) = await editor.ask("textDocument/definition", *place)
        assert defined.uri == editor.uri(library)
        start, uses_only = defined.range.start, types.ReferenceContext(include_declaration=False)
        uses = await editor.ask(
            "textDocument/references", library, start.line, start.character, context=uses_only
        )
        assert editor.uri(desk) in {use.uri for use in uses}
