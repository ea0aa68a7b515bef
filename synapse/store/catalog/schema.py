"""The tables of the catalog. A symbol or a file keeps its number as long as its id or path."""

from collections.abc import Iterable
from typing import Final
from zlib import crc32

from msgspec import json

TABLES: Final = """
CREATE TABLE files (
    number INTEGER PRIMARY KEY, path TEXT UNIQUE, language TEXT, digest TEXT, stamp TEXT,
    skipped INTEGER, diagnostics BLOB, failure TEXT DEFAULT '', loan TEXT DEFAULT ''
);
-- One row for each part of a file's facts, so that reading or rewriting one leaves the others.
CREATE TABLE parts (number INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE lookups (file INTEGER PRIMARY KEY, data BLOB);
-- All lookups of a run of files, from the numbered one on, so that a save need read few of them.
CREATE TABLE lookup_groups (first INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE bundles (number INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE bundle_users (bundle INTEGER, file INTEGER, PRIMARY KEY (bundle, file)) WITHOUT ROWID;
CREATE TABLE scopes (key INTEGER, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID;
CREATE TABLE revisions (number INTEGER PRIMARY KEY, token BLOB, change BLOB);
-- What a preface looked up is in `lookups` and `bundle_users` too, under its number negated.
CREATE TABLE prefaces (number INTEGER PRIMARY KEY, path TEXT UNIQUE, declarations BLOB, wants BLOB);
CREATE TABLE preface_scopes (
    key INTEGER, preface INTEGER, PRIMARY KEY (key, preface)
) WITHOUT ROWID;
-- An id is put together from its parts: stored and indexed whole, ids would outweigh all else.
CREATE TABLE symbols (
    number INTEGER PRIMARY KEY, file INTEGER, place INTEGER, ordinal INTEGER,
    name TEXT, qualified_name TEXT, kind TEXT, start_line INTEGER, end_line INTEGER,
    content_hash BLOB, signature TEXT, doc TEXT, tags TEXT,
    parent INTEGER, start INTEGER, end INTEGER, name_start INTEGER
);
-- `file` gave rise to the edge, and `sites` are its sites. Several files may give the same edge.
CREATE TABLE edges (
    target INTEGER, kind INTEGER, source INTEGER, file INTEGER, confidence REAL, sites BLOB,
    PRIMARY KEY (target, kind, source, file)
) WITHOUT ROWID;
-- For each save that the graph's file may lack, its packed delta.
CREATE TABLE journal (save INTEGER PRIMARY KEY, delta BLOB);
CREATE TABLE unbound (file INTEGER, name TEXT, caller INTEGER, aim INTEGER, sites BLOB);
CREATE TABLE static_calls (
    file INTEGER, source INTEGER, target INTEGER, PRIMARY KEY (file, source, target)
) WITHOUT ROWID;
CREATE TABLE missed_imports (file INTEGER, spec TEXT, PRIMARY KEY (file, spec)) WITHOUT ROWID;
CREATE TABLE missed_places (file INTEGER, place TEXT, PRIMARY KEY (file, place)) WITHOUT ROWID;
-- The names in a file's strings that may be those of symbols.
CREATE TABLE quoted (file INTEGER, name TEXT, PRIMARY KEY (file, name)) WITHOUT ROWID;
CREATE TABLE addresses (file INTEGER, symbol TEXT, role TEXT, text TEXT, site INTEGER);
"""

# A first index makes these after it has loaded the rows, which is faster.
SYMBOL_INDEXES: Final = """
CREATE INDEX IF NOT EXISTS symbols_by_file ON symbols (file);
CREATE INDEX IF NOT EXISTS symbols_by_name ON symbols (name);
"""
EDGE_INDEXES: Final = """
CREATE INDEX IF NOT EXISTS bundles_by_user ON bundle_users (file);
CREATE INDEX IF NOT EXISTS edges_by_source ON edges (source);
CREATE INDEX IF NOT EXISTS edges_by_file ON edges (file);
CREATE INDEX IF NOT EXISTS unbound_by_file ON unbound (file);
CREATE INDEX IF NOT EXISTS quoted_by_name ON quoted (name);
CREATE INDEX IF NOT EXISTS unbound_by_name ON unbound (name);
CREATE INDEX IF NOT EXISTS addresses_by_file ON addresses (file);
"""

# The fields of `Packed` that `parts` holds, in this order among the rows of a file.
PARTS: Final = ("source", "declarations", "body", "offsets", "lines")
ROWS_PER_FILE: Final = 8

AMONG: Final = "IN (SELECT value FROM json_each(?))"


def array(items: Iterable[object]) -> str:
    """The parameter of `AMONG`."""
    return json.encode(list(items)).decode()


def part_number(file: int, part: str) -> int:
    """The row of `parts` that holds one part of a numbered file."""
    return file * ROWS_PER_FILE + PARTS.index(part)


def scope_key(scope: str) -> int:
    """A hash. Two scopes that share one only make each other's files load."""
    return crc32(scope.encode())
