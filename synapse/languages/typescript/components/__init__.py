"""Vue and Svelte files, in which scripts and a template make one component.

Nothing is copied out of such a file: the scripts are parsed with all else blanked, and each
expression of the template where it stands. So every offset is true, and the walker, runes, heat
and the language server treat the file like any other. The file's module symbol is the component:
it is the default export, a tag calls it, and it has the uses of its template.

`reader.py` has the order of the work. `markup.py` finds tags and expressions, `template.py` hands
them to the walker, and `vue.py` and `svelte.py` say what each syntax means.
"""
