"""What comes first in a list of symbols that all fit: code, then all that only surrounds it."""

import re
from enum import IntEnum

from synapse.model.records import Symbol

_PROSE_FILES = (".md", ".markdown", ".rst", ".toml", ".yml", ".yaml")
_TRANSLATIONS = re.compile(
    r"(?:^|/)_?(?:locales?|i18n|l10n|langs?|translations?)/(?:.*[/.])?[a-z]{2}(?:[-_]\w{2,4})?[./]"
)
_ROUTINE = re.compile(
    r"""(?:^|/)(?:change_?logs?|changes|history|news|updatelog|release[-_]?notes|releases)[./]
    | (?:^|/)\.(?:github|gitlab|circleci|buildkite|woodpecker|changeset)/
    | (?:^|/)\.?(?:gitlab-ci|travis|drone|appveyor|azure-pipelines|pre-commit-config)[^/]*\Z""",
    re.IGNORECASE | re.VERBOSE,
)


class Standing(IntEnum):
    """The lower, the earlier."""

    CODE = 0
    PROSE = 1  # sections and keys
    ROUTINE = 2  # translations, changelogs and CI, which change or match with everything
    GENERATED = 3


def standing(symbol: Symbol) -> Standing:
    """A function is code wherever it is, unless it is generated."""
    if "generated" in symbol.tags:
        return Standing.GENERATED
    is_prose = symbol.kind in ("key", "section") or symbol.file.lower().endswith(_PROSE_FILES)
    if (is_prose or symbol.kind in ("variable", "module")) and _TRANSLATIONS.search(symbol.file):
        return Standing.ROUTINE
    if not is_prose:
        return Standing.CODE
    return Standing.ROUTINE if _ROUTINE.search(symbol.file) else Standing.PROSE
