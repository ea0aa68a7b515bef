"""Rust: from source files and Cargo manifests to facts, and the rules that bind Rust's names.

Reading a file starts at `walker.py`, which holds the state. `items`, `imports`, `definitions`,
`types`, `patterns`, `values`, `calls` and `macros` hold the handlers of the syntax tree's nodes.

Rust's names cannot be bound by the shared scope chain: a module is wherever a `mod` item puts it,
one name has three namespaces, and a method may come from an `impl` in any file. So the handlers
write Rust's own `forms`, and `rules.py` evaluates them: paths through `paths` and `crates`, methods
through `members` and `impls`. `std.stub` describes the standard types that values pass through.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
