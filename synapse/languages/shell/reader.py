"""The reader of shell scripts: their grammar and their table."""

from synapse.languages.declarative.dialect import Dialect
from synapse.languages.declarative.language import QueryLanguage
from synapse.languages.shell.grammar import GRAMMAR
from synapse.languages.shell.rules import ShellRules
from synapse.languages.shell.walker import READERS, ShellWalker

# Those that no one replaces with a function, as some do `cd`.
_BUILTINS = """
: . [ alias break builtin command compgen complete continue echo eval exec exit false getopts printf
read return set shift shopt test trap true type wait
"""

SHELL = Dialect(
    name="shell",
    top_level="file",
    builtins=frozenset(_BUILTINS.split()),
    line_comment="#",
    test_files=r"\.bats$|[_.-]test\.(?:ba)?sh$|(?:^|/)test_[^/]*$",
)

LANGUAGES = {
    "shell": QueryLanguage(
        SHELL,
        GRAMMAR,
        readers=READERS,
        walker=ShellWalker,
        rules=ShellRules(SHELL),
    )
}
