"""The calls of Windows that Python's library lacks. Only the modules beside this one import it."""

import ctypes
import msvcrt
import os
import sys
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID, LPWSTR

assert sys.platform == "win32"  # which also tells a type checker to skip the rest elsewhere

_READ, _READ_ATTRIBUTES, _SYNCHRONIZE = 0x80000000, 0x80, 0x100000
_SHARE_ALL, _OPEN_EXISTING = 7, 3
_ANY_ENTRY_ITSELF = 0x02200000  # a folder too, and a link rather than its target
_STILL_WAITING, _LOCK_VIOLATION = 0x102, 33
_TICKS_BEFORE_1970 = 116_444_736_000_000_000
_LONGEST_PATH = 32_768

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.argtypes = LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE
_kernel.CreateFileW.restype = _kernel.OpenProcess.restype = HANDLE
_kernel.OpenProcess.argtypes = DWORD, BOOL, DWORD
_kernel.CloseHandle.argtypes = (HANDLE,)
_kernel.GetFileInformationByHandleEx.argtypes = HANDLE, ctypes.c_int, LPVOID, DWORD
_kernel.GetShortPathNameW.argtypes = LPCWSTR, LPWSTR, DWORD
_kernel.LockFile.argtypes = _kernel.UnlockFile.argtypes = HANDLE, DWORD, DWORD, DWORD, DWORD
_kernel.WaitForSingleObject.argtypes = HANDLE, DWORD


class _BasicInfo(ctypes.Structure):
    _fields_ = (
        ("created", ctypes.c_int64),
        ("accessed", ctypes.c_int64),
        ("written", ctypes.c_int64),
        ("changed", ctypes.c_int64),
        ("attributes", DWORD),
    )


def changed_ns(path: str) -> int:
    """What other systems call ctime. FAT keeps none, and then it is the time of the last write."""
    handle, info = _open(path, _READ_ATTRIBUTES, _ANY_ENTRY_ITSELF), _BasicInfo()
    try:
        size = ctypes.sizeof(info)
        if not _kernel.GetFileInformationByHandleEx(handle, 0, ctypes.byref(info), size):
            raise _last_error(path)
    finally:
        _kernel.CloseHandle(handle)
    return (int(info.changed or info.written) - _TICKS_BEFORE_1970) * 100


def open_deletable(path: str) -> int:
    """A descriptor to read from, which does not keep others from deleting the file."""
    return msvcrt.open_osfhandle(_open(path, _READ, 0), os.O_RDONLY | os.O_NOINHERIT)


def short_name(path: str) -> str:
    """The 8.3 spelling of a path that exists, or the path itself on a drive that keeps none."""
    name = ctypes.create_unicode_buffer(_LONGEST_PATH)
    return name.value if _kernel.GetShortPathNameW(path, name, _LONGEST_PATH) else path


def is_running(process: int) -> bool:
    """Whether a process of this number can be seen, and has not ended."""
    handle = _kernel.OpenProcess(_SYNCHRONIZE, False, process)
    if not handle:
        return False
    try:
        return bool(_kernel.WaitForSingleObject(handle, 0) == _STILL_WAITING)
    finally:
        _kernel.CloseHandle(handle)


def try_lock(descriptor: int) -> bool:
    """Lock a file's first byte, unless another has. `msvcrt.locking` may not say why it failed."""
    if _kernel.LockFile(msvcrt.get_osfhandle(descriptor), 0, 0, 1, 0):
        return True
    if ctypes.get_last_error() == _LOCK_VIOLATION:
        return False
    raise ctypes.WinError(ctypes.get_last_error())


def unlock(descriptor: int) -> None:
    """Undo `try_lock`."""
    _kernel.UnlockFile(msvcrt.get_osfhandle(descriptor), 0, 0, 1, 0)


def _open(path: str, access: int, flags: int) -> int:
    handle: int = _kernel.CreateFileW(path, access, _SHARE_ALL, None, _OPEN_EXISTING, flags, None)
    if handle == HANDLE(-1).value:
        raise _last_error(path)
    return handle


def _last_error(path: str) -> OSError:
    error = ctypes.WinError(ctypes.get_last_error())
    error.filename = path
    return error
