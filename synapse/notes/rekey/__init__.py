"""Carrying runes, sigil members and heat from one generation to the next."""
