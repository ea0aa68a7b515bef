"""The answers to `communities`, `flows` and `path`."""

from typing import Literal

from msgspec import Struct

from synapse.model.records import Symbol

FlowKind = Literal["main", "route", "command", "test"]


class Community(Struct, frozen=True):
    """Symbols that use one another more than the rest. `hubs` are its most used ones."""

    id: int
    label: str
    size: int
    hubs: tuple[Symbol, ...]
    files: tuple[str, ...]
    members: tuple[str, ...]


class Communities(Struct, frozen=True):
    """The largest first. Every symbol is in exactly one."""

    communities: tuple[Community, ...]


class FlowStep(Symbol, frozen=True):
    """A symbol that a flow reaches by `edge` from the symbol with the id `parent`."""

    depth: int
    parent: str
    edge: str
    inferred: bool = False  # that edge


class Flow(Struct, frozen=True):
    """What an entry point leads to. `steps` are the nearest of `size` symbols, in tree order."""

    entry: Symbol
    kind: FlowKind
    size: int
    steps: tuple[FlowStep, ...]


class Flows(Struct, frozen=True):
    """The first of `total` flows."""

    flows: tuple[Flow, ...]
    total: int
    truncated: bool


class Link(Symbol, frozen=True):
    """A symbol on a path. At `line` it leads to the next by `edge`, which the last one lacks."""

    edge: str | None
    line: int
    inferred: bool = False  # that edge


class Chain(Struct, frozen=True):
    """A shortest path; empty if there is none. One that is `reversed` leads from the second
    symbol to the first."""

    path: tuple[Link, ...]
    reversed: bool
