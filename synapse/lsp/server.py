"""The server's one loop. It handles messages, timers and other threads' news, in turn."""

import json
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from importlib.metadata import version
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from synapse.lsp.projects import Project, Projects
from synapse.lsp.tolerance import readable_part
from synapse.lsp.wire import bodies
from synapse.model.errors import SynapseError

Task = Callable[[], object]
Message = dict[str, Any]


class _Protocol(LanguageServerProtocol):
    def refuse(self, request_id: Any, code: int, message: str) -> None:
        self._send_response(request_id, error=types.ResponseError(code=code, message=message))

    def unstructure(self, value: object) -> object:
        """One of the protocol's objects, as JSON has it."""
        return self._converter.unstructure(value)

    def can_read(self, message: Message, params: object) -> bool:
        with suppress(JsonRpcException):
            return bool(self.structure_message(message | {"params": params}))
        return False

    def forget_finished(self) -> None:
        """pygls would keep a future for every keystroke."""
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]


class _Writer:
    """A client that no longer reads is gone, and there is nobody to tell of it."""

    def __init__(self, stream: BinaryIO, on_gone: Task) -> None:
        self._stream, self._on_gone = stream, on_gone

    def write(self, data: bytes) -> None:
        try:
            self._stream.write(data)
            self._stream.flush()
        except OSError:
            self._on_gone()

    def close(self) -> None:
        with suppress(OSError):
            self._stream.close()


