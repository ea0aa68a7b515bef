import pytest

from synapse import Symbol
from synapse.scan.workers import Workers

SHOP = """
    --- macros.h
    #define GETTER(name) int name(void) { return 1; }
    #define LOG(text) puts(text)
    --- all.h
    #include "macros.h"
    --- cart.c
    #include "all.h"
    GETTER(total)
    --- main.c
    #include "all.h"
    int main(void) { LOG("hello"); return total(); }
"""


@pytest.fixture
def parsed(monkeypatch):
    """The paths that were last parsed."""
    paths, real = [], Workers.extract

    def spy(self, work, *args):
        if work := list(work):
            paths[:] = sorted(job.path for job in work)
        return real(self, work, *args)

    monkeypatch.setattr(Workers, "extract", spy)
    return paths


def functions(project, path="cart.c"):
    symbols = (r for r in project.index.export() if isinstance(r, Symbol))
    return [s.name for s in symbols if s.file == path and s.kind == "function"]


def test_a_file_is_parsed_again_only_if_a_macro_that_it_expands_changes(project, projects, parsed):
    project.save(SHOP)
    project.save({"macros.h": "\n" + project.read("macros.h").replace("puts", "perror")})
    assert (parsed, functions(project)) == (["macros.h"], ["total"])
    project.save({"macros.h": project.read("macros.h").replace("int name", "int get_##name")})
    assert (parsed, functions(project)) == (["cart.c", "macros.h"], ["get_total"])
    assert project.index.reindex().mode == "unchanged"
    project.save({"all.h": ""})
    assert (parsed, functions(project)) == (["all.h", "cart.c"], [])
    project.save({"all.h": '#include "macros.h"\n'})
    fresh = projects("fresh")
    fresh.save({path: project.read(path) for path in ("macros.h", "all.h", "cart.c", "main.c")})
    assert list(project.index.export()) == list(fresh.index.export())
    project.save({"macros.h": None})
    assert (parsed, functions(project)) == (["cart.c"], [])


def test_runes_and_changes_follow_what_a_macro_makes(project):
    project.save(SHOP)
    project.commit()
    assert project.cli("rune", "add", "total", "In cents.").status == 0
    project.save({"cart.c": project.read("cart.c") + "GETTER(count)\n"})
    added = project.json("changes")["added"]
    assert [row["id"] for row in added] == ["cart.c:count:function"]
    project.save({"macros.h": project.read("macros.h").replace("int name", "int get_##name")})
    assert "cart.c:get_total:function" in project.cli("rune", "list").out
