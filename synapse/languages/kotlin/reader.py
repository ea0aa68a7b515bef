"""The reader of Kotlin: its grammar and its query, with Java's rules and standard library."""

from collections.abc import Sequence

from synapse.facts.file import Declaration
from synapse.languages import language
from synapse.languages.declarative.dialect import Dialect
from synapse.languages.declarative.language import QueryLanguage
from synapse.languages.jvm.rules import RULES
from synapse.languages.kotlin.code import READERS
from synapse.languages.kotlin.grammar import KotlinGrammar
from synapse.languages.kotlin.http import KotlinHttp
from synapse.languages.kotlin.walker import KotlinWalker


class Kotlin(QueryLanguage):
    """Kotlin's collections are Java's, with more members."""

    def prelude(self) -> Sequence[Declaration]:
        return [*super().prelude(), *language("java").prelude()]


LANGUAGES = {
    "kotlin": Kotlin(
        Dialect("kotlin", named_arguments=True, test_files=r"[tT]est|Spec|Suite"),
        KotlinGrammar(),
        readers=READERS,
        walker=KotlinWalker,
        rules=RULES,
        http=KotlinHttp,
    )
}
