"""What an index does while it stays open: watching files, telling subscribers, unsaved buffers.

Buffers are laid over a generation in memory and never stored, so that text which the user may
still undo moves no rune. `watch.py` follows the disk, and `sites.py` answers about positions.
"""
