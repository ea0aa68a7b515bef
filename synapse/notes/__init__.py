"""Runes and sigils: what users write about symbols, and how it stays on them."""
