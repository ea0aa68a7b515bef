"""OpenSSL 3 for Ladybug, whose wheels link it without bringing it.

On Windows they want file names that python.org's build does not use, and on macOS the paths of
Homebrew. Python has the same libraries for its own `ssl`, so the engine is pointed at those.
"""

import os
import sys
from typing import Final

REMEDY: Final = {
    "win32": "it needs OpenSSL 3, which python.org's Python has from 3.11.5 on",
    "darwin": "it needs OpenSSL 3: use python.org's Python, or run `brew install openssl@3`",
}.get(sys.platform, "it needs OpenSSL 3, which is the package libssl3 or openssl-libs")

_SEARCH_PATH = "DYLD_FALLBACK_LIBRARY_PATH"
_ON_A_MAC = "libssl.3.dylib"
_HOMEBREW_ON_ARM = "/opt/homebrew/opt/openssl@3/lib"
_HOMEBREW_ON_INTEL = "/usr/local/opt/openssl@3/lib"
_MACPORTS = "/opt/local/lib"


def provide() -> None:
    """On Windows: load Python's libraries under the engine's names, before it is imported."""
    if sys.platform != "win32":
        return
    import ctypes

    folder = os.path.join(sys.base_prefix, "DLLs")
    for name in "libcrypto-3", "libssl-3":
        stock, wanted = os.path.join(folder, f"{name}.dll"), f"{name}-x64.dll"
        if os.path.exists(path := os.path.join(folder, wanted)):
            ctypes.WinDLL(path)
        elif os.path.exists(stock):
            with os.add_dll_directory(folder):
                ctypes.WinDLL(_copy(stock, wanted))


def environment() -> dict[str, str]:
    """On a Mac without Homebrew's OpenSSL: what a process must start with to load the engine.

    It is empty if this process has it, or if nothing would help.
    """
    if sys.platform != "darwin":
        return {}
    given = os.environ.get(_SEARCH_PATH, "/usr/local/lib:/usr/lib")
    homebrew = _HOMEBREW_ON_ARM if os.uname().machine == "arm64" else _HOMEBREW_ON_INTEL
    searched = [homebrew, *given.split(":")]
    for folder in *searched, os.path.join(sys.base_prefix, "lib"), _MACPORTS:
        if os.path.exists(os.path.join(folder, _ON_A_MAC)):
            return {} if folder in searched else {_SEARCH_PATH: f"{given}:{folder}"}
    return {}


def _copy(library: str, name: str) -> str:
    """A copy in the user's own folder, since Python's may be read-only. One is kept per version."""
    import shutil

    info = os.stat(library)
    local = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    folder = os.path.join(local, "synapse", "openssl", f"{info.st_size:x}-{info.st_mtime_ns:x}")
    path = os.path.join(folder, name)
    if not os.path.exists(path):
        os.makedirs(folder, exist_ok=True)
        draft = shutil.copyfile(library, f"{path}.{os.urandom(4).hex()}")
        try:
            os.rename(draft, path)
        except FileExistsError:  # another process came first
            os.unlink(draft)
    return path
