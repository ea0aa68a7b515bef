import shlex
import subprocess
import sys

import pytest

from synapse import InvalidInputError

LIBRARY = """\
def price(item):
    base = item.cost * item.count
    return base + base // 5 - item.discount

def weight(item):
    return item.grams
"""
SHOP = {
    "lib.py": LIBRARY,
    "app.py": "import lib\n\ndef total(item):\n    return lib.price(item)\n",
    "test_app.py": (
        "import app, lib\n\ndef test_total():\n    app.total(0)\n\n"
        "def test_weight():\n    lib.weight(0)\n"
    ),
}


def diff(project, before, after):
    project.write(before)
    project.commit()
    project.save(after)
    return project.index.changes(partners=False)


def names(symbols):
    return [symbol.qualified_name for symbol in symbols]


def sites(changes):
    return [(site.file, site.line, site.target) for site in changes.broken]


def test_a_shift_is_no_change(project):
    changes = diff(project, SHOP, {"lib.py": "\n\n" + LIBRARY.replace("\n", "\r\n")})
    assert changes.added + changes.removed + changes.changed + changes.tests == ()
    assert project.cli("changes").out.startswith("No symbol differs")


def test_an_edit_selects_the_tests_that_reach_it(project):
    changes = diff(project, SHOP, {"lib.py": LIBRARY.replace("price(item)", "price(item, n=1)")})
    assert [(s.name, s.former_signature) for s in changes.changed] == [("price", "def price(item)")]
    assert changes.test_arguments == {"pytest": ("test_app.py::test_total",)}
    assert (changes.broken, changes.test_total) == ((), 2)


def test_a_rename_breaks_the_caller_that_was_forgotten(project):
    changes = diff(project, SHOP, {"lib.py": LIBRARY.replace("price", "gross")})
    (renamed,), (site,) = changes.renamed, changes.broken
    assert (renamed.former_id, renamed.edited) == ("lib.py:price:function", False)
    assert (site.id, site.line, site.became) == ("app.py:total:function", 4, renamed.id)
    assert site.certain
    assert changes.added + changes.removed == ()
    assert names(changes.tests) == ["test_total"]


def test_a_finished_rename_breaks_nothing(project):
    changes = diff(project, SHOP, {p: text.replace("price", "gross") for p, text in SHOP.items()})
    assert (names(changes.renamed), changes.broken) == (["gross"], ())


def test_broken_sites_have_todays_lines_and_may_be_new(project):
    after = {
        "lib.py": LIBRARY[LIBRARY.index("def weight") :],
        "app.py": "\n\n" + SHOP["app.py"],
        "new.py": "import lib\nlib.price(1)\n",
    }
    changes = diff(project, SHOP, after)
    assert names(changes.removed) == ["price"]
    assert [site[:2] for site in sites(changes)] == [("app.py", 6), ("new.py", 2)]


def test_a_deleted_file_breaks_its_imports_and_calls(project):
    changes = diff(project, SHOP, {"lib.py": None})
    assert sites(changes)[:2] == [
        ("app.py", 1, "lib.py:<module>:module"),
        ("app.py", 4, "lib.py:price:function"),
    ]
    assert all(site.certain for site in changes.broken)


def test_a_call_in_the_same_file_breaks(project):
    changes = diff(project, {"a.py": "def f(): ...\ndef g(): f()\n"}, {"a.py": "def g(): f()\n"})
    assert sites(changes) == [("a.py", 1, "a.py:f:function")]


def test_an_import_that_is_never_used_breaks(project):
    before = {
        "a.py": "def f(): ...\ndef g(): ...\n",
        "b.py": '"About f."\nfrom a import (\n    g,\n    f,\n)\n',
        "c.ts": "export function f() {}\nexport function g() {}\n",
        "d.ts": "export { g, f as other } from './c';\n",
        "Cargo.toml": '[package]\nname = "m"\n',
        "src/e.rs": "pub fn f() {}\npub fn g() {}\n",
        "src/lib.rs": "mod e;\nuse e::{f, g};\n",
    }
    after = {path: before[path].partition("\n")[2] for path in ("a.py", "c.ts", "src/e.rs")}
    assert sites(diff(project, before, after)) == [
        ("b.py", 4, "a.py:f:function"),
        ("d.ts", 1, "c.ts:f:function"),
        ("src/lib.rs", 2, "src/e.rs:f:function"),
    ]


def test_an_unused_import_of_a_nested_type_breaks(project):
    before = {
        "p/A.java": "package p;\npublic class A { public static class Gone {} }\n",
        "q/B.java": "package q;\nimport p.A.Gone;\nclass B {}\n",
        "A.cs": "namespace P { public class Lost {} public class Kept {} }\n",
        "B.cs": "using Other = P.Lost;\nclass B {}\n",
    }
    after = {
        "p/A.java": "package p;\npublic class A {}\n",
        "A.cs": "namespace P { public class Kept {} }\n",
    }
    assert [site[:2] for site in sites(diff(project, before, after))] == [
        ("B.cs", 1),
        ("q/B.java", 2),
    ]


