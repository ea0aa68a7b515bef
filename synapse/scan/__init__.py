"""Finding, reading and hashing files, and the worker processes that turn them into facts."""
