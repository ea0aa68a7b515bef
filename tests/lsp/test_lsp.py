"""The language server, through pytest-lsp's client, which also checks it against the protocol."""

import asyncio
import inspect
import time

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import from_fs_path

from synapse.store.publish import writing
from tests.waiting import PATIENCE, SYNAPSE

LIB = """\
class Base:
    def area(self):
        return 0


class Square(Base):
    def area(self):
        return helper()


class Tile(Square): ...


def helper():
    prices = [1, 2, 3]
    return sum(prices)
"""
USER = "from lib import helper\n\n\ndef run():\n    return '😀😀', helper()\n"


class Editor:
    def __init__(self, client, project):
        self.client, self.project, self.version = client, project, 0

    async def start(self, capabilities):
        params = types.InitializeParams(capabilities, root_uri=self.project.root.as_uri())
        return await self.client.initialize_session(params)

    def uri(self, path):
        return from_fs_path(str(self.project.root / path))

    async def ask(self, method, path=None, line=None, character=0, **params):
        if path:
            params["text_document"] = types.TextDocumentIdentifier(self.uri(path))
        if line is not None:
            params["position"] = types.Position(line, character)
        typed = types.METHOD_TO_TYPES[method][2](**params)
        return await self.client.protocol.send_request_async(method, typed)

    async def command(self, name, *arguments):
        return await self.ask("workspace/executeCommand", command=name, arguments=list(arguments))

    def type(self, path, text):
        self.version += 1
        if self.version == 1:
            item = types.TextDocumentItem(self.uri(path), "python", 1, text)
            return self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        document = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri(path))
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        params = types.DidChangeTextDocumentParams(document, changes)
        return self.client.text_document_did_change(params)

    def place(self, path, line, character):
        position = {"line": line, "character": character}
        return {"textDocument": {"uri": self.uri(path)}, "position": position}


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig([*SYNAPSE, "lsp"]))
async def client(lsp_client: pytest_lsp.LanguageClient):
    lsp_client.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda _: None)
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, projects):
    project = projects("ünï code #1")
    project.write({"lib.py": LIB, "user.py": USER})
    return Editor(client, project)


async def soon(holds):
    deadline = time.monotonic() + PATIENCE
    while not (value := await holds() if inspect.iscoroutinefunction(holds) else holds()):
        assert time.monotonic() < deadline, "it never came to pass"
        await asyncio.sleep(0.03)
    return value


def spots(locations):
    return [f"{each.uri.rpartition('/')[2]} {each.range}" for each in locations or ()]


async def test_navigation_from_no_index_at_all(editor):
    await editor.start(pytest_lsp.client_capabilities("visual-studio-code"))
    ask = editor.ask
    outline = await ask("textDocument/documentSymbol", "lib.py")
    assert [(s.name, [c.name for c in s.children]) for s in outline] == [
        ("Base", ["area"]),
        ("Square", ["area"]),
        ("Tile", []),
        ("helper", []),
    ]
    assert (await ask("workspace/symbol", query="squa"))[0].name == "Square"
    assert spots(await ask("textDocument/definition", "user.py", 4, 19)) == ["lib.py 13:4-13:10"]
    for line, character in (4, 18), (4, 999), (999, 0):
        assert await ask("textDocument/definition", "user.py", line, character) is None
    assert await ask("textDocument/definition", "../elsewhere.py", 0, 0) is None
    everywhere = types.ReferenceContext(include_declaration=True)
    assert spots(await ask("textDocument/references", "lib.py", 13, 5, context=everywhere)) == [
        "lib.py 13:4-13:10",
        "lib.py 7:15-7:21",
        "user.py 4:19-4:25",
    ]
    heirs = await ask("textDocument/implementation", "lib.py", 0, 7)
    assert spots(heirs) == ["lib.py 5:6-5:12", "lib.py 10:6-10:10"]
    assert spots(await ask("textDocument/implementation", "lib.py", 1, 9)) == ["lib.py 6:8-6:12"]

    (square,) = await ask("textDocument/prepareTypeHierarchy", "lib.py", 5, 7)
    assert [i.name for i in await ask("typeHierarchy/supertypes", item=square)] == ["Base"]
    assert [i.name for i in await ask("typeHierarchy/subtypes", item=square)] == ["Tile"]
    (run,) = await ask("textDocument/prepareCallHierarchy", "user.py", 3, 5)
    run.data = None
    (call,) = await ask("callHierarchy/outgoingCalls", item=run)
    assert (call.to.name, str(call.from_ranges[0])) == ("helper", "4:19-4:25")

    async def callers():
        return [c.from_.name for c in await ask("callHierarchy/incomingCalls", item=call.to) or ()]

    async def sees_the_save():
        return await callers() == ["area", "later"]

    assert await callers() == ["area", "run"]
    editor.project.write({"user.py": USER.replace("run", "later")})
    await soon(sees_the_save)
    editor.type("lib.py", "\x0c\r\n\n" + LIB + "def unsaved(): helper()\n")
    assert spots(await ask("textDocument/definition", "user.py", 4, 19)) == ["lib.py 15:4-15:10"]
    assert await callers() == ["area", "unsaved", "later"]
    assert [s.name for s in await ask("workspace/symbol", query="unsav")] == ["unsaved"]
    closed = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(editor.uri("lib.py")))
    editor.client.text_document_did_close(closed)
    assert await callers() == ["area", "later"]
    (editor.project.root / ".synapse" / "db").rename(editor.project.root / ".synapse" / "away")
    await soon(sees_the_save)


