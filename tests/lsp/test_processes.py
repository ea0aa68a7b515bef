"""The servers as processes: bad messages, real Neovim, and leaving nothing behind."""

import json
import os
import subprocess
import sys

import psutil
import pytest

from benchmarks.live import Client
from synapse.lsp.wire import bodies
from tests.manual import DOCS, blocks
from tests.platforms import need
from tests.waiting import PATIENCE, SYNAPSE

SOURCES = {
    "lib.py": "\ndef helper(): ...\n",
    "user.py": "from lib import helper\ndef run(): return '😀😀😀😀😀😀', helper()\n",
}
NEOVIM = """
vim.cmd("edit user.py")
local function is_ready() return vim.lsp.get_client_by_id(synapse).initialized end
assert(vim.wait(90000, is_ready))
vim.api.nvim_buf_set_lines(0, 0, 0, false, { "# unsaved", "" })
vim.fn.search("helper()")
local function ask(method)
  local place = vim.lsp.util.make_position_params(0, "utf-16")
  return select(2, next(vim.lsp.buf_request_sync(0, method, place, 90000))).result
end
local definition = ask("textDocument/definition")
vim.cmd("Rune from the editor")
vim.fn.writefile({ vim.fn.json_encode({ definition, ask("textDocument/hover") }) }, "answers")
"""


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("protocol", ["lsp", "mcp"])
def test_a_server_indexes_on_either_engine_and_goes_with_its_client(project, engine, protocol):
    project.write(SOURCES)
    client = Client(project.root, protocol)
    with client.process:
        if protocol == "lsp":
            client.ask("initialize", processId=None, rootUri=None, capabilities={})
            client.send(method="initialized", params={})
            answer = client.ask("workspace/symbol", query="helper")
        else:
            own = {"name": "test", "version": "1"}
            client.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=own)
            client.send(method="notifications/initialized")
            client.process.stdin.write(b"no json\n")
            answer = client.ask("tools/call", name="synapse_search", arguments={"query": "helper"})
        assert "lib.py" in str(answer)
        children = psutil.Process(client.process.pid).children(recursive=True)
    assert client.process.returncode == 0
    assert children and all(map(is_gone, children))
    assert project.index.status().engine == engine


def test_the_language_server_answers_bad_requests_and_follows_its_editor(project):
    project.save(SOURCES)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], **pipes) as editor,
        subprocess.Popen([*SYNAPSE, "-C", project.root, "lsp"], **pipes) as server,
    ):
        answers = map(json.loads, bodies(server.stdout))

        def send(body=None, **message):
            body = body or json.dumps({"jsonrpc": "2.0", **message}).encode()
            server.stdin.write(b"stray\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body))
            server.stdin.flush()

        def code(body=None, **message):
            send(body, **message)
            return next(answers).get("error", {}).get("code")

        assert code(id=1, method="workspace/symbol", params={"query": "x"}) == -32002
        assert not code(
            id=2, method="initialize", params={"processId": editor.pid, "capabilities": {}}
        )
        assert code(id=2, method="initialize", params={"capabilities": {}}) == -32600
        send(id=3, method="workspace/symbol", params={"query": "held"})
        assert code(method="$/cancelRequest", params={"id": 3}) == -32800
        send(method="initialized", params={})
        assert code(b"{") == -32700
        assert code(b"[]") == -32600
        assert code(id=4, method="textDocument/hover", params={"position": "here"}) == -32602
        assert code(id=5, method="no/such", params={}) == -32601
        assert not code(id=6, method="workspace/symbol", params={"query": '"\0\ud800'})
        editor.communicate()
        assert server.wait(PATIENCE) == 0


@pytest.mark.parametrize("protocol", ["lsp", "mcp"])
def test_a_server_leaves_quietly_when_nobody_reads_its_answers(project, protocol):
    project.save(SOURCES)
    own = {"name": "test", "version": "1"}
    params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": own}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    framed = f"Content-Length: {len(body)}\r\n\r\n{body}" if protocol == "lsp" else f"{body}\n"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*SYNAPSE, "-C", project.root, protocol], **pipes) as server:
        server.stdout.close()
        server.stdin.write(framed.encode())
        server.stdin.close()
        assert (server.stderr.read(), server.wait(PATIENCE)) == (b"", 0)


def test_neovim_with_the_configuration_of_the_docs(project, tmp_path):
    need("nvim")
    project.write(SOURCES)
    _, start, command = blocks(DOCS / "editors.md", "lua")
    start = start.replace('"synapse", "lsp"', json.dumps([*SYNAPSE, "lsp"])[1:-1])
    (tmp_path / "init.lua").write_text(start + command + NEOVIM)
    homes = {f"XDG_{name}_HOME": str(tmp_path) for name in ("CACHE", "DATA", "STATE", "CONFIG")}
    done = subprocess.run(
        ["nvim", "--headless", "--clean", "-n", "-c", "luafile ../init.lua", "-c", "qall!"],
        cwd=project.root,
        env=os.environ | homes,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=3 * PATIENCE,
    )
    assert (project.root / "answers").exists(), done.stderr
    (definition,), hover = json.loads(project.read("answers"))
    assert definition["uri"].endswith("/lib.py")
    assert definition["range"]["start"] == {"line": 1, "character": 4}
    assert "from the editor" in hover["contents"]["value"]
    assert [rune.symbol for rune in project.index.runes.list()] == ["lib.py:helper:function"]
