"""Stubs of libraries: found by import, read on demand, and never part of the project."""

import pytest

from synapse.facts.expressions import Scope
from synapse.languages import ENTRIES, language
from synapse.languages.libraries import Libraries, libraries_folder, library_files
from synapse.model.settings import Limits
from tests.fixture import derive

SHIPPED = [
    (name, file)
    for name in {entry.package: name for name, entry in reversed(ENTRIES.items())}.values()
    for file in library_files(libraries_folder(name), ".stub").values()
]


@pytest.fixture
def libraries(tmp_path):
    (tmp_path / "boxes.stub").write_text(
        "class Box[T]:\n    def open(self) -> T: ...\ndef wrap[T](item: T) -> Box[T]: ...\n"
    )
    (tmp_path / "boxes.lids.stub").write_text("class Lid: ...\n")
    return Libraries("python", tmp_path)


def test_the_nearest_stub_around_an_import_describes_it(libraries):
    assert libraries.find("boxes/lids/round").name == "boxes.lids"
    assert libraries.find("boxes::square").name == "boxes"
    assert libraries.find("boxes_extra") is None
    assert libraries.exactly("boxes.square") is None


def test_values_pass_through_a_stub_that_gets_no_edge(libraries, monkeypatch):
    rules = language("python").rules
    monkeypatch.setattr(rules, "libraries", libraries)
    monkeypatch.setattr(rules, "module", lambda _, origin, spec: Scope(libraries.find(spec).path))
    graph = derive(
        """
        --- a.py
        from boxes import wrap
        class Cat:
            def purr(self): ...
        class Dog:
            def purr(self): ...
        def play():
            wrap(Cat()).open().purr()
        """
    )
    assert graph.targets("a.py:play:function") == {"a.py:Cat:class", "a.py:Cat.purr:method"}
    assert "scopes" not in vars(libraries.find("boxes.lids")), "read without being imported"


def test_every_shipped_stub_parses():
    for name, file in SHIPPED:
        facts = language(name).extract(f"/{file.name}", file.read_bytes(), Limits())
        assert not facts.diagnostics, file.name
