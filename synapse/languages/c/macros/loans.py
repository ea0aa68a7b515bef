"""The macros that a file borrows from its headers."""

import posixpath
from functools import cache

from msgspec import Struct, msgpack

from synapse.facts.expressions import UNKNOWN, Special
from synapse.facts.file import Declaration, Preface
from synapse.facts.language import World
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.directives import preprocess
from synapse.languages.c.forms import Replacement
from synapse.languages.c.includes import View, included, view_through
from synapse.languages.c.macros.replacements import needed_for, reached, read_replacement
from synapse.languages.c.macros.uses import names_used


class _Wants(Struct, array_like=True):
    """What a file includes, and the names in it that may be macros."""

    includes: list[str]
    in_declarations: list[str]
    in_bodies: list[str]
    in_own_macros: list[str]


def read_preface(path: str, source: bytes) -> Preface:
    """The includes and the macros of a file, and the names that it may need macros for."""
    plain, code, asides = preprocess(source)
    declarations = [Declaration(c.BASENAME + posixpath.basename(path), path, UNKNOWN)]
    includes: list[str] = []
    own: dict[str, list[Replacement]] = {}
    conditions: tuple[str, ...] = ()
    for aside in asides:
        if aside.kind == "branch":
            conditions = aside.conditions
        elif aside.kind == "include":
            includes.append(aside.name)
            form = Special(forms.Include(aside.name))
            declarations.append(Declaration(c.FILE + path, c.INCLUDE, form))
        elif aside.kind == "define" and (macro := read_replacement(path, plain, aside, conditions)):
            own.setdefault(macro.name, []).append(macro)
            if c.is_header(path):
                declarations.append(Declaration(c.MACROS + macro.name, c.MACRO, Special(macro)))
    in_declarations, in_bodies = names_used(bytes(code))
    used = reached(sorted(own.keys() & (in_declarations | in_bodies)), lambda n: own.get(n, ()))
    in_own_macros = {word for macro in used for word in macro.mentions}
    wants = _Wants(includes, sorted(in_declarations), sorted(in_bodies), sorted(in_own_macros))
    return Preface(declarations, msgpack.encode(wants))


def borrow(world: World, path: str, packed_wants: bytes) -> bytes:
    """The macros of other files that the file at `path` has a use for. `world` has the prefaces."""
    wants = msgpack.decode(packed_wants, type=_Wants)

    @cache
    def seen() -> View:
        headers = [header for spec in wants.includes for header in included(world, path, spec)]
        return view_through(world, path, list(dict.fromkeys(headers)))

    @cache
    def find(name: str) -> list[Replacement]:
        declared = world.declared(c.MACROS + name, c.MACRO)
        if not declared:
            return []
        macros = [each for each in c.forms_in(declared, Replacement) if each.path != path]
        visible = [each for each in macros if each.path in seen()]
        # A header may rely on what was included before it.
        is_implied = c.is_header(path) and len({each.path for each in macros}) == 1
        return macros if is_implied else visible

    needed = reached(wants.in_own_macros, find)
    for name in filter(find, wants.in_declarations):
        needed += needed_for(name, find, in_body=False)
    for name in filter(find, wants.in_bodies):
        needed += needed_for(name, find, in_body=True)
    return msgpack.encode(list(dict.fromkeys(needed))) if needed else b""


def unpack_loan(loan: bytes) -> list[Replacement]:
    """The inverse of `borrow`."""
    return msgpack.decode(loan, type=list[Replacement]) if loan else []
