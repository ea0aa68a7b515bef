"""Skipping a test, with the reason, on a system that lacks what it needs."""

import os
import shutil
import sys
from contextlib import suppress

import pytest

WINDOWS = sys.platform == "win32"


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=reason)


def unless_nameable(*names):
    """A mark for a test that makes files of these names."""
    is_refused = WINDOWS and any(set(name) & set('<>:"|?*') for name in names)
    return pytest.mark.skipif(is_refused, reason="it allows none of these names")


def need(*programs, path=None):
    """The first of these programs that is installed. In CI, none may be missing."""
    for program in programs:
        if found := shutil.which(program, path=path):
            return found
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop(f"{programs[0]} is not installed")


def symlink(path, target):
    """Windows allows links only in developer mode, and Wine pretends to make them."""
    with suppress(OSError if WINDOWS else ()):
        path.symlink_to(target, target_is_directory=(path.parent / target).is_dir())
    if not path.is_symlink():
        pytest.skip("symbolic links cannot be made here")
