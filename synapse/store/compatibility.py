"""Whether a published index was made the way that this installation would make it."""

import os
from functools import cache
from importlib.util import find_spec
from zlib import crc32

from synapse.languages import ENTRIES
from synapse.model.settings import Settings
from synapse.store.catalog import schema
from synapse.store.state import State


def installed_versions(engine: str) -> dict[str, str]:
    """Those of the engine, the parser and the grammars, and a checksum of the catalog's tables."""
    modules = {engine, "tree_sitter", *(entry.grammar for entry in ENTRIES.values())} - {""}
    versions = {module: _version(module) for module in sorted(modules)}
    return versions | {"catalog": f"{crc32(schema.TABLES.encode()):08x}"}


def outdated(state: State, settings: Settings) -> str:
    """Why `state` needs a full reindex, or "" if it does not."""
    if state.engine != settings.engine:
        return f"the engine {state.engine} is now {settings.engine}"
    for module, version in installed_versions(settings.engine).items():
        if state.versions.get(module) != version:
            return f"{module} {state.versions.get(module, 'none')} is now {version}"
    return "the limits changed" if state.limits != settings.limits else ""


@cache
def _version(module: str) -> str:
    """From the name of the folder beside the module, since `importlib.metadata` is slow to load."""
    spec = find_spec(module)
    if spec is None or spec.origin is None:
        return "none"
    for name in _distributions(os.path.dirname(os.path.dirname(spec.origin))):
        if name.startswith(f"{module}-"):
            return name.removeprefix(f"{module}-").removesuffix(".dist-info")
    from importlib.metadata import version

    return version(module)


@cache
def _distributions(folder: str) -> list[str]:
    return [name for name in os.listdir(folder) if name.endswith(".dist-info")]
