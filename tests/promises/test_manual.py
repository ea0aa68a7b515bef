"""The commands and examples of the README and the manual work as they are printed."""

import re
import shlex
import sqlite3
from contextlib import chdir, closing

import pytest

from synapse.cli import load, main_parser
from synapse.model.settings import Settings, load_settings
from tests.manual import blocks
from tests.promises.generated import ROOT, parsers

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHOP = """
    --- shop/cart.py
    def apply_tax(net):
        return net * 1.2

    class Cart:
        def total(self):
            return apply_tax(10)
"""


def commands(page, language):
    lines = (line for block in blocks(page, language) for line in block.split("\n"))
    return [line.removeprefix("$ ") for line in lines if re.match(r"(\$ )?synapse ", line)]


def words(line):
    return shlex.split(re.split(r" [|>] ", line)[0], comments=True)[1:]


@pytest.fixture
def shop(project, projects):
    """With a history, a neighbour that has runes, and another program's stores."""
    for each in project, projects("other"):
        each.write(SHOP)
        each.commit()
        each.index.reindex()
    each.index.runes.add("apply_tax", "Theirs.")
    project.write({"old/heat_cache.json": '{"scores": {"shop/cart.py::total": 1}}'})
    with closing(sqlite3.connect(project.root / "old/memory.db")) as old, old:
        old.execute("CREATE TABLE runes (symbol_stable_id TEXT, text TEXT)")
        old.execute("INSERT INTO runes VALUES ('shop/cart.py:total:method', 'Old.')")
    return project


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p, "sh")], ids=lambda p: p.name)
def test_commands_run(shop, page):
    for line in commands(page, "sh"):
        done = shop.cli(*words(line))
        assert done.status == 0, (line, done.err)
        if target := re.search(r" > (\S+)", line):
            shop.write({target[1]: done.out})


def test_transcripts_and_help_examples_are_valid_command_lines():
    """They are about other projects, so they are parsed and not run."""
    examples = [parser.epilog.split("\n  ", 1)[1] for parser in parsers()]
    for line in examples + [line for page in PAGES for line in commands(page, "console")]:
        top = main_parser().parse_args(words(line[line.index("synapse ") :]))
        assert load(top.command)[1].parse_args(top.arguments)


@pytest.mark.parametrize("name", ["README.md", "docs/identity.md"])
def test_library_examples_run(shop, name):
    (code,) = blocks(ROOT / name, "python")
    with chdir(shop.root):
        exec(code, names := {})
    assert names.keys() & {"Index", "SymbolId"}


def test_the_printed_settings_are_the_defaults(project, monkeypatch):
    monkeypatch.delenv("SYNAPSE_ENGINE", raising=False)
    project.write({"synapse.toml": blocks(ROOT / "docs/indexing.md", "toml")[0]})
    assert load_settings(str(project.root)) == Settings()


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
