"""Waiting for what other threads and processes do. The limit only ends a test that has failed."""

import sys
import time

SYNAPSE = [sys.executable, "-P", "-m", "synapse"]
PATIENCE = 90


def until(holds):
    deadline = time.monotonic() + PATIENCE
    while not (value := holds()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.02)
    return value
