"""Child processes of our own, and the framed messages that pass between them and us."""

import os
import sys
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Final

if TYPE_CHECKING:
    from subprocess import Popen

# The exit status of a child that missed its `deadline`. One that fails otherwise exits with 2.
TIMED_OUT: Final = 1 if os.name == "nt" else -14  # SIGALRM

_BOOT = """
import os, sys
sys.path[:] = sys.argv[1:]
try:
    from {} import serve
    serve()
finally:
    os._exit(2)
"""


def start(module: str) -> "Popen[bytes]":
    """Run `module.serve()` in a new interpreter that finds what this one finds.

    Nothing is forked and `__main__` is not imported, so this works from any thread of any script.
    The current folder is left off the path: it may be the indexed project, whose code never runs.
    """
    import subprocess

    from synapse.system import openssl
    from synapse.system.programs import NO_WINDOW

    package = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    here = os.path.realpath(".") if os.path.isdir(".") else ""
    paths = [p for p in sys.path if os.path.isabs(p) and os.path.realpath(p) != here]
    if package not in paths:
        paths.append(package)
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOT.format(module), *paths],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=os.path.abspath(os.sep),
        env=os.environ | openssl.environment(),
        creationflags=NO_WINDOW,
    )
    if sys.platform == "linux":  # with wide pipes, neither side waits for the other to read
        import fcntl

        for pipe in filter(None, (child.stdin, child.stdout)):
            with suppress(OSError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
    return child


def stop(child: "Popen[bytes]") -> None:
    """Kill a child, and release its pipes."""
    child.kill()
    with suppress(OSError), child:
        pass


def is_running(process: int) -> bool:
    """Whether a process of this number, which need not be a child, can be seen from here."""
    if not 0 < process < 1 << 31:
        return False
    if sys.platform == "win32":  # there, signal 0 is Ctrl-C
        from synapse.system import windows

        return windows.is_running(process)
    with suppress(OSError):
        os.kill(process, 0)
        return True
    return False


def answer_stream() -> IO[bytes]:
    """In a child: the way to its parent, which is also left to decide what Ctrl-C means."""
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":  # the parent's own settings are inherited
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    answers = os.dup(1)
    os.dup2(2, 1)  # what a native library prints must not pass for an answer
    return open(answers, "wb")


def deadline(seconds: float) -> None:
    """In a child: end the process after `seconds`, even in native code. 0 lifts the deadline."""
    import faulthandler
    import signal

    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def send(stream: IO[bytes], message: bytes) -> None:
    """Write one message, preceded by its length."""
    stream.write(len(message).to_bytes(8, "little") + message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes | None:
    """The next message, or `None` if the other side has gone."""
    header = stream.read(8)
    if len(header) < 8:
        return None
    size = int.from_bytes(header, "little")
    message = stream.read(size)
    return message if len(message) == size else None
