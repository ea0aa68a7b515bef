"""Reads of one generation, which give plain records."""
