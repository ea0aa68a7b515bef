"""Small projects with their right symbols and edges. The cases are model-written and -labelled."""

import json
from pathlib import Path

import pytest

from synapse import Edge
from tests.platforms import unless_nameable

CASES = json.loads((Path(__file__).parents[1] / "data" / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "case", [pytest.param(c, id=c["name"], marks=unless_nameable(*c["files"])) for c in CASES]
)
def test_case(project, case):
    encodings = case.get("encodings", {})
    project.save({p: text.encode(encodings.get(p, "utf-8")) for p, text in case["files"].items()})
    project.save(case.get("then", {}))
    records = list(project.index.export())
    ids = {r.id for r in records if not isinstance(r, Edge)}
    edges = {(r.kind, r.source, r.target) for r in records if isinstance(r, Edge)}

    def listed(prefix):
        calls = {("CALLS", *pair) for pair in case.get(f"{prefix}calls", [])}
        return calls | set(map(tuple, case.get(f"{prefix}edges", [])))

    assert set(case["symbols"]) - ids == set()
    assert set(case.get("no_symbols", [])) & ids == set()
    assert listed("") - edges == set()
    assert listed("no_") & edges == set()
