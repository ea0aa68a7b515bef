"""The reader of PHP: its grammar and its table."""

import tree_sitter_php

from synapse.languages.declarative.dialect import Dialect
from synapse.languages.declarative.language import QueryLanguage
from synapse.languages.grammar import Grammar
from synapse.languages.php.walker import PhpWalker

PHP = Dialect(
    name="php",
    separators=("\\",),
    constructor="__construct",
    assignment_declares=True,
    functions_see_locals=False,
)

LANGUAGES = {"php": QueryLanguage(PHP, Grammar(tree_sitter_php.language_php), walker=PhpWalker)}
