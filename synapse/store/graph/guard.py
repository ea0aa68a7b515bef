"""Judging a user's Cypher. The engines' read-only mode still lets a query touch other files."""

import re

from synapse.model.errors import InvalidInputError

_TOKEN = re.compile(
    r"""\s+ | //[^\r\n]* | /\*.*?\*/
    | (?P<text> '(?:[^'\\]|\\.)*+' | "(?:[^"\\]|\\.)*+" | (?:`[^`]*`)+ )
    | (?P<word> [A-Za-z_]\w* ) | \d+ | (?P<unclosed> ['"`] | /\* ) | (?P<mark> . )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_FIRST = frozenset({"MATCH", "OPTIONAL", "UNWIND", "WITH", "RETURN", "CALL"})
# Any other statement starts with a word of its own. These can also follow a reading clause.
_WRITING = frozenset({"CREATE", "MERGE", "SET", "DELETE", "DETACH", "REMOVE", "LOAD", "COPY"})
_PROCEDURES = frozenset({"STORAGE_INFO", "SHOW_TABLES", "TABLE_INFO"})


def check(query: str) -> None:
    """Raise unless `query` is one statement of reading clauses and catalogue calls."""
    tokens = []
    for match in _TOKEN.finditer(query):
        if match["unclosed"]:
            raise InvalidInputError(f"the query never closes its {match[0]}")
        if match["text"] or match["word"] or match["mark"]:
            tokens.append("''" if match["text"] else match[0].upper())
        elif match[0].startswith("/*") and match[0].endswith("**/"):
            raise InvalidInputError("end a comment with a single */: the engines misread **/")
    while tokens[-1:] == [";"]:
        tokens.pop()
    if not tokens:
        raise InvalidInputError("the query is empty")
    if ";" in tokens:
        raise InvalidInputError("give one statement at a time")
    if tokens[0] not in _FIRST:
        raise _refusal(tokens[0])
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token in _WRITING and not _is_name(before, after):
            raise _refusal(token)
        if token == "CALL" and after not in _PROCEDURES and not _is_name(before, after):
            allowed = ", ".join(sorted(_PROCEDURES))
            raise InvalidInputError(f"only these can be called: {allowed}")


def _is_name(before: str, after: str) -> bool:
    """Whether the word between these can only be a property, a label, an alias or a variable."""
    return after in ("", ",", ")", "]", "=", ".", ":") or (before, after) == ("AS", "ORDER")


def _refusal(word: str) -> InvalidInputError:
    return InvalidInputError(
        f"{word} is not allowed: a query only reads, with MATCH, UNWIND, WITH and RETURN"
    )
