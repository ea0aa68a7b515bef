"""One namespace for Java, Kotlin and Scala, in which each sees the types of the others.

All three declare their types as `nominal` has it, and these rules resolve all three, since a
declaration that one file reads may be another language's. What Java lacks is added here: functions
outside classes, objects and companions, extensions, implicit receivers, and arguments by name.

`forms.py` has the keys and the forms for those. `walker.py`, `definitions.py` and `values.py` write
them, and `rules.py` evaluates them: with `names.py` for where a name is sought, and `calls.py` for
what runs.
"""
