"""The reader of PHP: its grammar and its table."""

import re
from importlib.resources import files

import tree_sitter_php

from synapse.facts.file import PRELUDE
from synapse.facts.untyped import Untyped, member_lists
from synapse.languages.declarative.dialect import EACH, ITEM, Dialect
from synapse.languages.declarative.language import QueryLanguage
from synapse.languages.grammar import Grammar
from synapse.languages.php.http import PhpHttp
from synapse.languages.php.repairs import REPAIRS
from synapse.languages.php.rules import PhpMembers, PhpRules
from synapse.languages.php.walker import READERS, PhpWalker

_UNTYPED = Untyped(
    name="php",
    files=re.compile(r"\.(?:php|phtml)$"),
    test_files=re.compile(r"Test\.php$|(?:^|/)[tT]ests?/"),
    standard_scope=PRELUDE + "php",
    builtin_types=member_lists(files(__package__).joinpath("builtin_types.txt").read_text("utf-8")),
    literal_types=0,
    storing={},
    registering=(),
    constructor="__construct",
)

PHP = Dialect(
    name="php",
    separators=("\\",),
    constructor="__construct",
    assignment_declares=True,
    functions_see_locals=False,
    named_arguments=True,
    steps={EACH: ("current",), ITEM: ("offsetGet",)},
    untyped=_UNTYPED,
)

LANGUAGES = {
    "php": QueryLanguage(
        PHP,
        Grammar(tree_sitter_php.language_php, REPAIRS),
        readers=READERS,
        walker=PhpWalker,
        rules=PhpRules(PHP, PhpMembers(PHP)),
        http=PhpHttp,
    )
}
