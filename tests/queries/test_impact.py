import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse import InvalidInputError
from synapse.queries.impact import shares
from tests.platforms import not_on_windows

CHAIN = """
--- shop.py
def price(): ...
def total():
    return price()
def checkout():
    return total()
def main():
    checkout()
def unrelated():
    return 1
--- test_shop.py
from shop import checkout, unrelated
def test_checkout():
    checkout()
def test_unrelated():
    unrelated()
"""

SHAPES = """
--- shapes.py
class Shape:
    def __init__(self): ...
    def area(self): ...
class Circle(Shape):
    def area(self): ...
class Ring(Circle):
    def area(self): ...
class Square(Shape):
    def __init__(self): ...
    def area(self):
        return super().area()
class Scaled(Shape):
    def __init__(self, inner: Shape):
        self.inner = inner
    def area(self):
        return self.inner.area()
def measure(shape: Shape):
    return shape.area()
def ring():
    return Ring()
def square():
    return Square()
"""


def depths(impact):
    return {row.qualified_name: row.depth for row in impact.symbols}


def fan(*widths):
    """Each level calls the first function of the level before."""
    lines = ["def f0_0(): ..."]
    for level, width in enumerate(widths, 1):
        lines += [f"def f{level}_{n}(): f{level - 1}_0()" for n in range(width)]
    return {"fan.py": "\n".join(lines)}


def test_it_goes_inward_to_depth_two_with_the_way_to_each_hit(indexed):
    project = indexed(CHAIN)
    impact = project.index.impact("price")
    assert depths(impact) == {"total": 1, "checkout": 2}
    assert impact.symbols[1].via == ("shop.py:price:function", "shop.py:total:function")
    assert [row.line for row in impact.symbols] == [3, 5]
    assert [test.name for test in impact.tests] == ["test_checkout"]
    assert [entry.name for entry in impact.flows] == ["main"]
    assert not impact.truncated


def test_directions(project):
    project.save(CHAIN + "--- other.py\nfrom shop import price\ndef sibling(): price()\n")
    assert depths(project.index.impact("checkout", 2, "out")) == {"total": 1, "price": 2}
    both = project.index.impact("total", 2, "both")
    assert {row.name: row.direction for row in both.symbols} == {
        "checkout": "in",
        "main": "in",
        "test_checkout": "in",
        "price": "out",
    }


def test_cycles_end_and_leave_out_the_start(project):
    project.save({"a.py": "def a(): b()\ndef b(): a(); b()\n"})
    assert depths(project.index.impact("a", 10**9, "both")) == {"b": 1}


def test_callers_of_a_base_are_reached_from_an_override_but_not_through_super(indexed):
    project = indexed(SHAPES)
    impact = project.index.impact("Ring.area", 1)
    assert set(depths(impact)) == {"measure", "Scaled.area"}
    assert impact.symbols[0].via == ("shapes.py:Ring.area:method", "shapes.py:Shape.area:method")


def test_a_constructor_reaches_those_who_construct_the_classes_that_inherit_it(indexed):
    project = indexed(SHAPES)
    reached = set(depths(project.index.impact("Shape.__init__", 1)))
    assert "ring" in reached
    assert not reached & {"square", "measure"}


def test_a_method_named_after_its_go_type_is_no_constructor(project):
    source = "package p\ntype Error struct{}\nfunc (Error) Error() {}\nfunc f() { _ = Error{} }\n"
    project.save({"p.go": source})
    assert depths(project.index.impact("Error.Error")) == {}


def test_a_file_stands_for_all_that_it_defines(indexed):
    project = indexed(CHAIN)
    assert set(depths(project.index.impact("shop.py", 1))) == {
        "<module>",
        "test_checkout",
        "test_unrelated",
    }


def test_unbound_calls_are_admitted(project):
    project.save({"a.py": "class A:\n    def run(self): ...\ndef go(x):\n    x.run()\n"})
    impact = project.index.impact("A.run")
    assert (impact.symbols, impact.unresolved, impact.unresolved_sites[0].line) == ((), 1, 4)


def test_the_budget_cuts_rows_and_not_the_risk(project):
    project.save(fan(20, 20, 20))
    impact = project.index.impact("f0_0", 3, budget=10)
    assert [row.depth for row in impact.symbols] == [1] * 2 + [2] * 4 + [3] * 4
    assert (impact.truncated, impact.reached, impact.risk) == (True, (20, 20, 20), "HIGH")
    assert "18 more; --budget" in project.cli("impact", "f0_0", "--depth", 3, "--budget", 10).out


@pytest.mark.parametrize(
    ("callers", "risk"), [(3, "LOW"), (4, "MEDIUM"), (15, "HIGH"), (50, "CRITICAL")]
)
def test_risk(project, callers, risk):
    project.save(fan(callers))
    assert project.index.impact("f0_0").risk == risk


def test_calls_outrank_references_when_the_budget_is_short(project):
    project.save({"a.py": "def f(): ...\ndef a(): return f\ndef z(): f()\n"})
    assert depths(project.index.impact("f", budget=1)) == {"z": 1}


def test_shares():
    assert shares([900, 900], 500) == [100, 400]
    assert shares([900, 900, 900], 500) == [100, 200, 200]
    assert shares([10, 900], 500) == [10, 490]
    assert shares([450, 50], 500) == [450, 50]