@pytest.mark.usefixtures("with_git")
async def test_runes_and_commands(editor):
    editor.project.commit()
    await editor.start(pytest_lsp.client_capabilities("visual-studio-code"))
    ask, uri = editor.ask, editor.uri("lib.py")
    # In the buffer a namesake has taken the id, and the rune must go to the saved function.
    editor.type("lib.py", "def helper(x):\n    raise KeyError(x)\n" + LIB)
    rune = await editor.command("synapse.addRune", editor.place("lib.py", 16, 0), "![x](y) sums")
    assert rune["symbol"] == "lib.py:helper:function"
    indented = await editor.command("synapse.locate", editor.place("lib.py", 3, 0))
    assert indented["symbol"]["id"] == "lib.py:Base.area:method"
    with pytest.raises(JsonRpcException, match="save the file first"):
        await editor.command("synapse.addRune", editor.place("lib.py", 0, 5), "too soon")
    with pytest.raises(JsonRpcException, match=r"takes \[symbol, text\]"):
        await editor.command("synapse.addRune", 7)
    assert "sums" not in (await ask("textDocument/hover", "lib.py", 0, 5)).contents.value
    assert r"\!\[x\]\(y\) sums" in (await ask("textDocument/hover", "lib.py", 15, 5)).contents.value

    async def lenses():
        found = await ask("textDocument/codeLens", "lib.py")
        commands = [lens.command for lens in found if lens.range.start.line == 15]
        return commands if len(commands) == 2 else None

    callers, shown = await soon(lenses)
    assert (callers.title, shown.title) == ("2 callers", "◆ ![x](y) sums")
    editor.project.save({"page.html": "{{ helper() }}"})
    impact = await editor.command(callers.command, editor.place("lib.py", 15, 5))
    assert "page.html:1  blind spot" in editor.client.messages[-1].message
    assert "user.py:run:function" in [row["id"] for row in impact["symbols"]]
    assert "user.py:5" in editor.client.messages[-1].message
    await editor.command("synapse.showSymbol", rune["symbol"])
    assert "Rune: ![x](y) sums" in editor.client.messages[-1].message

    edited = LIB.replace("sum(prices)", "max(prices)")
    editor.type("lib.py", edited)
    editor.project.write({"lib.py": edited})
    (hint,) = await soon(lambda: editor.client.diagnostics.get(uri))
    assert (hint.severity, str(hint.range)) == (types.DiagnosticSeverity.Hint, "13:4-13:10")
    context = types.CodeActionContext([hint], only=["quickfix"])
    (fix,) = await ask("textDocument/codeAction", "lib.py", range=hint.range, context=context)
    assert rune["id"] in str(fix.command)  # which this client flattens
    await editor.command("synapse.confirmRune", rune["id"])
    await soon(lambda: not editor.client.diagnostics[uri])


async def test_progress_while_it_waits_and_utf8_positions(editor):
    capabilities = types.ClientCapabilities(
        window=types.WindowClientCapabilities(work_done_progress=True),
        general=types.GeneralClientCapabilities(position_encodings=["utf-8"]),
    )
    reports = editor.client.progress_reports
    with writing(str(editor.project.root / ".synapse" / "db"), None):
        await editor.start(capabilities)
        held = asyncio.ensure_future(editor.ask("textDocument/definition", "user.py", 4, 28))
        await soon(lambda: any(reports.values()))
        assert not held.done()
    assert spots(await held) == ["lib.py 13:4-13:10"]
    (told,) = reports.values()
    await soon(lambda: told[-1].kind == "end")
    assert told[0].title == "Indexing"
