"""Waiting for what other threads and processes do. The limit only ends a test that has failed."""

import sys
import time
from pathlib import Path

SYNAPSE = [sys.executable, "-P", "-m", "synapse"]
DOCS = Path(__file__).parents[1] / "docs"
PATIENCE = 90


def until(holds):
    deadline = time.monotonic() + PATIENCE
    while not (value := holds()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.02)
    return value


def snippets(page, language):
    return [
        part.split("```")[0] for part in (DOCS / page).read_text().split(f"```{language}\n")[1:]
    ]
