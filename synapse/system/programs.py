"""Finding and starting other programs, none of which may come from the project by accident."""

import os
import re
import sys
from collections.abc import Sequence
from typing import Final

from synapse.model.errors import InvalidInputError

# The `creationflags` without which a child of a windowed program opens a console on Windows.
NO_WINDOW: Final = 0x08000000 if sys.platform == "win32" else 0

_SCRIPTS = (".cmd", ".bat")
_ENDINGS = (".exe", ".com", *_SCRIPTS) if sys.platform == "win32" else ("",)
_READ_BY_CMD = re.compile(r'["%\r\n]')  # even between quotes


def find(name: str, *, scripts: bool = True) -> str | None:
    """The path of a program, which is given by its absolute path or looked for on `PATH`.

    Windows and `shutil.which` would look in the current folder first, which may be the project.
    So would every system for a relative entry of `PATH`. Without `scripts`, no batch file counts.
    """
    endings = [each for each in _ENDINGS if scripts or each not in _SCRIPTS]
    folders = [""] if os.path.isabs(name) else [e.strip('"') for e in os.get_exec_path()]
    names = [name] if name.lower().endswith(_ENDINGS) else [name + each for each in endings]
    for path in (os.path.join(folder, each) for folder in folders for each in names):
        if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    return None


def invocation(program: str, arguments: Sequence[str]) -> list[str] | str:
    """What `subprocess` must be given for `program` to get these very arguments.

    On Windows, `npx`, `mvn` and `gradlew` are scripts, whose command line is read by a shell.
    """
    if sys.platform != "win32" or not program.lower().endswith(_SCRIPTS):
        return [program, *arguments]
    words = [os.path.normpath(program), *arguments]
    if unsafe := next(filter(_READ_BY_CMD.search, words), None):
        raise InvalidInputError(f"Windows cannot pass {unsafe!r} to a script such as {program}")
    shell = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    line = " ".join(word if re.fullmatch(r"[\w.:-]+", word) else f'"{word}"' for word in words)
    return f'"{shell}" /d /v:off /s /c "{line}"'
