"""A store with decision records and agents' edits, as the release that added them wrote it."""

from pathlib import Path

import pytest

FROZEN = Path(__file__).parent / "format4"


@pytest.mark.parametrize("stored", ["memory.db", "export.jsonl"])
def test_it_opens_whole(project, stored):
    project.write((FROZEN / "source.txt").read_text("utf-8"))
    if stored == "memory.db":
        project.save({".synapse/memory.db": (FROZEN / stored).read_bytes()})
        (edit,) = project.index.show("total").agent_edits
        assert (edit.agent, edit.run, edit.request) == ("claude-code", "one", "Round the total")
    else:
        project.index.reindex()
        project.index.memory.import_(FROZEN / stored)
    floats, cents = project.index.decisions.list()
    assert (floats.status, cents.supersedes) == ("superseded", (floats.id,))
    assert cents.symbols == ("shop/cart.py:count:function", "shop/cart.py:total:function")
