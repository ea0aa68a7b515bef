import ast
import sysconfig
from pathlib import Path

import pytest

from tests.fixture import derive

GEAR = """
class Pump:
    def start(self): ...
    def __enter__(self): return self
class Decoy:
    def start(self): ...
"""
START = "gear.py:Pump.start:method"


def starts(code):
    """Which `start` methods the function `use` calls."""
    graph = derive({"gear.py": GEAR, "a.py": "from typing import *\nfrom gear import *\n" + code})
    return {t for t in graph.targets("a.py:use:function") if t.endswith(".start:method")}


@pytest.mark.parametrize(
    "code",
    [
        "def use(p: Pump): p.start()",
        "def use(p: 'Pump | None'): p.start()",
        "def use(p: Optional['Pump']): p.start()",
        "def use():\n p = Decoy()\n p = Pump()\n p.start()",
        "def use(ps: list[Pump]):\n for p in ps: p.start()",
        "def use(ps: dict[Decoy, Pump]): [p.start() for _, p in ps.items()]",
        "def use(ps: tuple[Decoy, Pump]): ps[1].start()",
        "def use(ps: list[Pump]):\n for _, p in enumerate(sorted(ps)): p.start()",
        "class Two(NamedTuple):\n a: Any\n b: Pump\ndef use(t: Two):\n _, p = t\n p.start()",
        "def use():\n with Pump() as p: p.start()",
        "async def get() -> Pump: ...\nasync def use(): (await get()).start()",
        "def make(): return Pump()\ndef use(): make().start()",
        "def each(): yield Pump()\ndef use():\n for p in each(): p.start()",
        "T = TypeVar('T', bound=Pump)\ndef use(p: T): p.start()",
        "def use[T: Pump](p: T): p.start()",
        "def same[T = int](x: T) -> T: ...\ndef use(): same(Pump()).start()",
        "T = TypeVar('T')\ndef new(c: type[T]) -> T: ...\ndef use(): new(Pump).start()",
        "T = TypeVar('T')\nclass Box(Generic[T]):\n item: T\ndef use(b: Box[Pump]): b.item.start()",
        "def use(p):\n if isinstance(p, Pump): p.start()",
        "def use(p):\n if not isinstance(p, Pump): return\n p.start()",
        "from typing import cast\ndef use(p: Decoy): cast(Pump, p).start()",
        "def run(f: Callable[[Pump], None]): ...\ndef use(): run(lambda p: p.start())",
        "class A:\n def __init__(s): s.p = Pump()\ndef use(): A().p.start()",
        "class A:\n @property\n def p(s) -> Pump: ...\ndef use(a: A): a.p.start()",
        "from contextlib import contextmanager\n@contextmanager\ndef lent(): yield Pump()\n"
        "def use():\n with lent() as p: p.start()",
        "def use():\n try: ...\n except Pump as e: e.start()",
        "def use():\n ps = []  # type: list[Pump]  # noqa\n for p in ps: p.start()",
        "shared = None  # type: Optional[Pump]\ndef use(): shared.start()",
        "class A:\n def __init__(s, p):\n  s.p = p  # type: Pump\ndef use(a: A): a.p.start()",
        "def use():\n p = Pump()  # type: ignore[Decoy]\n p.start()",
        "def use():\n ps: list[Pump] = []\n for p in ps: p.start()",
        "def use():\n ps: dict[Decoy, list[Pump]] = dict()\n ps[1][0].start()",
        "import json\ndef use():\n p: Pump = json.shared\n p.start()",
        "def use():\n p: Union[Decoy, Pump] = Pump()\n p.start()",
        "def use(p=Pump()): p.start()",
        "def use(ps: list[Pump]): sorted(ps, key=lambda p: p.start())",
        "def use(ps: list[Pump]): ps.sort(key=lambda p: p.start())",
        "def use(ps: list[Pump]): map(lambda p: p.start(), ps)",
        "def use(ps: list[Pump]): (ps + ps)[0].start()",
        "def use(ps: list[Pump]):\n _, *rest = ps\n [*rest][0].start()",
        "from dataclasses import replace\ndef use(p: Pump): replace(p).start()",
        "from contextlib import closing\ndef use():\n with closing(Pump()) as p: p.start()",
        "class V:\n def __truediv__(s, o) -> Pump: ...\ndef use(v: V): (v / Decoy()).start()",
        "class T(TypedDict):\n p: Pump\n d: Decoy\ndef use(t: T): t['p'].start()",
        "def use(d: dict[str, Pump]): d['items'].start()",
        "def use(x):\n match x:\n  case Decoy(): ...\n  case Pump() as p: p.start()",
        "def use(x):\n match x:\n  case Decoy(): ...\n  case Pump(): x.start()",
        "def use(x: Union[Pump, Decoy]):\n if isinstance(x, Decoy): return\n x.start()",
        "class A:\n x: Decoy\ndef use(a: A):\n if isinstance(a.x, Pump): a.x.start()",
        "class A:\n x: Pump\ndef use(a: A):\n if isinstance(a.x, Decoy): ...\n a.x.start()",
        "class A:\n x: Pump\ndef use(a, b: A):\n assert isinstance(a.x, A)\n a = b\n a.x.start()",
        "def use(x):\n while isinstance(x, Pump): x.start()",
        "class E(Enum):\n A = Decoy()\n def p(s) -> Pump: ...\ndef use(): E.A.p().start()",
        "N = NewType('N', Pump)\ndef use(n: N): n.start()",
        "Either = Union[Pump, None]\ndef use(p: Either): p.start()",
    ],
)
def test_a_receiver_is_followed(code):
    assert starts(code) == {START}


