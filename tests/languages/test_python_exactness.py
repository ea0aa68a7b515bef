"""Imports as Python and pytest find them, and valid code that the grammar misreads."""

import pytest

from tests.fixture import derive

RATES = {
    "lib/rates.py": "def vat(): ...",
    "old/rates.py": "def vat(): ...",
    "jobs/daily/run.py": "from rates import vat\nvat()",
}


def vat(more):
    return derive(RATES | more).targets("jobs/daily/run.py:<module>:module")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pytest.ini", "[pytest]\npythonpath = . 'lib'"),
        ("tox.ini", "[pytest]\npythonpath =\n  other\n  lib"),
        ("setup.cfg", "[tool:pytest]\npythonpath = lib"),
        ("pytest.toml", "[pytest]\npythonpath = ['lib']"),
        ("pyproject.toml", "[tool.pytest]\npythonpath = ['lib']"),
        ("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = 'other lib'"),
        ("jobs/pytest.ini", "[pytest]\npythonpath = ../lib"),
        ("jobs/conftest.py", "import sys\nsys.path.append(f'{Path(__file__).parent}/../lib')"),
    ],
)
def test_configuration_puts_a_folder_on_the_path(path, text):
    farther = {"a/pytest.ini": "[pytest]\npythonpath = ../old"}
    assert vat(farther | {path: text}) == {"lib/rates.py:vat:function"}


@pytest.mark.parametrize(
    ("code", "is_found"),
    [
        ("sys.path.insert(0, os.path.join(os.path.dirname(__file__), os.pardir, '../lib'))", True),
        ("sys.path.append(str(Path(__file__).resolve().parents[2] / 'lib'))", True),
        ("TOP = dirname(dirname(abspath(__file__)))\nif a: sys.path += [TOP + '/../lib']", True),
        ("sys.path = [Path(__file__).parent.joinpath('..', '..', 'lib')] + sys.path", True),
        ("sys.path[:0] = [os.path.dirname(__file__) + '/../../lib']", True),
        ("sys.path.append(os.path.dirname(__file__) + '/../../../lib')", False),
        ("sys.path.append(os.path.join(somewhere, 'lib'))", False),
        ("# sys.path.append(os.path.dirname(__file__) + '/../../lib')", False),
    ],
)
def test_a_file_adds_a_folder_that_it_spells_from_its_own(code, is_found):
    run = "jobs/daily/run.py"
    assert vat({run: f"{code}\n{RATES[run]}"}) == (
        {"lib/rates.py:vat:function"} if is_found else set()
    )


@pytest.mark.parametrize(
    ("more", "is_sibling"),
    [
        ({}, True),
        ({"main.py": "import app.core.locks"}, True),
        ({"requirements.txt": "PyJWT"}, True),
        ({"main.py": "import app.core.locks", "requirements/base.txt": "PyJWT>=2"}, False),
        (
            {"app/core/a.py": "from . import b", "pyproject.toml": "project.dependencies=['jwt']"},
            False,
        ),
        ({"app/core/jwt.py": "import jwt\ndef sign(): ..."}, False),
    ],
)
def test_a_sibling_in_a_package_does_not_hide_a_dependency(more, is_sibling):
    core = {"app/core/jwt.py": "def sign(): ...", "app/core/locks.py": "import jwt\njwt.sign()"}
    assert bool(derive(core | more).pairs()) == is_sibling


def test_super_with_a_class_starts_after_it_in_the_order_of_self():
    graph = derive(
        """
        --- a.py
        class A:
            def f(self): ...
        class B(A):
            def f(self): super(B, self).f()
        class C(A):
            def f(self): ...
        class D(B, C):
            def f(self): super(B, self).f()
        """
    )
    assert graph.pairs() == {
        ("a.py:B.f:method", "a.py:A.f:method"),
        ("a.py:D.f:method", "a.py:C.f:method"),
    }


@pytest.mark.parametrize(
    "code",
    [
        "x = 'a', *more()",
        "x = 'a', *(more() if c else ())",
        "for x in *[more()], *'ab': pass",
        "x = [*a.more()]",
        "x[*(more())]",
        "type(x).y = more()",
        "x: list[int][str] = more()",
        "x = Type(more())",
        "class A:\n  @more()\n# @off\n  def f(self): ...",
    ],
)
def test_valid_code_keeps_its_calls(code):
    graph = derive({"a.py": "def more(): ...", "b.py": f"import a\nfrom a import more\n{code}\n"})
    assert graph.targets("b.py:<module>:module") == {"a.py:more:function"}
    assert not graph.diagnostics
    assert not [symbol for symbol in graph.symbols if symbol.endswith(":type")]


def test_a_name_is_found_behind_many_star_imports_as_python_finds_it():
    modules = {f"p/m{n}.py": f"def own{n}(): ...\ndef last(): ...\n" for n in range(12)}
    modules["p/m11.py"] += "__all__ = ['own11']"
    modules["p/m3.py"] += "from deep import *\nfrom numpy import *"
    modules["deep.py"] = "def passed_on(): ..."
    modules["p/__init__.py"] = "".join(f"from .m{n} import *\n" for n in range(12))
    graph = derive(modules | {"a.py": "import p\np.own5(); p.last(); p.passed_on(); p.array()"})
    assert graph.targets("a.py:<module>:module") == {
        "p/m5.py:own5:function",
        "p/m10.py:last:function",
        "deep.py:passed_on:function",
    }
    assert not graph.unbound


@pytest.mark.parametrize("jump", ["return", "continue", "break"])
def test_any_jump_narrows_what_follows(jump):
    graph = derive(f"""
        --- a.py
        class A:
            def go(self): ...
        class B:
            def go(self): ...
        def run(items: list[A | B]):
            for item in items:
                if not isinstance(item, A):
                    {jump}
                item.go()
    """)
    assert graph.targets("a.py:run:function") == {"a.py:A.go:method"}


def test_keywords_are_passed_beside_a_lambda_over_items():
    graph = derive("""
        --- a.py
        class A:
            def go(self): ...
        class B:
            def go(self): ...
        def filter(items, key=None, thing=None):
            thing.go()
        filter([], key=lambda item: item, thing=A())
    """)
    assert graph.targets("a.py:filter:function") == {"a.py:A.go:method"}
