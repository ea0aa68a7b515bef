"""The reader of Markdown: its grammar, walker and rules put together."""

import tree_sitter_markdown

from synapse.languages.grammar import Grammar
from synapse.languages.markdown import sections
from synapse.languages.markdown.links import MarkdownRules
from synapse.languages.markdown.walker import MarkdownWalker
from synapse.languages.walker import Syntax, TreeLanguage

_GRAMMAR = Grammar(tree_sitter_markdown.language, recovers=False)

LANGUAGES = {
    "markdown": TreeLanguage(
        "markdown", Syntax(_GRAMMAR, sections), MarkdownWalker, MarkdownRules()
    )
}
