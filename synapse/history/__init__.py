"""Reading git history into changes of symbols, from which heat and co-change are counted.

A commit never changes, so each is read once (`reader.py`) and kept. Which of today's symbols a
change belongs to does change, and is worked out afresh (`binding.py`). Start at `catch_up.py`.
An answer that must not wait reads only a little (`budget.py`).
"""
