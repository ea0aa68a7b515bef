import json
import tomllib

import pytest

from synapse.agents.setup import NAMES


@pytest.mark.parametrize("agent", NAMES)
def test_settings_are_printed_and_only_written_once_on_request(project, agent):
    printed = project.cli("agent", "setup", agent).out
    assert "synapse agent hook || exit 0" in printed and '"mcp"' in printed
    assert list(project.root.iterdir()) == []
    first, second = (project.index.agents.setup(agent, write=True) for _ in range(2))
    assert {file.changed for file in first.files} == {True}
    assert {file.changed for file in second.files} == {False}


def test_all_else_is_kept(project, home):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}
    settings = {"model": "é", "hooks": {"PostToolUse": [theirs]}}
    project.write({".claude/settings.json": b"\xef\xbb\xbf" + json.dumps(settings).encode()})
    project.index.agents.setup("claude-code", write=True)
    merged = json.loads(project.read(".claude/settings.json"))
    assert (merged["model"], merged["hooks"]["PostToolUse"][0]) == ("é", theirs)
    assert len(merged["hooks"]["PostToolUse"]) == 2

    (home / ".kimi").mkdir()
    (home / ".kimi/config.toml").write_text("# mine\nhooks = []\n\n[loop]\nsteps = 3\n")
    project.index.agents.setup("kimi", write=True)
    text = (home / ".kimi/config.toml").read_text()
    assert text.startswith("# mine\n") and tomllib.loads(text)["loop"] == {"steps": 3}
    events = [hook["event"] for hook in tomllib.loads(text)["hooks"]]
    assert events == ["PostToolUse", "UserPromptSubmit"]


@pytest.mark.parametrize("text", ["{ // mine\n}", "[]", '{"mcpServers": 3}'])
def test_nothing_is_written_beside_a_file_that_cannot_be_merged(project, text):
    project.write({".mcp.json": text})
    done = project.cli("agent", "setup", "claude-code", "--write")
    assert (done.status, ".mcp.json" in done.err) == (1, True)
    assert [path.name for path in project.root.iterdir()] == [".mcp.json"]
    assert project.read(".mcp.json") == text
