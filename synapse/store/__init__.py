"""Generations under `.synapse/db/`: publishing one, and reading the one that is published."""
