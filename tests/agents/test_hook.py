"""Each agent's events, in the shapes that `docs/agents.md` names the sources of."""

import json
import subprocess
import sys
from itertools import count

import pytest

from tests.agents.shop import CART, SHOP, TAX, requests

OLD, NEW = "(amount)", "(amount, region)"
PATCH = (
    "*** Begin Patch\n*** Update File: shop/tax.py\n@@\n"
    "-def apply_tax(amount):\n+def apply_tax(amount, region):\n*** End Patch"
)
CLAUDE = {"session_id": "one", "transcript_path": "/nowhere.jsonl"}
REPLACE = {"file_path": "shop/tax.py", "old_string": OLD, "new_string": NEW}
# For each agent: what all its events have, its event for a prompt, and one for the edit above.
SHAPES = {
    "claude-code": (
        CLAUDE,
        "UserPromptSubmit",
        {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": REPLACE},
    ),
    "codex": (
        {"session_id": "one", "turn_id": "t1", "transcript_path": None},
        "UserPromptSubmit",
        {
            "hook_event_name": "PostToolUse",
            "tool_name": "apply_patch",
            "tool_input": {"command": PATCH},
        },
    ),
    "gemini": (
        CLAUDE,
        "BeforeAgent",
        {"hook_event_name": "AfterTool", "tool_name": "replace", "tool_input": REPLACE},
    ),
    "cursor": (
        {"conversation_id": "one"},
        "beforeSubmitPrompt",
        {
            "hook_event_name": "postToolUse",
            "tool_name": "Write",
            "tool_input": {"file_path": "shop/tax.py"},
        },
    ),
    "kimi": (
        {"session_id": "one"},
        "UserPromptSubmit",
        {
            "hook_event_name": "PostToolUse",
            "tool_name": "StrReplaceFile",
            "tool_call_id": "tc1",
            "tool_input": {"path": "shop/tax.py", "edit": {"old": OLD, "new": NEW}},
        },
    ),
}
calls = count()


@pytest.fixture
def shop(project):
    project.save(SHOP)
    return project


def event(project, tool, file, extra=(), **arguments):
    return CLAUDE | {
        "hook_event_name": "PostToolUse",
        "cwd": str(project.root),
        "tool_name": tool,
        "tool_use_id": f"toolu_{next(calls)}",
        "tool_input": {"file_path": str(project.root / file), **arguments},
        **dict(extra),
    }


def said(project, *args, **more):
    answer = project.index.agents.hook(event(project, *args, **more))
    return answer["hookSpecificOutput"]["additionalContext"] if answer else ""


def edit(project, file, old, new):
    project.write({file: project.read(file).replace(old, new)})
    return said(project, "Edit", file, old_string=old, new_string=new)


@pytest.mark.parametrize("agent", SHAPES)
def test_each_agent_hears_what_its_edit_broke_and_is_recorded(shop, agent):
    common, prompt, after = SHAPES[agent]
    common = common | (
        {"workspace_roots": [str(shop.root)]} if agent == "cursor" else {"cwd": str(shop.root)}
    )
    hook = shop.index.agents.hook
    assert hook(common | {"hook_event_name": prompt, "prompt": "Tax by region\nand more"}) is None
    shop.write({"shop/tax.py": TAX.replace(OLD, NEW)})
    answer = hook(common | after)

    if agent == "kimi":
        assert answer is None
    elif agent == "cursor":
        assert "shop/cart.py:5 in total" in answer["additional_context"]
    else:
        assert answer["hookSpecificOutput"].keys() == {"hookEventName", "additionalContext"}
        assert answer["hookSpecificOutput"]["hookEventName"] == after["hook_event_name"]
        assert "shop/cart.py:5 in total" in answer["hookSpecificOutput"]["additionalContext"]
    (recorded,) = shop.index.show("apply_tax").agent_edits
    assert (recorded.agent, recorded.run, recorded.request) == (agent, "one", "Tax by region")


def test_a_read_tells_the_runes_of_its_lines_once_to_each_listener(shop):
    shop.index.runes.add("total", "Rounds nowhere.")
    rune = shop.index.runes.add("count", "Duplicates\ncount twice.")
    shop.write({"shop/cart.py": "\n\n\n\n" + CART})
    first = said(shop, "Read", "shop/cart.py", offset=8, limit=2)
    assert "Rounds nowhere" in first and "Duplicates" not in first
    second = said(shop, "Read", "shop/cart.py")
    assert '"Duplicates count twice."' in second and "Rounds" not in second
    assert said(shop, "Read", "shop/cart.py") == said(shop, "Read", "shop/tax.py") == ""
    assert "Rounds" in said(shop, "Read", "shop/cart.py", {"agent_id": "sub"})
    shop.index.runes.edit(rune.id, "Now they count once.")
    assert "count once" in said(shop, "Read", "shop/cart.py")


def test_what_does_not_fit_stays_news(shop):
    for number in range(6):
        shop.index.runes.add("apply_tax", f"Note {number}: " + "é" * 900)
    answers = [said(shop, "Read", "shop/tax.py") for _ in range(3)]
    assert max(len(answer.encode()) for answer in answers) < 2048
    assert "".join(answers).count("Note ") == 6


def test_an_edit_tells_only_its_own_damage(shop):
    assert edit(shop, "shop/tax.py", "1.2", "1.25") == ""
    shop.save({"shop/tax.py": shop.read("shop/tax.py").replace("apply_tax", "add_tax")})
    by_a_watcher = said(shop, "Edit", "shop/tax.py", old_string="apply_tax", new_string="add_tax")
    assert "which is now shop/tax.py:add_tax:function" in by_a_watcher
    assert edit(shop, "shop/tax.py", "1.25", "1.3") == ""
    assert len(requests(shop, "add_tax")) == 3


def test_an_edit_tells_the_runes_that_it_made_stale_or_orphaned(shop):
    shop.index.runes.add("total", "Rounds nowhere.")
    shop.index.runes.add("count", "Duplicates count twice.")
    shop.index.runes.add("apply_tax", "Set by law.")
    said(shop, "Read", "shop/cart.py")
    stale = edit(shop, "shop/cart.py", "sum(prices)", "sum(prices, 1)")
    assert "stale" in stale and "Rounds nowhere" in stale and "Duplicates" not in stale
    assert edit(shop, "shop/cart.py", "prices, 1", "prices, 2") == ""
    removed = edit(shop, "shop/cart.py", CART[CART.index("def count") :], "")
    assert "removed" in removed and "Duplicates" in removed
    assert "Set by law" in edit(shop, "shop/tax.py", "1.2\n", "1.2  # unread\n")


def test_a_moved_url_is_not_told_as_a_route_that_is_gone(project):
    routes = 'from flask import Flask\napp = Flask("a")\n@app.get("/api/items")\ndef items(): ...\n'
    project.save({"app.py": routes, "web.js": 'function load() { fetch("/api/items"); }\n'})
    assert "no route serves that URL now" in edit(project, "app.py", "/api/items", "/api/things")


def test_a_rune_ages_in_a_formatted_script_without_an_extension(project):
    project.save({"tool": "#!/usr/bin/env python3\ndef run():\n    return 'a', 1\n"})
    project.index.runes.add("run", "Gives a pair.")
    project.save({"tool": project.read("tool").replace("'a', 1", '"a", 1  # both')})
    said(project, "Read", "tool")
    assert "Gives a pair" in edit(project, "tool", '"a", 1', '"a", 2')


def test_a_failed_edit_and_a_doubled_event_add_nothing(shop):
    common, _, after = SHAPES["codex"]
    failed = {"cwd": str(shop.root), "tool_response": "apply_patch verification failed: no"}
    shop.index.agents.hook(common | after | failed)
    assert requests(shop, "apply_tax") == []
    shop.write({"shop/tax.py": TAX.replace(OLD, NEW)})
    doubled = event(shop, "Edit", "shop/tax.py", old_string=OLD, new_string=NEW)
    assert [bool(shop.index.agents.hook(doubled)) for _ in range(2)] == [True, False]
    assert len(requests(shop, "apply_tax")) == 1


def test_heat_shows_agents_beside_the_commits(shop):
    shop.commit()
    before = shop.index.heat().symbols
    said(shop, "Read", "shop/tax.py")
    said(shop, "Read", "shop/cart.py", offset=4, limit=2)
    rows = shop.index.heat().symbols
    assert [(row.id, row.edits) for row in rows] == [(row.id, row.edits) for row in before]
    reads = {row.name: row.agent_reads for row in rows if row.kind == "function"}
    assert reads == {"apply_tax": 1, "total": 1, "count": 0}
    assert "agents: 1 read, 0 edits" in shop.cli("heat").out


@pytest.mark.parametrize("text", ["not json", "[]", '{"tool_input": 3}', "EVENT"])
def test_the_command_is_silent_and_succeeds_whatever_it_is_given(project, text):
    project.write(SHOP)
    text = text.replace("EVENT", json.dumps(event(project, "Read", "shop/cart.py")))
    command = [sys.executable, "-m", "synapse", "-C", "nowhere", "agent", "hook", "--later-flag"]
    done = subprocess.run(command, input=text, text=True, capture_output=True, cwd=project.root)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not (project.root / ".synapse").exists()


def test_the_command_gives_up_on_an_event_that_never_ends(project):
    command = [sys.executable, "-m", "synapse", "agent", "hook"]
    with subprocess.Popen(command, cwd=project.root, stdin=subprocess.PIPE) as hook:
        assert hook.wait(timeout=60) == 0
