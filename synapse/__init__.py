"""Synapse."""
