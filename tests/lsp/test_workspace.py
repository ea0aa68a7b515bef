"""A client with no code of its own for Synapse, on several folders, in plain JSON."""

import json
import subprocess
import threading
from itertools import count
from pathlib import Path

import pytest
from pygls.uris import to_fs_path

from synapse.lsp.wire import bodies
from synapse.store.publish import writing
from tests.waiting import PATIENCE, SYNAPSE, until

LIB = "def helper(prices):\n    return sum(prices) * 2\n\n\ndef idle():\n    print('idle')\n"
USER = "from lib import helper\n\n\ndef run():\n    return helper([1])\n"
TEST = "from user import run\n\n\ndef test_run():\n    assert run()\n"
HELPER = "lib.py:helper:function"


class Client:
    """It answers a question of the server with the next of `choices`."""

    def __init__(self, process):
        self.process, self.received, self.choices, self.ids = process, [], [], count()
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self):
        for message in map(json.loads, bodies(self.process.stdout)):
            if message.get("method") == "window/showMessageRequest":
                self.send(id=message["id"], result={"title": self.choices.pop(0)})
            elif message.get("method") == "window/showDocument":
                self.send(id=message["id"], result={"success": True})
            self.received.append(message)

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def begin(self, method, **params):
        self.send(id=(number := next(self.ids)), method=method, params=params or None)
        return number

    def answer(self, number):
        (message,) = until(lambda: [m for m in self.received if m.get("id") == number])
        return message.get("error") or message["result"]

    def ask(self, method, **params):
        return self.answer(self.begin(method, **params))

    def command(self, name, *arguments):
        return self.ask("workspace/executeCommand", command=f"synapse.{name}", arguments=arguments)

    def start(self, *projects, **params):
        params = {"capabilities": {}, "workspaceFolders": folders(*projects)} | params
        answer = self.ask("initialize", **params)
        self.send(method="initialized", params={})
        return answer

    def heard(self, method):
        return [m["params"] for m in self.received if m.get("method") == method]

    def lenses(self, project):
        found = self.ask("textDocument/codeLens", textDocument=file(project))
        return found and [(e["range"]["start"]["line"], e["command"]["title"]) for e in found]

    def actions(self, project, line, **context):
        start = {"line": line, "character": 4}
        found = self.ask(
            "textDocument/codeAction",
            textDocument=file(project),
            range={"start": start, "end": start},
            context={"diagnostics": [], **context},
        )
        return {action["title"].partition(":")[0]: action["command"] for action in found}

    def act(self, project, line, title):
        return self.ask("workspace/executeCommand", **self.actions(project, line)[title])

    def problems(self, project, path):
        published = self.heard("textDocument/publishDiagnostics")
        ours = [each["diagnostics"] for each in published if each["uri"] == uri(project, path)]
        return ours[-1] if ours else []


def uri(project, path=""):
    return (project.root / path).as_uri()


def file(project):
    return {"uri": uri(project, "lib.py")}


def folders(*projects):
    return [{"uri": uri(each), "name": each.root.name} for each in projects]


@pytest.fixture
def client(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*SYNAPSE, "lsp"], cwd=tmp_path, **pipes) as process:
        yield Client(process)
        process.stdin.close()
        process.wait(PATIENCE)


def test_several_folders_unknown_values_and_shutdown(client, projects):
    slow, quick, late = map(projects, ["slow", "quick", "late"])
    for each in slow, quick, late:
        each.write({"lib.py": LIB, f"{each.root.name}.py": f"def only_{each.root.name}(): ...\n"})
        each.commit()
    capabilities = {
        "general": {"positionEncodings": ["utf-7", "utf-8"]},
        "textDocument": {
            "hover": {"contentFormat": ["html", "markdown"]},
            "publishDiagnostics": {"tagSupport": True},
            "documentSymbol": {"symbolKind": {"valueSet": [1, 99]}},
        },
        "experimental": {"synapseStatus": True},
    }
    with writing(str(slow.root / ".synapse" / "db"), None):
        answer = client.start(slow, quick, trace="compact", capabilities=capabilities)
        assert answer["capabilities"]["positionEncoding"] == "utf-8"
        held = client.begin("textDocument/documentSymbol", textDocument=file(slow))
        place = {"textDocument": file(quick), "position": {"line": 0, "character": 5}}
        assert client.ask("textDocument/hover", **place)["contents"]["kind"] == "markdown"
    assert [symbol["name"] for symbol in client.answer(held)] == ["helper", "idle"]

    def states():
        return [each["state"] for each in client.heard("synapse/status")[-1]["projects"]]

    until(lambda: client.heard("synapse/status") and states() == ["current", "current"])
    assert "give it as {uri, id}" in client.command("addRune", HELPER, "Whose?")["message"]
    rune = client.command("addRune", {"uri": uri(quick), "id": HELPER}, "Doubles.")
    assert client.command("editRune", rune["id"], "Twice\nthe sum.")["text"] == "Twice\nthe sum."
    assert "another project" in client.command("moveRune", rune["id"], "only_slow")["message"]
    assert (client.lenses(slow), client.lenses(quick)) == ([], [(0, "◆ Twice the sum.")])

    opened = file(late) | {"languageId": "python", "version": 1, "text": "\n" + LIB}
    client.send(method="textDocument/didOpen", params={"textDocument": opened})
    event = {"added": folders(late), "removed": folders(slow)}
    client.send(method="workspace/didChangeWorkspaceFolders", params={"event": event})
    found = client.ask("workspace/symbol", query="only")
    assert [symbol["name"] for symbol in found] == ["only_quick", "only_late"]
    assert client.lenses(slow) is None
    unsaved = client.command("locate", {"uri": uri(late), "id": HELPER})["location"]
    assert unsaved["range"]["start"] == {"line": 1, "character": 4}

    assert client.ask("shutdown") is None
    assert client.ask("workspace/symbol", query="only")["code"] == -32600
    client.send(method="exit")
    assert client.process.wait(PATIENCE) == 0


