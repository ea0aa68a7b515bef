"""The files in `transcripts/` are synthetic. Each has one request, a read of `shop/tax.py`, an edit
of `total`, a failed edit of `count`, a row of an unknown kind and a torn last line."""

import hashlib
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import zstandard

from synapse import InvalidInputError
from synapse.agents.requests import request_line
from tests.agents.shop import CART, SHOP, requests

RUN = "00000000-0000-4000-8000-000000000101"
ASKED = "Round the cart total to cents"
OLD, NEW = "apply_tax(sum(prices))", "round(apply_tax(sum(prices)), 2)"
PLACES = {
    "claude-code": ".claude/projects/any/{run}.jsonl",
    "codex-legacy": ".codex/sessions/2026/10/01/rollout-2026-10-01T10-00-00-{run}.jsonl",
    "codex-paginated": ".codex/sessions/2026/10/01/rollout-2026-10-01T10-00-00-{run}.jsonl",
    "gemini-cli": ".gemini/tmp/shop/chats/session-2026-10-01T10-00-00000000.jsonl",
    "kimi-cli": ".kimi/sessions/{md5}/{run}/wire.jsonl",
    "kimi-code": ".kimi-code/sessions/{md5}/{run}/agents/main/wire.jsonl",
    "openclaw": ".openclaw/agents/main/sessions/{run}.jsonl",
}


@pytest.fixture
def shop(project, monkeypatch):
    """`total` was edited at ten, and then renamed and moved."""
    rounded = CART.replace(OLD, NEW)
    start, end = rounded.index("def total"), rounded.index("def count")
    moved = {
        "shop/cart.py": rounded[end:],
        "shop/sums.py": rounded[:start] + rounded[start:end].replace("total", "grand_total"),
    }
    for hour, files in ("09", SHOP), ("11", {"shop/cart.py": rounded}), ("12", moved):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"2026-10-01T{hour}:00:00Z")
        project.write(files)
        project.commit()
    project.index.reindex()
    return project


def transcript(name, root):
    text = (Path(__file__).parent / "transcripts" / f"{name}.jsonl").read_text("utf-8")
    text = re.sub(RUN[:-1] + r"\d", RUN, text).replace("len(items)", "len(prices)")
    text = text.replace("SHA256_OF_PROJECT_PATH", hashlib.sha256(str(root).encode()).hexdigest())
    return text.replace("ROOT", Path(root).as_posix())


def plant(home, name, root, text=None):
    path = home / PLACES[name].format(run=RUN, md5=hashlib.md5(str(root).encode()).hexdigest())
    return written(path, transcript(name, root) if text is None else text)


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def counted(report):
    return {each.code: each.count for each in report.diagnostics}


def test_each_format_gives_its_edit_to_today_s_symbol(shop, home):
    agents = shop.index.agents
    for name in PLACES:
        path = plant(home, name, shop.root)
        report = agents.import_()
        assert (report.runs, report.edits) == (1, 1), name
        assert counted(report).items() >= {
            ("failed-call", 1),
            ("unknown-kind", 1),
            ("torn-line", 1),
        }
        assert (requests(shop, "grand_total"), requests(shop, "count")) == ([ASKED], []), name
        assert counted(agents.import_()) == {"torn-line": 1}, name
        assert [run.run for run in agents.forget(RUN[:8])] == [RUN]
        path.unlink()


def test_other_projects_are_passed_over(shop, home):
    for name in PLACES.keys() - {"openclaw"}:
        plant(home, name, shop.root.parent / "other")
    report = shop.index.agents.import_()
    assert (report.runs, report.diagnostics) == (0, ())


def test_compressed_rollouts_databases_and_whole_documents(shop, home):
    packed = zstandard.compress(transcript("codex-paginated", shop.root).encode())
    written(home / ".codex/sessions/2026/rollout-x.jsonl.zst", packed)
    header, *rows = map(json.loads, transcript("gemini-cli", shop.root).splitlines()[:-1])
    messages = [row for row in rows if "id" in row]
    written(
        home / ".gemini/tmp/x/chats/session-1.json", json.dumps(header | {"messages": messages})
    )
    database = written(home / ".openclaw/agents/main/agent/openclaw-agent.sqlite", b"")
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd)")
        for seq, line in enumerate(transcript("openclaw", shop.root).splitlines()):
            row = (line, None) if seq % 2 else (None, zstandard.compress(line.encode()))
            db.execute("INSERT INTO transcript_events VALUES (?, ?, ?, ?)", (RUN, seq, *row))
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}

    assert [shop.index.agents.import_().edits for _ in range(2)] == [3, 0]
    edits = shop.index.history("grand_total").agent_edits
    assert {edit.agent for edit in edits} == {"codex", "gemini", "openclaw"}
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize("name", ["claude-code", "codex-legacy", "kimi-cli"])
def test_a_transcript_that_grows_is_taken_in_once(shop, home, name):
    whole, edits = transcript(name, shop.root), 0
    for end in *range(200, len(whole), 400), len(whole):
        path = plant(home, name, shop.root, whole[:end])
        edits += shop.index.agents.import_(path).edits
    assert (edits, requests(shop, "grand_total")) == (1, [ASKED])


