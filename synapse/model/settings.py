"""The optional `synapse.toml` at the root of a project."""

import os
from typing import Annotated, Final, Literal

import msgspec
from msgspec import Meta, Struct

from synapse.model.decoding import decode
from synapse.model.errors import InvalidInputError

SETTINGS_FILE: Final = "synapse.toml"
DEFAULT_DEPTH: Final = 1000  # commits that a question about history reads
Positive = Annotated[int, Meta(gt=0)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """Past any of these a file is skipped, or left without edges, with a diagnostic."""

    file_bytes: Positive = 8_000_000
    line_bytes: Positive = 1_000_000
    nesting: Annotated[int, Meta(gt=0, le=10_000)] = 2_500
    parse_seconds: Annotated[int, Meta(gt=0, le=86_400)] = 60
    resolve_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 60.0


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """`extensions` names the language of further file extensions, and `decisions` the folders of
    decision records."""

    engine: Literal["ladybug", "kuzu"] = "ladybug"
    extensions: dict[str, str] = {}
    limits: Limits = Limits()
    decisions: tuple[str, ...] | None = None


def load_settings(root: str) -> Settings:
    """The project's settings. `SYNAPSE_ENGINE` wins over the file's `engine`."""
    settings = _read(os.path.join(root, SETTINGS_FILE))
    engine = os.environ.get("SYNAPSE_ENGINE")
    if not engine:
        return settings
    if engine not in ("ladybug", "kuzu"):
        raise InvalidInputError(f"SYNAPSE_ENGINE is {engine!r}; it must be ladybug or kuzu")
    return msgspec.structs.replace(settings, engine=engine)


def _read(path: str) -> Settings:
    if not os.path.isfile(path):
        return Settings()
    import tomllib

    try:
        with open(path, "rb") as file:
            return msgspec.convert(tomllib.loads(decode(file.read())), Settings)
    except (OSError, tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InvalidInputError(f"{SETTINGS_FILE}: {error}") from error
