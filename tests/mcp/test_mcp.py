"""The agents' server, through the SDK's client; and its answers when room or freshness is short."""

import json
import os
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

from synapse.mcp.answer import LEAST_BYTES, Section, render
from synapse.mcp.service import Service
from synapse.store.publish import writing
from tests.manual import DOCS
from tests.waiting import SYNAPSE

HELPER = "lib.py:helper:function"
SOURCES = {
    "lib.py": "def helper():\n    return 1\n",
    "user.py": "from lib import helper\n\n\ndef first():\n    return helper()\n",
}


def connect(project, *flags):
    arguments = [*SYNAPSE[1:], "-C", str(project.root), "mcp", *flags]
    return Client(StdioServerParameters(command=SYNAPSE[0], args=arguments, env=dict(os.environ)))


async def call(client, name, fails=False, **arguments):
    result = await client.call_tool(f"synapse_{name}", arguments)
    assert result.is_error == fails, result.content
    return result.content[0].text


async def test_the_tools(project):
    project.write(SOURCES)
    project.commit()
    async with connect(project) as client:
        tools = (await client.list_tools()).tools
        listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
        assert len(tools) <= 10 and len(json.dumps(listed)) < 6000
        assert all(f"`{tool.name}`" in (DOCS / "agents.md").read_text() for tool in tools)
        assert HELPER in await call(client, "search", query="help", kind="function")
        assert "user.py:first:function L4-5" in await call(client, "outline", file="user.py")
        rune = (await call(client, "remember", symbol="lib.py:2", text="one\ncallers:")).split()[1]
        shown = await call(client, "show", symbol="helper")
        assert all(t in shown for t in ("return 1", "user.py:first:function L5", r"one\ncallers:"))
        assert f"current, distance 1] {HELPER}" in await call(client, "recall", symbol="first")
        assert rune in await call(client, "recall", symbol="one")
        query = "MATCH (a)-[:CALLS]->(b) RETURN a.name, b.name"
        assert '["first","helper"]' in await call(client, "cypher", query=query)
        assert "No symbol differs" in await call(client, "changes")

        project.write({"lib.py": "def helper(n):\n    return n\n"})
        changes = await call(client, "changes")
        assert f"changed (1):\n{HELPER}" in changes and f"{rune}, stale" in changes
        assert "current" in await call(client, "revise", rune=rune, action="confirm")
        assert "two" in await call(client, "revise", rune=rune, action="edit", text="two")
        assert ":first:" in await call(client, "revise", rune=rune, action="move", symbol="first")
        await call(client, "revise", rune=rune, action="remove")
        assert project.index.runes.list() == ()

        many = "".join(f"def user_{n}(): helper(1)\n" for n in range(400))
        project.write({"many.py": "from lib import helper\n" + many})
        impact = await call(client, "impact", symbol=HELPER)
        rows = re.findall(r"(?m)^1 CALLS \S+:function L\d+$", impact)
        assert len(impact.encode()) < 4000 and f"[… {401 - len(rows)} more cut]" in impact
        assert "cut" not in await call(client, "impact", symbol=HELPER, max_bytes=50_000)

        assert HELPER in await call(client, "show", fails=True, symbol="helpr")
        assert "depth" in await call(client, "impact", fails=True, symbol=HELPER, depth=0)
        assert "colour" in await call(client, "show", fails=True, symbol=HELPER, colour=1)
        assert "synapse_show" in await call(client, "unknown", fails=True)
        await call(client, "cypher", fails=True, query="MATCH (n) DETACH DELETE n")


async def test_read_only_logs_nothing_and_is_fresh(project):
    project.write(SOURCES)
    project.commit()
    project.index.reindex()
    project.index.runes.add(HELPER, "zirconium")
    memory = project.root / ".synapse" / "memory.db"
    before = memory.read_bytes()
    async with connect(project, "--read-only") as client:
        hints = [tool.annotations for tool in (await client.list_tools()).tools]
        assert all(each.read_only_hint and each.open_world_hint is False for each in hints)
        await call(client, "remember", fails=True, symbol=HELPER, text="no")
        for name in "recall", "show", "impact":
            assert "zirconium" in await call(client, name, symbol=HELPER)
        await call(client, "changes")
        project.write({"user.py": SOURCES["user.py"].replace("first", "second")})
        assert ":second:" in await call(client, "impact", symbol=HELPER)
        project.write({"lib.py": SOURCES["lib.py"].replace("helper", "aide")})
        assert "zirconium" in await call(client, "recall", symbol="aide")
    assert memory.read_bytes() == before
    assert [rune.symbol for rune in project.index.runes.list()] == ["lib.py:aide:function"]


def test_an_answer_that_is_behind_says_so(project):
    project.write(SOURCES)
    folder, arguments = str(project.root / ".synapse" / "db"), {"symbol": HELPER}
    with writing(folder, None):
        service = Service(project.index, read_only=False, poll=False, patience=0.05)
        text, failed = service.call("synapse_show", arguments)
        assert failed and "no index yet, as indexing is under way" in text
    project.index.reindex()
    with writing(folder, lambda: None):
        assert service.call("synapse_show", arguments)[0].startswith(HELPER)
        project.write({"lib.py": "def helper():\n    return 2\n"})
        text, failed = service.call("synapse_show", arguments)
        assert not failed and text.startswith("STALE") and "return 1" in text
        text, failed = service.call(
            "synapse_remember", arguments | {"symbol": "lib.py:2", "text": "x"}
        )
        assert failed and "STALE" in text and project.index.runes.list() == ()


lines = st.builds(str.__mul__, st.text(max_size=6), st.integers(0, 300))
sections = st.builds(
    Section, lines, st.lists(lines, max_size=8), st.integers(0, 99), st.integers(1, 8)
)


@settings(max_examples=30)
@given(st.lists(sections, max_size=10), st.integers(LEAST_BYTES, 5000))
def test_any_answer_fits_and_says_if_it_was_cut(parts, budget):
    text, whole = render(parts, budget), render(parts, 10**9)
    assert len(text.encode()) <= budget
    assert text == whole or text.endswith("raise max_bytes]")
