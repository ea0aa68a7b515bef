"""Whatever is edited, in whatever order, the stored graph equals a fresh build.

Each language has a file in `pieces/`. A line `--- PATH...` names files, and the pieces that they
may hold follow, between lines `~`. What stands before a line `~~` starts every such file.
`SYNAPSE_MODEL_ROUNDS=200` runs that many sequences for each language, where CI runs one.
"""

import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from synapse import Edge
from synapse.languages import ENTRIES, Classifier, is_configuration
from tests.conftest import Project
from tests.fixture import derive, files

PIECES = sorted((Path(__file__).parent / "pieces").glob("*.txt"))
ROUNDS = int(os.environ.get("SYNAPSE_MODEL_ROUNDS", 1))
CHOICE = st.integers(0, 59)


class Kind(NamedTuple):
    """What some files may hold."""

    head: str
    pieces: list[str]


def kinds_in(file):
    kinds = {}
    for paths, text in files(file.read_text(encoding="utf-8")).items():
        head, _, rest = text.rpartition("~~\n")
        kinds |= dict.fromkeys(paths.split(), Kind(head, rest.strip("\n").split("\n~\n")))
    return kinds


def pick(options, choice):
    return list(options)[choice % len(options)]


class Edits(RuleBasedStateMachine):
    def __init__(self, kinds):
        super().__init__()
        self.kinds = kinds
        self.project = Project(Path(tempfile.mkdtemp()))
        self.held = {path: kinds[path].pieces[n % 2 :: 2] for n, path in enumerate(kinds)}
        self.project.save(self.texts())

    def texts(self):
        return {
            path: self.kinds[path].head + "\n".join(pieces) + "\n"
            for path, pieces in self.held.items()
        }

    def save(self, *paths):
        texts = self.texts()
        self.project.write({path: texts.get(path) for path in paths})
        assert self.project.index.update(paths).mode != "full"

    @rule(file=CHOICE, place=st.integers(0, 5), piece=CHOICE)
    def insert(self, file, place, piece):
        path = pick(self.kinds, file)
        self.held.setdefault(path, []).insert(place, pick(["", *self.kinds[path].pieces], piece))
        self.save(path)

    @rule(file=CHOICE, piece=CHOICE)
    def overwrite(self, file, piece):
        path = pick(self.kinds, file)
        self.held[path] = [pick(self.kinds[path].pieces, piece)]
        self.save(path)

    @rule(file=CHOICE, place=st.integers(0, 3))
    def cut(self, file, place):
        path = pick(self.kinds, file)
        del self.held.setdefault(path, [])[place : place + 1]
        self.save(path)

    @rule(file=CHOICE, to=CHOICE)
    def move_or_delete(self, file, to):
        old, new = pick(self.kinds, file), pick(self.kinds, to)
        if old not in self.held:
            return
        pieces = self.held.pop(old)
        if new != old and self.kinds[new] == self.kinds[old]:
            self.held[new] = pieces
            self.save(old, new)
        else:
            self.save(old)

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


def run(kinds, steps):
    # Hypothesis starts with the simplest sequence, which is over at once.
    options = settings(
        max_examples=ROUNDS + 1, stateful_step_count=steps, suppress_health_check=[*HealthCheck]
    )
    run_state_machine_as_test(lambda: Edits(kinds), settings=options)


@pytest.mark.parametrize("file", PIECES, ids=lambda file: file.stem)
def test_edits_keep_the_graph_equal_to_a_fresh_one(file):
    run(kinds_in(file), steps=12)


def test_edits_across_languages(engine):
    run({path: kind for file in PIECES for path, kind in kinds_in(file).items()}, steps=4)


def test_the_pieces_cover_every_language_and_its_configuration():
    classify = Classifier({})
    paths = [path for file in PIECES for path in kinds_in(file)]
    assert {classify(path) for path in paths} >= set(ENTRIES)
    configured = {name for name in ENTRIES if any(is_configuration(name, path) for path in paths)}
    assert configured == {name for name, entry in ENTRIES.items() if entry.configuration}
