"""The server's one loop. It handles messages, timers and other threads' news, in turn."""

import json
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from synapse import Index, Sites
from synapse.lsp.places import Places
from synapse.lsp.wire import bodies
from synapse.model.errors import NotIndexedError, SynapseError

T = TypeVar("T")
Task = Callable[[], object]
Message = dict[str, Any]


class _Protocol(LanguageServerProtocol):
    def refuse(self, request_id: Any, code: int, message: str) -> None:
        self._send_response(request_id, error=types.ResponseError(code=code, message=message))

    def forget_finished(self) -> None:
        """pygls would keep a future for every keystroke."""
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]


class Server(LanguageServer):
    """`index` and `places` are there from `initialize` on. Until `release`, questions wait."""

    protocol: _Protocol
    index: Index
    places: Places

    def __init__(self, folder: str, poll: bool) -> None:
        # Whole texts are asked for: pygls would count a form feed as a line end in a partial one.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("synapse", version("synapse-codegraph"), sync, protocol_cls=_Protocol)
        self.folder, self.poll = folder, poll
        self._tasks: SimpleQueue[Task] = SimpleQueue()
        self._timers: dict[Callable[[Server], object], float] = {}
        self._held: list[Message] | None = []
        self.hinted: dict[str, list[types.Diagnostic]] = {}  # as last published, by URI

    def serve(self, incoming: BinaryIO, outgoing: BinaryIO) -> int:
        logging.getLogger("pygls").addHandler(logging.NullHandler())  # the client is told instead
        self.protocol.set_writer(StdoutWriter(outgoing))
        threading.Thread(target=self._listen, args=[incoming], daemon=True).start()
        try:
            while True:
                self._run(self._next_task())
        except SystemExit as ending:
            return int(ending.code or 0)
        except BrokenPipeError:
            return 0
        finally:
            if hasattr(self, "index"):
                self.index.close()
            with suppress(OSError):
                outgoing.close()

    def post(self, task: Task) -> None:
        """The one way in for other threads."""
        self._tasks.put(task)

    def later(self, seconds: float, task: "Callable[[Server], object]") -> None:
        """Run `task` once, after a while. To ask again before then is to put it off."""
        self._timers[task] = time.monotonic() + seconds

    def release(self) -> None:
        held, self._held = self._held or [], None
        for message in held:
            self._dispatch(message)

    def ask(self, query: Callable[[Sites], T]) -> T | None:
        """`query`'s answer, or none while there is no index."""
        try:
            return self.index.serving.ask(query)
        except NotIndexedError:
            return None
        except SynapseError as error:
            raise failure(error) from error

    def client_can(self, capability: str) -> Any:
        """The value at a dotted path in the client's capabilities, if it has one."""
        value: Any = self.client_capabilities
        for name in capability.split("."):
            value = getattr(value, name, None)
        return value

    def show(self, text: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(type=kind, message=text))

    def leave(self) -> None:
        raise SystemExit(0)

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
        except BrokenPipeError:
            raise
        except Exception as error:
            log = types.LogMessageParams(type=types.MessageType.Error, message=str(error))
            self.window_log_message(log)
        self.protocol.forget_finished()

    def _receive(self, body: bytes) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError) as error:
            return self.protocol.refuse(None, types.ErrorCodes.ParseError, f"no JSON: {error}")
        if not isinstance(message, dict):
            return self.protocol.refuse(None, types.ErrorCodes.InvalidRequest, "no JSON object")
        method, is_request = message.get("method"), "id" in message and "method" in message
        if not hasattr(self, "index") and method not in (types.INITIALIZE, types.EXIT):
            if is_request:
                code = types.ErrorCodes.ServerNotInitialized
                self.protocol.refuse(message["id"], code, "initialize must come first")
        elif self._held is not None and is_request and method not in _NEVER_HELD:
            self._held.append(message)
        elif method != types.CANCEL_REQUEST or not self._cancel_held(message.get("params")):
            self._dispatch(message)
        return None

    def _cancel_held(self, params: Any) -> bool:
        for message in self._held or ():
            if self._held and isinstance(params, dict) and message["id"] == params.get("id"):
                self._held.remove(message)
                code = types.LSPErrorCodes.RequestCancelled
                self.protocol.refuse(message["id"], code, "cancelled")
                return True
        return False

    def _dispatch(self, message: Message) -> None:
        try:
            structured = self.protocol.structure_message({"jsonrpc": "2.0"} | message)
        except JsonRpcException:  # pygls alone would leave the client waiting
            if "id" in message and "method" in message:
                text = f"these are not the parameters of {message['method']}"
                self.protocol.refuse(message["id"], types.ErrorCodes.InvalidParams, text)
        else:
            self.protocol.handle_message(structured)


def failure(error: SynapseError) -> JsonRpcException:
    """An expected fault, as the protocol reports it."""
    return JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed)


_NEVER_HELD = (types.INITIALIZE, types.SHUTDOWN)
