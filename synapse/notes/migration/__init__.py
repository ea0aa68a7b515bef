"""Rekeying and adopting stores that were written under older id schemes."""