def test_a_subagent_belongs_to_its_parent_and_a_copy_adds_nothing(shop, home):
    text = transcript("claude-code", shop.root)
    parent = plant(home, "claude-code", shop.root, text.splitlines(keepends=True)[0])
    delegated = text.replace(ASKED, "A task").replace('"isSidechain": false', '"isSidechain": true')
    written(parent.parent / RUN / "subagents/agent-1.jsonl", delegated)
    assert shop.index.agents.import_().runs == 1
    assert requests(shop, "grand_total") == [ASKED]
    copy = written(home / "copy.jsonl", text.replace(RUN, "another"))
    assert counted(shop.index.agents.import_([copy]))["already-recorded"] == 2


@pytest.mark.parametrize(
    ("name", "event"),
    [
        (
            "claude-code",
            {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_use_id": "toolu_3"},
        ),
        ("gemini-cli", {"hook_event_name": "AfterTool", "tool_name": "replace"}),
    ],
)
def test_what_the_hook_recorded_is_not_counted_twice(project, home, name, event):
    project.save(SHOP)
    project.write({"shop/cart.py": CART.replace(OLD, NEW)})
    change = {"old_string": f"    return {OLD}", "new_string": f"    return {NEW}"}
    common = {"session_id": RUN, "cwd": str(project.root)}
    project.index.agents.hook(
        event | common | {"tool_input": {"file_path": "shop/cart.py", **change}}
    )
    plant(home, name, project.root)
    assert project.index.agents.import_().edits == 0
    assert requests(project, "total") == [ASKED]


def test_without_git_a_unique_match_binds_and_else_the_file_stands_in(project, home):
    project.save(SHOP | {"shop/cart.py": CART.replace(OLD, NEW)})
    plant(home, "kimi-code", project.root)
    assert "file-only" not in counted(project.index.agents.import_())
    assert requests(project, "total") == [ASKED]

    project.index.agents.forget_all()
    project.save({"shop/cart.py": CART.replace(OLD, "0")})
    assert counted(project.index.agents.import_())["file-only"] == 1
    assert (requests(project, "total"), requests(project, "shop/cart.py")) == ([], [ASKED])


def test_edits_follow_later_renames_stay_private_and_can_be_forgotten(shop, home):
    plant(home, "claude-code", shop.root)
    shop.index.agents.import_()
    shop.save({"shop/sums.py": shop.read("shop/sums.py").replace("grand_total", "amount_due")})
    assert ASKED in shop.cli("history", "amount_due").out
    assert ASKED in shop.cli("show", "amount_due").out
    assert ASKED in shop.cli("agent", "runs").out

    shop.index.runes.add("amount_due", "A note.")
    for command in ["memory", "share"], ["view"]:
        assert shop.cli(*command).status == 0
    assert ASKED not in shop.cli("memory", "export").out

    def holders():
        files = (path for path in shop.root.rglob("*") if path.is_file())
        return [path.name for path in files if ASKED.encode() in path.read_bytes()]

    assert holders() == ["memory.db"]
    assert shop.cli("agent", "forget", "--all").out == "Forgot 1 run.\n"
    assert holders() == []


def test_bad_input_is_named(shop, home):
    odd = written(home / "odd.jsonl", '{"a": 1}\n')
    damaged = written(home / "damaged.jsonl.zst", b"not zstd")
    report = shop.index.agents.import_([odd, damaged])
    assert counted(report) == {"unknown-format": 1, "unreadable-file": 1}
    with pytest.raises(InvalidInputError, match="is no file or folder"):
        shop.index.agents.import_(home / "missing")
    with pytest.raises(InvalidInputError, match="there is no run 'x'"):
        shop.index.agents.forget("x")


@pytest.mark.parametrize(
    ("prompt", "line"),
    [
        ("\n  Fix   the cart\nsecond line", "Fix the cart"),
        ("Use DB_PASSWORD='a b' here", "Use DB_PASSWORD=[removed] here"),
        ("my password is hunter2", "my password is [removed]"),
        ("clone https://me:pw@example.com/x", "clone https://[removed]@example.com/x"),
        ("key " + "sk-" + "Ab1" * 8 + " fails", "key [removed] fails"),
        ("try " + "9f3a" * 8, "try [removed]"),
        ("Rename test_parse_utf8_header_in_http2 in src/api/v2/token.py", None),
        ("x " * 200, "x " * 79 + "x…"),
    ],
)
def test_one_line_of_a_request_is_kept_without_its_secrets(prompt, line):
    assert request_line(prompt) == (line or prompt)