@given(st.lists(st.integers(0, 60), max_size=8), st.integers(1, 200))
def test_shares_use_the_whole_budget_and_no_more(sizes, budget):
    kept = shares(sizes, budget)
    assert sum(kept) == min(budget, sum(sizes))
    assert all(0 <= some <= size for some, size in zip(kept, sizes, strict=True))


def test_the_answer_does_not_depend_on_the_order_of_indexing(projects):
    sources = {f"m{n}.py": "from a import f\ndef g(): f()\n" for n in range(6)}
    sources["a.py"] = "def f(): ..."
    whole, gradual = projects("whole"), projects("gradual")
    whole.save(sources)
    for path in reversed(sources):
        gradual.save({path: sources[path]})
    assert whole.index.impact("f", budget=3) == gradual.index.impact("f", budget=3)


def test_runes_on_the_way(project):
    project.save(CHAIN)
    project.index.runes.add("total", "Rounds down.")
    project.index.runes.add("unrelated", "Elsewhere.")
    assert [rune.text for rune in project.index.impact("price").runes] == ["Rounds down."]
    assert "Rounds down." in project.cli("impact", "price").out


def test_a_damaged_memory_costs_only_the_runes(project):
    project.save(CHAIN)
    project.write({".synapse/memory.db": b"not a database" * 100})
    assert depths(project.index.impact("price")) == {"total": 1, "checkout": 2}
    assert project.index.search("price").symbols[0].name == "price"


@not_on_windows("it allows none of these names")
def test_mermaid_keeps_names_as_text(project):
    project.save({'a"]<b>.py': "def f(): ...\ndef g(): f()\n"})
    lines = project.cli("impact", "f", "--format", "mermaid").out.splitlines()
    assert lines[:4] == [
        "flowchart LR",
        '  n0["f<br/>a#34;#93;#60;b#62;.py"]',
        '  n1["g<br/>a#34;#93;#60;b#62;.py"]',
        "  n1 -->|calls| n0",
    ]


@pytest.mark.parametrize("bad", [{"depth": 0}, {"budget": 0}, {"direction": "up"}])
def test_bad_arguments(indexed, bad):
    project = indexed(CHAIN)
    with pytest.raises(InvalidInputError, match=next(iter(bad))):
        project.index.impact("price", **bad)


def test_what_only_feeds_data_in_is_a_leaf(project):
    text = (
        "def get(): return 1\ndef leaf(x): return x\ndef only(): leaf(get()); leaf(again())\n"
        "def unrelated(): get()\ndef again(): return only()\ndef above(): again()\n"
    )
    project.save({"a.py": text})
    assert depths(project.index.impact("leaf", 3)) == {"only": 1, "get": 1, "again": 2, "above": 3}


SIBLINGS = """
--- a.py
class A:
    def run(self): ...
class B(A):
    def run(self): ...
class Named(A):
    def run(self): A.run(self)
    def other(self): super().run()
class Both(A):
    def run(self, inner: A): A.run(self); inner.run()
--- a.cpp
struct A { virtual void run() {} };
struct B : A { void run() override {} };
struct Named : A { void run() override { A::run(); } };
struct Both : A { A *inner; void run() override { A::run(); inner->run(); } };
--- a.ts
class A { run() {} }
class B extends A { run() {} }
class Named extends A { run() { super /* the base */ .run(); } }
class Both extends A { inner: A; run() { super.run(); this.inner.run(); } }
--- A.java
class A { void run() {} }
class B extends A { void run() {} }
class Named extends A { void run() { super.run(); } }
class Both extends A { A base; void run() { base.run(); } }
--- A.cs
class A { public virtual void run() {} }
class B : A { public override void run() {} }
class Named : A { public override void run() { base.run(); } }
class Both : A { A super; public override void run() { super.run(); } }
"""


@pytest.mark.parametrize("file", ["a.py", "a.cpp", "a.ts", "A.java", "A.cs"])
def test_a_call_that_names_the_base_reaches_no_sibling(indexed, file):
    assert depths(indexed(SIBLINGS).index.impact(f"{file}:B.run:method", 1)) == {"Both.run": 1}


UNBOUND = """
--- a.py
import b
def decode(): ...
class Codec:
    def decode(self): ...
def on_value(x): x.decode()
def on_module(): b.decode()
--- b.py
def bare(): decode()
--- a.ts
export function decode() {}
export class Codec { decode() {} }
function on_value(x) { x.decode(); }
--- b.ts
export function bare() { decode(); }
"""


def test_unbound_calls_are_offered_only_where_they_could_be_of_the_symbol(indexed):
    def offered(symbol):
        sites = indexed(UNBOUND).index.callers(symbol).unresolved_sites
        return {site.caller.split(":")[1] for site in sites}

    assert offered("a.py:decode:function") == {"bare", "on_module"}
    assert offered("a.ts:decode:function") == {"bare"}
    assert (
        offered("a.py:Codec.decode:method") == offered("a.ts:Codec.decode:method") == {"on_value"}
    )


def test_an_impact_loads_no_grammar(indexed):
    project = indexed(CHAIN)
    project.save({"a.c": "int f() {}", "a.md": "# A", "a.yaml": "a: 1", "a.toml": "a = 1"})
    script = (
        "import sys, synapse; synapse.Index.open('.').impact('price');"
        "print([name for name in sys.modules if name.startswith('tree_sitter')])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=project.root, capture_output=True, text=True
    )
    assert done.stdout == "[]\n"