@pytest.mark.parametrize(
    "code",
    [
        "def use(p): p.start()",
        "import threading\ndef use(): threading.Thread().start()",
        "def use(Pump): Pump().start()",
        "def use(x):\n if isinstance(x.y, Pump): ...\n x.y.start()",
        "def use(x):\n isinstance(x.y, Pump) and 1\n x.y.start()",
        "def use(ps: list[Pump], q): map(lambda p, _: p.start(), q, ps)",
        "def use(ps: tuple[Pump, Any]):\n *_, p = ps\n p.start()",
        "def use(q):\n p = q\n # type: Pump\n p.start()",
        "def use(ps):\n for Pump in ps: Pump.start()",
        "def use(x):\n match x:\n  case [Pump]: Pump.start()",
    ],
)
def test_an_unknown_or_outside_receiver_gets_no_edge(code):
    assert starts(code) == set()


def test_either_branch_may_be_the_receiver_at_a_lower_confidence():
    code = "def use(x):\n if x: p = Pump()\n else: p = Decoy()\n p.start()"
    graph = derive({"a.py": GEAR + code})
    for target in "Pump", "Decoy":
        assert 0 < graph.edges["CALLS", "a.py:use:function", f"a.py:{target}.start:method"] < 1


def test_only_what_might_be_the_projects_counts_as_unbound():
    graph = derive({"a.py": "import os\ndef f(x):\n os.environ.get(1)\n [].pop()\n x.save()\n"})
    assert graph.unbound == {("a.py:f:function", "save")}


def test_a_decorator_may_have_made_anything_of_a_function():
    graph = derive({"a.py": "@task\ndef job(): ...\ndef f(): job.delay()\n"})
    assert graph.unbound == {("a.py:f:function", "delay")}


def test_super_and_self_follow_the_method_resolution_order():
    graph = derive("""
        --- a.py
        class Base:
            def go(self): ...
        class Left(Base): ...
        class Right(Base):
            def go(self): ...
        class Both(Left, Right):
            def go(self): super().go()
        class Plain(Left, Right):
            def run(self): self.go()
    """)
    assert graph.targets("a.py:Both.go:method") == {"a.py:Right.go:method"}
    assert graph.targets("a.py:Plain.run:method") == {"a.py:Right.go:method"}
    assert ("a.py:Right.go:method", "a.py:Base.go:method") in graph.pairs("OVERRIDES")


def test_imports_find_packages_wherever_they_are():
    graph = derive("""
        --- pyproject.toml
        [tool.setuptools.packages.find]
        where = ["code"]
        --- code/shop/__init__.py
        from .cart import total as sum_up
        from . import tax
        --- code/shop/cart.py
        def total(): ...
        --- code/shop/tax.py
        from .cart import *
        def rate(): total()
        --- space/inner/tool.py
        def work(): ...
        --- other/json.py
        def dumps(): ...
        def total(): ...
        --- other/run.py
        import json, shop, space.inner.tool
        def main():
            shop.sum_up(); shop.tax.rate(); space.inner.tool.work(); json.dumps()
    """)
    assert graph.targets("other/run.py:main:function") == {
        "code/shop/cart.py:total:function",
        "code/shop/tax.py:rate:function",
        "space/inner/tool.py:work:function",
    }
    assert graph.targets("code/shop/tax.py:rate:function") == {"code/shop/cart.py:total:function"}


def test_a_star_import_takes_only_what_is_exported():
    graph = derive("""
        --- first.py
        def hidden(): ...
        def shown(): ...
        __all__ = ["shown"]
        --- second.py
        def hidden(): ...
        def shown(): ...
        def _private(): ...
        --- use.py
        from second import *
        from first import *
        def f(): hidden(); shown(); _private()
    """)
    assert graph.targets("use.py:f:function") == {
        "second.py:hidden:function",
        "first.py:shown:function",
    }


def test_scopes_shadow_and_close_over_later_names():
    graph = derive("""
        --- a.py
        def step(): ...
        def outer():
            def first(): return step()
            def step(): ...
        class A:
            def step(self): ...
            def run(self): step()
    """)
    assert graph.targets("a.py:outer.first:function") == {"a.py:outer.step:function"}
    assert graph.targets("a.py:A.run:method") == {"a.py:step:function"}