class Server(LanguageServer):
    """A question about a project waits until that is released; any other, until all are."""

    protocol: _Protocol

    def __init__(self, folder: str, poll: bool) -> None:
        # Whole texts are asked for: pygls would count a form feed as a line end in a partial one.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("synapse", version("synapse-codegraph"), sync, protocol_cls=_Protocol)
        self.folder, self.poll = folder, poll
        self.parameters: dict[str, tuple[str, ...]] = {}  # of each command
        self._tasks: SimpleQueue[Task] = SimpleQueue()
        self._timers: dict[Callable[[Server], object], float] = {}
        self._held: list[Message] = []
        self._is_shut_down = False
        self.is_initialized = False
        self.folders: list[str] = []  # the client's
        self.projects = Projects()
        self.published: dict[str, list[types.Diagnostic] | None] = {}  # by URI, if known
        self.revision = 0  # grows whenever an answer may have changed
        self.on_leaving: list[Task] = []

    @cached_property
    def scratch(self) -> "TemporaryDirectory[str]":
        """A private folder, which goes with the process."""
        return TemporaryDirectory(prefix="synapse-", ignore_cleanup_errors=True)

    def serve(self, incoming: BinaryIO, outgoing: BinaryIO) -> int:
        """Until the client goes. Gives an exit status."""
        logging.getLogger("pygls").addHandler(logging.NullHandler())  # the client is told instead
        writer = _Writer(outgoing, partial(self.post, self.leave))
        self.protocol.set_writer(writer)
        threading.Thread(target=self._listen, args=[incoming], daemon=True).start()
        try:
            while True:
                self._run(self._next_task())
        except SystemExit as ending:
            return int(ending.code or 0)
        finally:
            self._stop_work()
            writer.close()

    def about_file(
        self, method: str, handler: "Callable[[Server, Project, Any], object]", options: Any = None
    ) -> None:
        """Give each such request to `handler`, with the project that holds its file, if any."""

        def route(ls: Server, params: Any) -> object:
            subject = params.item if hasattr(params, "item") else params.text_document
            project = ls.projects.holding(subject.uri)
            try:
                return handler(ls, project, params) if project else None
            except SynapseError as error:
                raise failure(error) from error

        self.feature(method, options)(route)

    def post(self, task: Task) -> None:
        """The one way in for other threads."""
        self._tasks.put(task)

    def later(self, seconds: float, task: "Callable[[Server], object]") -> None:
        """Run `task` once, after a while. To ask again before then is to put it off."""
        self._timers[task] = time.monotonic() + seconds

    def release(self, project: Project | None = None) -> None:
        """Let `project` be asked from now on, and answer what need wait no longer."""
        if project:
            project.is_ready = True
        held, self._held = self._held, []
        for message in held:
            self._admit(message)

    def client_can(self, capability: str) -> Any:
        """The value at a dotted path in the client's capabilities, if it has one."""
        value: Any = self.client_capabilities
        for name in capability.split("."):
            value = getattr(value, name, None)
        return value

    def show(self, text: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(type=kind, message=text))

    def warn(self, text: str) -> None:
        """Show the user what went wrong outside any request."""
        self.show(f"Synapse: {text}", types.MessageType.Warning)

    def log(self, text: str, kind: types.MessageType) -> None:
        """Write to the client's log, which the user seldom sees."""
        self.window_log_message(types.LogMessageParams(type=kind, message=text))

    def leave(self) -> None:
        raise SystemExit(0)

    def _stop_work(self) -> None:
        while self.on_leaving:
            self._run(self.on_leaving.pop())
        self._timers.clear()
        self.projects.close()

    def _listen(self, incoming: BinaryIO) -> None:
        with suppress(OSError):
            for body in bodies(incoming):
                self.post(partial(self._receive, body))
        self.post(self.leave)

    def _next_task(self) -> Task:
        while True:
            timer = min(self._timers, key=self._timers.__getitem__, default=None)
            wait = self._timers[timer] - time.monotonic() if timer else None
            if timer and wait is not None and wait <= 0:
                del self._timers[timer]
                return partial(timer, self)
            with suppress(Empty):
                return self._tasks.get(timeout=wait)

    def _run(self, task: Task) -> None:
        try:
            task()
        except Exception as error:
            self.log(str(error), types.MessageType.Error)
        self.protocol.forget_finished()

    def _receive(self, body: bytes) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError) as error:
            return self.protocol.refuse(None, types.ErrorCodes.ParseError, f"no JSON: {error}")
        if not isinstance(message, dict):
            return self.protocol.refuse(None, types.ErrorCodes.InvalidRequest, "no JSON object")
        return self._admit({"jsonrpc": "2.0"} | message)

    def _admit(self, message: Message) -> None:
        method, is_request = message.get("method"), "id" in message and "method" in message
        if refusal := self._refusal(method):
            if is_request:
                self.protocol.refuse(message["id"], *refusal)
        elif method == types.INITIALIZE:
            can_read = partial(self.protocol.can_read, message)
            self._dispatch(message | {"params": readable_part(message.get("params"), can_read)})
        elif method == types.SHUTDOWN and is_request:
            self._cancel_held([held["id"] for held in self._held])
            self._stop_work()
            self._is_shut_down = True
            self._dispatch(message | {"params": None})
        elif is_request and self._must_wait(message.get("params")):
            self._held.append(message)
        else:
            if method == types.CANCEL_REQUEST and isinstance(message.get("params"), dict):
                self._cancel_held([message["params"].get("id")])
            self._dispatch(message)

    def _refusal(self, method: object) -> tuple[int, str] | None:
        """Why a message is out of place at this stage of the session, if it is."""
        if method == types.EXIT:
            return None
        if self._is_shut_down:
            return types.ErrorCodes.InvalidRequest, "the server is shut down"
        if method == types.INITIALIZE and self.is_initialized:
            return types.ErrorCodes.InvalidRequest, "the server is initialized already"
        if method != types.INITIALIZE and not self.is_initialized:
            return types.ErrorCodes.ServerNotInitialized, "initialize must come first"
        return None

    def _must_wait(self, params: object) -> bool:
        if all(project.is_ready for project in self.projects):
            return False
        project = self.projects.holding(uri) if (uri := _subject(params)) else None
        return not (project and project.is_ready)

    def _cancel_held(self, ids: list[object]) -> None:
        for message in [held for held in self._held if held["id"] in ids]:
            self._held.remove(message)
            self.protocol.refuse(message["id"], types.LSPErrorCodes.RequestCancelled, "cancelled")

    def _dispatch(self, message: Message) -> None:
        try:
            structured = self.protocol.structure_message(message)
        except JsonRpcException:  # pygls alone would leave the client waiting
            if "id" in message and "method" in message:
                text = f"these are not the parameters of {message['method']}"
                self.protocol.refuse(message["id"], types.ErrorCodes.InvalidParams, text)
        else:
            self.protocol.handle_message(structured)


def failure(error: SynapseError) -> JsonRpcException:
    """An expected fault, as the protocol reports it."""
    return JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed)


def _subject(params: object) -> str | None:
    """The URI that a request, or the first argument of a command, is about."""
    match params:
        case {"uri": str(uri)} | str(uri):
            return uri
        case {"textDocument": inner} | {"item": inner} | {"arguments": [inner, *_]}:
            return _subject(inner)
    return None
