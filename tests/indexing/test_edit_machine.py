"""Whatever is edited, in whatever order, the stored graph equals a fresh build."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from synapse import Edge
from tests.conftest import Project
from tests.fixture import derive

PIECES = {
    ".py": [
        "from b import *",
        "from pkg import Pump, make",
        "from pkg.a import Fan as Pump",
        "class Pump:\n    def start(self): ...",
        "class Fan(Pump):\n    def start(self):\n        '''Spins, \"fast\".'''"
        "\n        super().start()",
        "def make() -> Pump: ...",
        "def make(): return Fan()",
        "def run(x): run(make().start()); x.start()",
        "((( {",
    ],
    ".ts": [
        'export * from "./b";',
        'import { make } from "./a";',
        "export class Pump { start() {} }",
        "export function make() { return new Pump(); }",
        "function run() { make().start(); }",
    ],
    ".go": [
        "type Pump struct{}",
        "func (Pump) Start() {}",
        "type Starter interface{ Start() }",
        "func Make() Pump { return Pump{} }",
        "func Run() { Make().Start() }",
    ],
    ".rs": [
        "mod b; use b::*;",
        "pub struct Pump;",
        "pub trait Start { fn start(&self) {} }",
        "impl crate::Start for crate::Pump { fn start(&self) {} }",
        "pub fn run(p: &Pump) { p.start() }",
    ],
    ".md": ["# Use", "## Use\nSee `make`, `Pump.start` and [b](b.py)."],
}
PATHS = [
    *("a.py", "b.py", "pkg/__init__.py", "pkg/a.py", "a.ts", "b.ts"),
    *("a.go", "b.go", "src/lib.rs", "src/b.rs", "a.md"),
]


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.project = Project(Path(tempfile.mkdtemp()))
        self.pieces = {path: PIECES[Path(path).suffix][n % 2 :: 2] for n, path in enumerate(PATHS)}
        self.project.save(self.texts())

    def texts(self):
        return {
            path: "package p\n" * path.endswith(".go") + "\n".join(pieces) + "\n"
            for path, pieces in self.pieces.items()
        }

    def saved(self, *paths):
        texts = self.texts()
        self.project.write({path: texts.get(path) for path in paths})
        assert self.project.index.update(paths).mode != "full"

    @rule(path=st.sampled_from(PATHS), place=st.integers(0, 5), piece=st.integers(0, 9))
    def insert(self, path, place, piece):
        pieces = ["", *PIECES[Path(path).suffix]]
        self.pieces.setdefault(path, []).insert(place, pieces[piece % len(pieces)])
        self.saved(path)

    @rule(path=st.sampled_from(PATHS), place=st.integers(0, 3))
    def cut(self, path, place):
        del self.pieces.setdefault(path, [])[place : place + 1]
        self.saved(path)

    @rule(old=st.sampled_from(PATHS), new=st.sampled_from(PATHS))
    def move_or_delete(self, old, new):
        if (pieces := self.pieces.pop(old, None)) is not None:
            if Path(old).suffix == Path(new).suffix:
                self.pieces[new] = pieces
            self.saved(*{old, new} & {old, *self.pieces})

    @invariant()
    def equals_a_fresh_derivation(self):
        fresh, records = derive(self.texts()), list(self.project.index.export())
        edges = {(e.kind, e.source, e.target): e.confidence for e in records if type(e) is Edge}
        symbols = [record for record in records if type(record) is not Edge]
        assert edges == fresh.edges and len(edges) + len(symbols) == len(records)
        assert {s.id: s for s in symbols} == {
            i: definition.symbol(i.partition(":")[0]) for i, definition in fresh.symbols.items()
        }
        status = self.project.index.status()
        assert (status.symbols, status.edges) == (len(symbols), len(edges))

    def teardown(self):
        self.project.index.close()
        shutil.rmtree(self.project.root)


def test_edits_keep_the_graph_equal_to_a_fresh_one(engine):
    options = settings(max_examples=3, stateful_step_count=20, suppress_health_check=[*HealthCheck])
    run_state_machine_as_test(Edits, settings=options)