def test_a_definition_replaces_the_one_before_it_but_not_its_twin_in_another_branch():
    graph = derive("""
        --- a.py
        def f(): ...
        def f(): ...
        if x:
            def g(): ...
        else:
            def g(): ...
        def use(): f(); g()
    """)
    assert graph.targets("a.py:use:function") == {
        "a.py:f:function:1",
        "a.py:g:function",
        "a.py:g:function:1",
    }


def test_spans_take_in_decorators_and_overloads_but_no_trailing_comment():
    graph = derive("""
        --- a.py
        @overload
        def f(x: int): ...
        @cache
        def f(x):
            '''Sums up.

            More.'''
            pass
            # loose
        LIMIT = 1
    """)
    f = graph.symbols["a.py:f:function"]
    assert (f.start_line, f.end_line, f.signature, f.doc) == (1, 8, "def f(x)", "Sums up.")
    assert sorted(graph.symbols) == ["a.py:<module>:module", "a.py:LIMIT:constant", f.id]


def test_a_signature_over_several_lines_reads_as_one():
    graph = derive({"a.py": "def f(\n    a,\n    b=1,\n) -> int: ..."})
    assert graph.symbols["a.py:f:function"].signature == "def f(a, b=1) -> int"


def test_a_comment_on_the_last_line_is_the_functions_own():
    before, after = (derive({"a.py": f"def f():\n    return 1{end}\n"}) for end in ("", "  # why"))
    changed = [
        i for i, s in after.symbols.items() if s.content_hash != before.symbols[i].content_hash
    ]
    assert changed == ["a.py:f:function"]


def test_a_module_may_take_the_name_of_a_builtin():
    graph = derive({"a.py": "def f(): len(open(), key=open)\ndef open(): ...", "b.py": "open()"})
    assert graph.pairs() == graph.pairs("REFERENCES") == {("a.py:f:function", "a.py:open:function")}


def test_results_flow_into_the_functions_that_take_them():
    graph = derive("""
        --- a.py
        def load(): ...
        def clean(rows): ...
        def log(text): ...
        def main():
            rows = load()
            clean(rows=rows); log("done")
    """)
    assert graph.pairs("DATA_FLOWS") == {("a.py:load:function", "a.py:clean:function")}


def test_routes():
    graph = derive("""
        --- site.py
        from unittest import mock
        @app.route("/pay", methods=["GET", "POST"])
        def pay(): ...
        @router.delete("/items/{id}")
        def drop(id): ...
        @mock.patch("/etc/hosts")
        @cache.get("key")
        def other(): ...
        app.add_url_rule("/old", "old", other)
        class Page: ...
        --- urls.py
        from django.urls import include, path
        from . import site
        urlpatterns = [
            path("<int:year>/", login_required(site.Page.as_view())),
            path("more/", include(site.other)),
        ]
    """)
    assert graph.pairs("ROUTES_TO") == {
        ("site.py:GET /pay:route", "site.py:pay:function"),
        ("site.py:POST /pay:route", "site.py:pay:function"),
        ("site.py:DELETE /items/{id}:route", "site.py:drop:function"),
        ("site.py:GET /old:route", "site.py:other:function"),
        ("urls.py:ANY <int%3Ayear>/:route", "site.py:Page:class"),
    }


@pytest.mark.parametrize("broken", ["((( {", "def half(x, [", "class Half(", "x = = 1", "'''", "="])
@pytest.mark.parametrize("place", range(3))
def test_a_broken_line_costs_no_intact_definition(broken, place):
    parts = ["def a():\n    return 1\n\n", "class B:\n    def c(self):\n        return a()\n\n"]
    parts.insert(place, broken + "\n")
    graph = derive({"a.py": "".join(parts)})
    assert graph.targets("a.py:B.c:method") == {"a.py:a:function"}
    assert [diagnostic.code for diagnostic in graph.diagnostics] == ["syntax-error"]


@pytest.mark.parametrize("module", ["argparse.py", "dataclasses.py", "asyncio/base_events.py"])
def test_every_definition_that_ast_finds(module):
    text = (Path(sysconfig.get_path("stdlib")) / module).read_text(encoding="utf-8")
    kinds = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
    wanted = {(n.name, n.end_lineno) for n in ast.walk(ast.parse(text)) if isinstance(n, kinds)}
    symbols = derive({"m.py": text}).symbols.values()
    found = {(s.name, s.end_line) for s in symbols if s.kind in ("function", "method", "class")}
    assert found == wanted


def test_a_line_in_brackets_may_be_indented_less_than_its_block():
    code = "class A:\n    def f(s):\n        (s.  # ')\n    g())\n        '('\n    def g(s): ...\n"
    graph = derive({"a.py": code})
    assert not graph.diagnostics
    assert graph.pairs() == {("a.py:A.f:method", "a.py:A.g:method")}
    assert graph.symbols["a.py:A.g:method"].start_line == 6
