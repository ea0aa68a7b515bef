"""YAML by the values that it holds, however they are quoted, folded or indented."""

from collections.abc import Iterator

from synapse.languages.notations.notation import Notation


def _canonical(text: str) -> Iterator[str]:
    import yaml

    try:
        # Events, unlike values, need no anchor to be defined in this text.
        events = list(yaml.parse(text + "\n", Loader=yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from error
    for event in events:
        yield type(event).__name__
        yield getattr(event, "anchor", None) or ""
        yield getattr(event, "tag", None) or ""
        if isinstance(event, yaml.ScalarEvent):
            yield f'"{event.value}' if event.style else event.value  # `"true"` is not `true`


NOTATION = Notation(common_words="true false null", canonical=_canonical)
