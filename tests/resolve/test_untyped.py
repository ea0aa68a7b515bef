"""Calls on values without a type: what is inferred, what must not be, and how answers say so."""

import pytest

from tests.fixture import derive

PYTHON = """
--- parts.py
import requests
class Shape:
    def area(self): ...
class Disc(Shape):
    def area(self): ...
    def roll(self): ...
class Square(Shape):
    def area(self): ...
class Pump:
    def launch(self): ...
    def prime(self): ...
    def pop(self): ...
    def fill(self, litres): ...
class Race:
    def launch(self): ...
    def fill(self): ...
    def close(self): ...
class Session(requests.Session):
    def prepare_request(self): super().prepare_request()
    def mount(self): ...
    def retry_all(self): self.get_adapter()
def one(): ...
def two(): ...
--- plugs.py
class Plug:
    def get_adapter(self): ...
--- tests/test_fakes.py
class FakeClient:
    def upload_file(self): ...
--- a.py
import boto3, functools
from parts import *
"""
HOLDER = "class H:\n def __init__(self, it): self.it = it\n def use(self): "

SCRIPT = """
--- parts.js
function Shape() {}
Shape.prototype.area = function () {};
function Disc() {}
Disc.prototype = new Shape();
Disc.prototype.area = function () {};
class Pump { launch() {} prime() {} push() {} }
class Race { launch() {} }
function one() {}
function two() {}
module.exports = { Pump, Race, one, two };
--- a.js
const { Pump, Race, one, two } = require("./parts");
const redis = require("redis");
"""


def inferred(project):
    """What `use` is inferred to call."""
    graph = derive(project)
    (use,) = (each.id for each in graph.symbols.values() if each.name == "use")
    edges = (b for (_, a, b), confidence in graph.edges.items() if (a, confidence) == (use, 0.5))
    return " ".join(sorted(target.split(":")[1] for target in edges))


@pytest.mark.parametrize(
    ("code", "targets"),
    [
        # By the members that are used.
        ("def use(it): it.launch(); it.prime()", "Pump.launch Pump.prime"),
        ("def use(all):\n for it in all.values(): it.area()", "Shape.area"),
        ("def use(it): it.area(); it.roll()", "Disc.area Disc.roll"),
        ("def use(it): it.fill(3)", "Pump.fill"),
        ("def use(it): it.pop(); it.prime()", "Pump.pop Pump.prime"),
        ("def use(it): it.launch()", ""),
        ("def use(it): it.pop()\nuse(Pump())", ""),
        ("def use(it): it.close()", ""),
        ("def use(it): it.prime(); it.no_such_member", ""),
        ("def use(it): it.upload_file()", ""),
        ("def use(it): it.prepare_request(); it.mount()", ""),
        ("def use(it): it.get_adapter()", ""),
        ("def use(it): it.prime(1, 2)", ""),
        ("def use(it, more): it.prime(*more, **more)", "Pump.prime"),
        # By what is passed.
        ("def use(it): it.close()\nuse(Race())", "Race.close"),
        ("def use(it): it.launch()\nuse(Race())", "Race.launch"),
        ("def use(a, *, it): it.launch()\nuse(Race(), it=Pump())", "Pump.launch"),
        ("def use(it): it.area()\nuse(Disc()); use(Square())", "Shape.area"),
        ("def use(it): it.launch()\ndef on(it): use(it)\non(Race())", "Race.launch"),
        ("def use(it): it.launch()\nboto3.use(Race())", ""),
        (HOLDER + "self.it.launch()\nH(Race())", "Race.launch"),
        (HOLDER + "self.it.launch()\nclass G(H): ...\nG(Race())", "Race.launch"),
        (
            HOLDER + "self.it.launch()\nclass G(H):\n def __init__(s): super().__init__(Race())",
            "Race.launch",
        ),
        # From a dependency.
        ("def use(): boto3.client().pumps[0].prime()", ""),
        ("def use():\n with boto3.open() as all:\n  for it in all: it.prime()", ""),
        (HOLDER + "self.it.prime()\nH(boto3.client())", ""),
        ("def use(): Session().get().prime()", ""),
        # Callables.
        (HOLDER + "self.it()\nH(one)", "one"),
        (HOLDER + "self.it()\nh = H(None)\nh.it = two", "two"),
        ("from typing import Callable\ndef use(f: Callable[[], None]): f()\nuse(one)", "one"),
        ("def use(f=one): f()", "one"),
        (HOLDER + "self.it()\nH(functools.partial(one, 1))", "one"),
        ("def use(a, it): it.launch()\nlater = functools.partial(use, 1, Race())", "Race.launch"),
        ("R = {}\ndef add(f): R[1] = f; return f\n@add\ndef job(): ...\ndef use(): R[1]()", "job"),
        (
            "class Bus:\n def __init__(s): s.all = []\n def on(s, name):\n"
            "  def add(f): s.all.append(f)\n  return add\n def use(s):\n  for f in s.all: f()\n"
            "bus = Bus()\n@bus.on('x')\ndef job(): ...",
            "job",
        ),
        (
            "R = {1: one, 2: two, 3: Pump, 4: Race, 5: Disc, 6: Shape, 7: Square}\n"
            "def use(k): R.get(k)()",
            "Disc Pump Race Shape Square one two",
        ),
        ("def timed(f):\n def use(): f()\n return use\n@timed\ndef job(): ...", "job"),
        (
            "class lazy:\n def __init__(s, f): s.f = f\n def __get__(s, o, t): return s.f\n"
            "class A:\n x = lazy(one)\n y = lazy(two)\ndef use(): A().y()",
            "two",
        ),
        (
            "class lazy:\n def __init__(s, f): s.f = f\n def __get__(s, o, t): return s.f(o)\n"
            "class A:\n @lazy\n def it(s): return Race()\n @lazy\n def other(s): return Pump()\n"
            "def use(): A().it.launch()",
            "Race.launch",
        ),
        # Mixins.
        ("class M:\n def use(self): self.launch()\nclass B(M, Race): ...", "Race.launch"),
        (
            "class M:\n def use(self): super().launch()\nclass B(M, Race):\n def launch(s): 1",
            "Race.launch",
        ),
        ("class M:\n def use(self): self.prime()\nclass B(M, boto3.View): ...", ""),
    ],
)
def test_python(code, targets):
    assert inferred(PYTHON + code) == targets