def test_a_lost_re_export_breaks(project):
    before = {
        "pkg/__init__.py": "from .core import f\n",
        "pkg/core.py": "def f(): ...\n",
        "use.py": "import pkg\npkg.f()\n",
    }
    changes = diff(project, before, {"pkg/__init__.py": ""})
    assert sites(changes) == [("use.py", 2, "pkg/core.py:f:function")]


@pytest.mark.parametrize(
    "after",
    [
        {"lib.py": "from vendor import price, weight\n"},
        {"lib.py": "from core import price, weight\n", "core.py": LIBRARY},
        {"lib.py": "from core import *\n", "core.py": LIBRARY},
        {"lib.py": None, "lib/__init__.py": LIBRARY},
    ],
)
def test_a_name_that_still_means_something_is_not_broken(project, after):
    assert diff(project, SHOP | {"b.py": "from lib import price\nprice(1)\n"}, after).broken == ()


def test_a_removed_override_breaks_nothing_but_is_tested(project):
    base = "class A:\n    def m(self): ...\nclass B(A):\n    x = 1\n"
    before = {
        "a.py": base + "    def m(self): return 2\n",
        "test_a.py": "from a import B\ndef test_b(): B().m()\ndef test_other(): ...\n",
    }
    changes = diff(project, before, {"a.py": base})
    assert (changes.broken, names(changes.tests)) == ((), ["test_b"])


def test_a_removed_method_apart_from_its_type_is_tested(project):
    before = {
        "a.go": "package a\ntype T struct{}\n",
        "b.go": 'package a\nfunc (T) String() string { return "" }\n',
        "a_test.go": "package a\nfunc TestPrints() { print(T{}) }\nfunc TestOther() {}\n",
    }
    assert names(diff(project, before, {"b.go": "package a\n"}).tests) == ["TestPrints"]


def test_a_method_that_a_dependency_may_provide_is_not_certainly_broken(project):
    rest = "import orm\ndef f(): A().save()\nclass A(orm.Model):\n    x = 1\n"
    changes = diff(project, {"a.py": rest + "    def save(self): ...\n"}, {"a.py": rest})
    assert [site.certain for site in changes.broken] == [False]


OTHERS = {
    "go": (
        {
            "go.mod": "module m\n",
            "p/lib.go": "package p\nfunc Gone() {}\n",
            "p/lib_test.go": "package p\nfunc TestIt() { Gone() }\nfunc TestOther() {}\n",
        },
        {"p/lib.go": "package p\n"},
        {"go": ("./p", "-run", "^(TestIt)$")},
    ),
    "rust": (
        {
            "Cargo.toml": '[package]\nname = "m"\n',
            "src/a.rs": "pub fn gone() {}\n",
            "src/lib.rs": "mod a;\nmod tests { #[test] fn it() { crate::a::gone(); } }\n",
        },
        {"src/a.rs": ""},
        {"cargo": ("--workspace", "--", "tests::it")},
    ),
    "typescript": (
        {
            "a.ts": "export function gone() {}\n",
            "-a.test.ts": "import * as a from './a';\ntest('x', () => { a.gone(); });\n",
            "b.test.ts": "test('y', () => {});\n",
        },
        {"a.ts": "export {};\n"},
        {"vitest": ("./-a.test.ts",), "jest": ("--runTestsByPath", "./-a.test.ts")},
    ),
}


@pytest.mark.parametrize("language", OTHERS)
def test_other_languages(project, language):
    before, after, arguments = OTHERS[language]
    changes = diff(project, before, after)
    assert [(site.line, site.certain) for site in changes.broken] == [(2, True)]
    assert changes.test_arguments == arguments


@pytest.mark.parametrize(
    "user",
    [
        "def test_it(thing): thing.run()",
        "def test_it(): len(Job())",
        "RESULT = [work()]\ndef test_it(): RESULT",
        "class TestA:\n    def setup_method(self): work()\n    def test_it(self): ...",
    ],
)
def test_tests_are_found_where_no_edge_leads(project, user):
    library = (
        "def work(): return 1\nclass Job:\n"
        "    def run(self): work()\n    def __len__(self): return work()\n"
    )
    before = {
        "lib.py": library,
        "test_a.py": f"from lib import *\n{user}\ndef test_decoy(other): other.walk()\n",
    }
    changes = diff(project, before, {"lib.py": library.replace("1", "2")})
    assert [(test.name, test.certain) for test in changes.tests] == [("test_it", False)]


