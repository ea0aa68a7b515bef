"""TOML by the values that it holds, however they are quoted or laid out."""

from collections.abc import Iterator

from synapse.languages.notations.notation import Notation


def _canonical(text: str) -> Iterator[str]:
    import tomli

    return _tokens(tomli.loads(text))


def _tokens(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield "{"
        for key, item in value.items():
            yield from (key, *_tokens(item))
        yield "}"
    elif isinstance(value, list):
        yield from ("[", *(token for item in value for token in _tokens(item)), "]")
    else:
        yield repr(value)


NOTATION = Notation(common_words="true false", canonical=_canonical)