@pytest.mark.parametrize(
    ("code", "targets"),
    [
        ("function use(it) { it.launch(); it.prime(); }", "Pump.launch Pump.prime"),
        ("function use(all) { all.forEach(function (it) { it.area(); }); }", "Shape.area"),
        ("function use(it) { it.launch(); it.push(); it.length; }", ""),
        ("function use(it) { it.push(); }", ""),
        ("function use(it) { it.launch(); }\nuse(new Race());", "Race.launch"),
        ("class H { constructor(f) { this.f = f; } use() { this.f(); } }\nnew H(one);", "one"),
        ("function use({ it }) { it.launch(); }\nuse({ it: new Race() });", "Race.launch"),
        ("const R = {};\nR[key] = one;\nfunction use(k) { R[k](); }", "one"),
        ("const R = { a: one, b: two };\nfunction use(k) { R[k](); }", "one two"),
        ("const R = new Map();\nR.set(1, two);\nfunction use(k) { R.get(k)(); }", "two"),
        (
            "class Bus { all = []; on(f) { this.all.push(f); }"
            "use() { this.all.forEach(f => f()); } }\nnew Bus().on(one);",
            "one",
        ),
        ("function timed(f) { return function use() { f.apply(this); }; }\ntimed(one);", "one"),
        ("class M { use() { this.launch(); } }\nclass B extends M { launch() {} }", "B.launch"),
        ("async function use() { (await redis.connect()).prime(); }", ""),
        ("function use() { jQuery.prime(); }", ""),
        ("function use() { redis.each((it) => it.prime()); }", ""),
        ("function use() { const it = document.querySelector('a'); it.prime(); }", ""),
        ("function use() { setTimeout((it) => it.prime()); new redis.Pool().get().prime(); }", ""),
    ],
)
def test_javascript(code, targets):
    assert inferred(SCRIPT + code) == targets


def test_typescript_is_left_to_its_types():
    assert not derive({"a.ts": "class A { go() {} }\nfunction f(it: any) { it.go(); }"}).pairs()


ANSWERS = {
    "pump.py": "class Pump:\n    def prime(self): ...\n",
    "main.py": "def run(it):\n    it.prime()\n\ndef main():\n    run(1)\n",
    "test_it.py": "from main import run\n\ndef test_run():\n    run(1)\n",
}


def test_every_answer_marks_an_inferred_call(project):
    project.save(ANSWERS)
    (caller,) = project.json("callers", "prime")["symbols"]
    assert (caller["confidence"], caller["inferred"]) == (0.5, True)
    assert all(row["inferred"] for row in project.json("impact", "prime")["symbols"])
    assert not any(row["inferred"] for row in project.json("impact", "run")["symbols"])
    path = project.index.path("main.py:main:function", "prime").path
    assert [link.inferred for link in path] == [False, True, False]
    for question in (
        ["callers", "prime"],
        ["callees", "run"],
        ["show", "prime"],
        ["impact", "prime"],
        ["path", "run", "prime"],
        ["flows"],
    ):
        assert "inferred" in project.cli(*question).out, question


def test_an_inferred_call_makes_no_break_and_no_test_certain(project):
    project.save(ANSWERS)
    project.commit()
    project.save({"pump.py": "class Pump:\n    def prime(self): return 1\n"})
    assert [(row.name, row.certain) for row in project.index.changes().tests] == [
        ("test_run", False)
    ]
    for edited in ("class Pump:\n    def prime(self, litres): ...\n", "class Pump: ...\n"):
        project.save({"pump.py": edited})
        assert [(row.name, row.certain) for row in project.index.changes().broken] == [
            ("run", False)
        ]


def test_a_guess_does_not_hide_a_certain_break(project):
    source = "class A:\n    def go(self): self.prime()\n"
    project.save(ANSWERS | {"a.py": source + "    def prime(self): ...\n"})
    project.commit()
    project.save({"a.py": source})
    assert [(row.name, row.certain) for row in project.index.changes().broken] == [("go", True)]


def test_what_one_language_passes_is_nothing_to_another():
    script = SCRIPT.replace("a.js", "b.js") + "H(new Race()); x[i].it = new Race();"
    assert inferred(script + PYTHON + HOLDER + "self.it.launch()") == ""