def test_pytest_runs_what_is_printed(project):
    tests = (
        "from lib import f\nclass Mixin:\n    def test_m(self): f()\n"
        "class TestA(Mixin): ...\nclass TestB(Mixin): ...\ndef test_other(): ...\n"
    )
    diff(project, {"lib.py": "def f(): 1", "test it's.py": tests}, {"lib.py": "def f(): 2"})
    arguments = shlex.split(project.cli("changes", "--format", "pytest").out)
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", *arguments]
    assert (
        "2 passed" in subprocess.run(command, cwd=project.root, capture_output=True).stdout.decode()
    )
    nothing = project.cli("changes", "--format", "go")
    assert (nothing.out, "no test for go" in nothing.err) == ("", True)


def test_files_that_were_not_read_are_named_and_remove_nothing(project):
    edits = {"lib.py": b"\0\0", "data.csv": "2", ".runes/.gitattributes": ""}
    changes = diff(project, SHOP | {"data.csv": "1"}, edits)
    assert changes.removed == ()
    assert [(d.path, d.code) for d in changes.diagnostics] == [
        ("data.csv", "not-code"),
        ("lib.py", "binary"),
    ]


def test_a_range_compares_two_commits_and_leaves_the_work_tree_alone(project):
    project.write(SHOP | {"page.html": "{{ price(1) }}"})
    project.commit()
    project.write({"lib.py": LIBRARY.replace("price", "gross")})
    project.commit()
    project.write({"app.py": SHOP["app.py"].replace("price", "gross"), "page.html": None})
    project.commit()
    project.save({"lib.py": None})
    changes = project.index.changes("HEAD~2..HEAD~1", partners=False)
    assert sites(changes) == [("app.py", 4, "lib.py:price:function")]
    assert [spot.file for spot in changes.blind_spots] == ["page.html"]
    assert [command.argv[-1] for command in changes.commands] == ["test_app.py"]
    assert project.git("status", "--porcelain").split() == ["D", "lib.py"]
    assert project.cli("changes", "HEAD~2..", "--check", "--no-partners").status == 0
    assert "work tree" in project.cli("changes", "HEAD~2..", "--run").err


def test_untested_is_the_edited_code_that_no_test_reaches(project):
    library = LIBRARY.replace("grams", "ounces") + "def new(): inner()\ndef inner(): ...\n"
    tests = SHOP["test_app.py"] + "def spare_helper(): ...\n"
    changes = diff(project, SHOP, {"lib.py": library, "test_app.py": tests})
    assert names(changes.untested) == ["new", "inner"]


def test_the_selection_does_not_vouch_for_data(project):
    diff(project, SHOP | {"rates.yml": "vat: 5\n"}, {"rates.yml": "vat: 6\n"})
    assert "cannot vouch for rates.yml" in project.cli("changes", "--no-partners").out
    assert "cannot vouch for rates.yml" in project.cli("changes", "--format", "pytest").err


def test_the_keys_of_a_lock_file_take_one_row_after_the_code(project):
    keys = "".join(f"package{n}: 1\n" for n in range(30))
    after = {"a-lock.yaml": keys.replace(": 1", ": 2"), "lib.py": LIBRARY.replace("5", "6")}
    diff(project, SHOP | {"a-lock.yaml": keys}, after)
    rows = project.cli("changes", "--no-partners").out.split("\n\n")[1].split("\n")[1:]
    assert [row.split() for row in rows] == [["lib.py:1", "price"], ["a-lock.yaml", "30", "keys"]]


def test_revisions(project):
    project.save(SHOP)
    with pytest.raises(InvalidInputError, match="no git repository"):
        project.index.changes()
    project.git("init", "-q", "-b", "main")
    assert "price" in names(project.index.changes().added)
    project.commit()
    project.save({"lib.py": LIBRARY.replace("grams", "ounces")})
    project.commit()
    assert project.index.changes().changed == ()
    assert names(project.index.changes("HEAD~1").changed) == ["weight"]
    done = project.cli("changes", "nowhere")
    assert (done.status, "names no commit" in done.err) == (1, True)


def test_runes_to_re_read_and_partners_that_were_left_out(project):
    for n in range(3):
        project.save({"a.py": f"def read(): return {n}\n", "b.py": f"def write(): return -{n}\n"})
        project.commit()
    project.save({"c.py": "def gone(): return [1, 2, 3]\n"})
    project.commit()
    project.index.runes.add("read", "Mind `the` @order <b>")
    project.index.runes.add("gone", "Still needed.")
    project.index.runes.add("write", "Untouched.")
    project.save({"a.py": "def read(): return 9\n", "c.py": None})
    changes = project.index.changes()
    assert [rune.status for rune in changes.runes] == ["stale", "orphaned"]
    assert [(p.name, p.partner_of) for p in changes.partners] == [("write", "a.py:read:function")]
    assert "`` Mind `the` @order <b> ``" in project.cli("changes", "--format", "markdown").out
    assert "b.py:1" in project.cli("changes").out
