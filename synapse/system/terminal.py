"""The standard streams, and users' text made safe to show on them."""

import errno
import os
import re
import sys

# C0 and C1 controls but the line feed and the tab, bidirectional overrides, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def set_up_streams() -> None:
    """No text is too odd to print. On Windows, a pipe gets UTF-8 and line feeds, as elsewhere."""
    for stream in sys.stdout, sys.stderr:
        if reconfigure := getattr(stream, "reconfigure", None):
            if sys.platform == "win32" and not stream.isatty():
                chosen = os.environ.get("PYTHONIOENCODING")
                reconfigure(encoding=stream.encoding if chosen else "utf-8", newline="\n")
            reconfigure(errors="backslashreplace")


def is_closed_pipe(error: BaseException) -> bool:
    """Whether a write failed because its reader has gone, which Windows calls a bad argument."""
    if isinstance(error, BrokenPipeError):
        return True
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return is_invalid and sys.platform == "win32"


def printable(text: str) -> str:
    """`text` with every character that a terminal would act on spelled as an escape."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def one_line(text: str) -> str:
    """`printable`, with line feeds and tabs escaped too."""
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")
