"""The reader of Scala: its grammar and its query, with Java's rules."""

import tree_sitter_scala

from synapse.languages.declarative.dialect import Dialect
from synapse.languages.declarative.language import QueryLanguage
from synapse.languages.grammar import Grammar
from synapse.languages.jvm.definitions import READERS as DEFINITIONS
from synapse.languages.jvm.rules import RULES
from synapse.languages.jvm.values import READERS as VALUES
from synapse.languages.scala import code, definitions
from synapse.languages.scala.walker import ScalaWalker

LANGUAGES = {
    "scala": QueryLanguage(
        Dialect(
            "scala", last_mixin_wins=True, named_arguments=True, test_files=r"[tT]est|Spec|Suite"
        ),
        Grammar(tree_sitter_scala.language),
        readers=DEFINITIONS | VALUES | definitions.READERS | code.READERS,
        walker=ScalaWalker,
        rules=RULES,
    )
}
