"""TypeScript, TSX and JavaScript: three grammars, one walker and one set of rules.

They share a package because they share modules: a file of one kind imports those of the others.
JavaScript is read as TypeScript without annotations, plus JSDoc, CommonJS and prototypes.

Start at `walker.py`, which holds all the state of a pass over one file, and at `modules.py`, where
that pass begins. Each module that `dialects.py` lists reads one family of syntax. `rules.py` is the
other half: what the facts mean across files. `resolution/` finds the file that an import names.
`components/` reads Vue and Svelte files, and `libraries/` has what is known of frameworks.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.dialects")
