"""Kotlin's tests are run as Java's are."""

from synapse.languages.java.runners import RUNNERS

__all__ = ["RUNNERS"]
