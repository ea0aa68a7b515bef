"""codegraph, the fastest comparable tool, installed from npm into the corpus cache."""

import os
import subprocess
from pathlib import Path

from benchmarks.corpora import CACHE

PACKAGE = "@colbymchenry/codegraph@1.6.1"
_OFFLINE = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_INSTALL_REFRESH": "1",
}


def command() -> str:
    home = CACHE / "peer"
    if not (home / "node_modules").exists():
        home.mkdir(parents=True, exist_ok=True)
        install = ["npm", "install", "--prefix", str(home), "--ignore-scripts", PACKAGE]
        subprocess.run(install, check=True, capture_output=True)
    return str(next(home.glob("node_modules/@colbymchenry/codegraph-*/bin/codegraph")))


def environment(home: Path) -> dict[str, str]:
    """No telemetry, update check or download, and a home folder of its own."""
    return os.environ | _OFFLINE | {"HOME": str(home)}
