"""Markdown: a section for each heading, linked to what it points at or names."""

import tree_sitter_markdown

from synapse.languages.grammar import Grammar
from synapse.languages.markdown.links import MarkdownRules
from synapse.languages.markdown.sections import MarkdownWalker
from synapse.languages.walker import Syntax, TreeLanguage

_GRAMMAR = Grammar(tree_sitter_markdown.language, recovers=False)

LANGUAGES = {
    "markdown": TreeLanguage(
        "markdown", Syntax(_GRAMMAR, MarkdownWalker), MarkdownWalker, MarkdownRules()
    )
}