def test_every_rune_action_by_code_actions_alone(client, project):
    project.write({"lib.py": LIB})
    client.start(project, capabilities={"window": {"showDocument": {"support": True}}})

    def runes():
        return [(r["symbol"], r["text"]) for r in client.command("runes", uri(project), "")]

    assert client.actions(project, 1, triggerKind=2) == {}
    draft = client.act(project, 1, "Add a rune to helper")
    assert until(lambda: client.heard("window/showDocument"))[0]["uri"] == draft
    Path(to_fs_path(draft)).write_bytes("Doubles,\r\non purpose.\r\n".encode("utf-16"))
    until(lambda: runes() == [(HELPER, "Doubles,\non purpose.")])
    Path(to_fs_path(draft)).write_text("Doubles.")
    until(lambda: runes() == [(HELPER, "Doubles.")])
    project.index.reindex()  # waits for the graph, which the server writes behind
    stamp = project.index.serving.stamp()
    assert client.command("impact", HELPER)["runes"] and runes() and client.lenses(project)
    assert project.index.serving.stamp() == stamp, "a view that writes would redraw for ever"
    again = Path(to_fs_path(client.act(project, 0, "Edit rune")))
    again.write_text(again.read_text() + "Ask Ada.\n")
    until(lambda: runes() == [(HELPER, "Doubles.\nAsk Ada.")])

    project.write({"lib.py": LIB.replace("* 2", "* 3")})
    until(lambda: client.lenses(project) == [(0, "⚠ stale: Doubles. Ask Ada.")])
    assert client.act(project, 0, "Confirm that this rune still holds")["status"] == "current"
    client.act(project, 0, "Move rune")
    assert client.act(project, 4, "Move the rune here")["symbol"] == "lib.py:idle:function"
    assert "Move the rune here" not in client.actions(project, 0)
    assert client.act(project, 4, "Share rune")["shared"]

    twins = LIB.replace("def idle", "def rest") + "def wait():\n    print('idle')\n"
    project.write({"lib.py": twins})
    until(lambda: "Put this orphaned rune here" in client.actions(project, 4))
    rune = client.act(project, 4, "Put this orphaned rune here")
    assert rune["symbol"] == "lib.py:rest:function"
    client.choices += ["Keep", "Delete", "Delete"]
    client.act(project, 4, "Delete rune")
    until(lambda: client.heard("window/showMessageRequest"))
    assert runes()
    client.command("askRuneAction", rune["id"])
    until(lambda: not runes())


def test_what_the_work_tree_broke_is_a_problem_until_it_is_mended(client, project):
    project.write({"lib.py": LIB, "user.py": USER, "test_user.py": TEST})
    project.commit()
    project.write({"lib.py": LIB.replace("* 2", "* 3")})
    project.commit()
    client.start(project)
    until(lambda: len(client.lenses(project)) == 2)
    (_, callers), (_, heat) = client.lenses(project)
    assert callers == "1 caller" and "(2 edits)" in heat
    assert [each["warmth"]["edits"] for each in client.command("heat", uri(project, "lib.py"))] == [
        2,
        1,
    ]

    project.write({"lib.py": LIB.replace("helper(prices)", "helper(prices, rate)")})
    (problem,) = until(lambda: client.problems(project, "user.py"))
    assert problem["message"].startswith("run calls helper: ") and problem["severity"] == 1
    assert problem["range"]["start"] == {"line": 4, "character": 11}
    assert [each["message"] for each in problem["relatedInformation"]] == ["test to run: test_run"]
    assert client.command("changes", uri(project))["commands"]
    project.write({"user.py": USER.replace("[1]", "[1], 2")})
    until(lambda: not client.problems(project, "user.py"))
