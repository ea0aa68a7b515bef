import os
import sys
from pathlib import Path

import pytest


@pytest.fixture
def ran(project, tmp_path, monkeypatch):
    """Gives the names of the tests that ran since it was last asked."""
    log = tmp_path / "ran"
    monkeypatch.setenv("RAN", str(log))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")

    def names():
        found = sorted(log.read_text().split()) if log.exists() else []
        log.unlink(missing_ok=True)
        return found

    return names
