-- A step is never edited once it is released. Times in text are ISO 8601 in UTC, others are seconds.

-- Runes and sigil members are bound alike. `anchor_id`, `anchor_scheme` and `anchor` (a fingerprint)
-- are what the user last confirmed, which lineage never overwrites. `symbol_stable_id` is the
-- current binding, and `seen` its fingerprint where that is not the anchor. A row that came from
-- elsewhere is not `settled` until it has been held against this project's graph. `hints` are ids
-- that an orphan might belong on.
CREATE TABLE runes (
    id TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    tags TEXT NOT NULL,
    author TEXT NOT NULL,
    created TEXT NOT NULL,
    updated TEXT NOT NULL,
    symbol_stable_id TEXT NOT NULL,
    id_scheme INTEGER NOT NULL,
    status TEXT NOT NULL,
    settled INTEGER NOT NULL,
    seen TEXT,
    anchor_id TEXT NOT NULL,
    anchor_scheme INTEGER NOT NULL,
    anchor TEXT,
    hints TEXT NOT NULL DEFAULT '[]'
);
CREATE INDEX runes_by_symbol ON runes (symbol_stable_id);
CREATE INDEX runes_by_anchor ON runes (anchor_id);
CREATE INDEX runes_unsettled ON runes (id) WHERE NOT settled;
CREATE INDEX runes_orphaned ON runes (id) WHERE status = 'orphaned';
CREATE VIRTUAL TABLE rune_words USING fts5(id UNINDEXED, text, tags, tokenize='porter unicode61');

CREATE TABLE sigils (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    author TEXT NOT NULL,
    created TEXT NOT NULL,
    updated TEXT NOT NULL
);
CREATE TABLE sigil_members (
    id TEXT PRIMARY KEY,
    sigil TEXT NOT NULL,
    place INTEGER NOT NULL,
    updated TEXT NOT NULL,
    symbol_stable_id TEXT NOT NULL,
    id_scheme INTEGER NOT NULL,
    status TEXT NOT NULL,
    settled INTEGER NOT NULL,
    seen TEXT,
    anchor_id TEXT NOT NULL,
    anchor_scheme INTEGER NOT NULL,
    anchor TEXT,
    hints TEXT NOT NULL DEFAULT '[]'
);
CREATE INDEX sigil_members_by_symbol ON sigil_members (symbol_stable_id);
CREATE INDEX sigil_members_by_sigil ON sigil_members (sigil);

-- The ids of deleted runes, sigils and members, so that no import brings one back.
CREATE TABLE deletions (id TEXT PRIMARY KEY, updated TEXT NOT NULL);

CREATE TABLE access_log (
    rune TEXT NOT NULL,
    symbol_stable_id TEXT NOT NULL,
    id_scheme INTEGER NOT NULL,
    action TEXT NOT NULL,
    time INTEGER NOT NULL
);
CREATE INDEX access_log_by_symbol ON access_log (symbol_stable_id);

-- Each file as the last rekey saw it, which makes the next one independent of `db/`. `ids` packs a
-- hash of each id. A file with more `errors` than that is held back until they are mended. One that
-- has runes, or is held, has its `outline` and its `source` kept too.
CREATE TABLE seen_files (
    path TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    errors INTEGER NOT NULL,
    held_since INTEGER,
    ids BLOB NOT NULL
) WITHOUT ROWID;
CREATE TABLE seen_sources (path TEXT PRIMARY KEY, outline BLOB NOT NULL, source BLOB NOT NULL);
-- Symbols that went lately, and may yet be pasted somewhere.
CREATE TABLE departures (id TEXT PRIMARY KEY, name TEXT NOT NULL, seen TEXT NOT NULL);
CREATE INDEX departures_by_name ON departures (name);
-- Symbols that came while a file was held, and may turn out to have come from there.
CREATE TABLE arrivals (id TEXT PRIMARY KEY);
-- The steps of one `batch` were taken at once. Without a `new_id`, the symbol went.
CREATE TABLE lineage_steps (
    batch INTEGER NOT NULL,
    old_id TEXT NOT NULL,
    new_id TEXT,
    id_scheme INTEGER NOT NULL,
    time INTEGER NOT NULL
);
CREATE INDEX lineage_steps_by_old ON lineage_steps (old_id, batch);
CREATE INDEX lineage_steps_by_new ON lineage_steps (new_id, batch);

-- Git history as it was read, which can always be read again. The commit '' stands for the saved,
-- uncommitted edits, and `reader` for the versions and settings that a commit was read under.
CREATE TABLE commits (
    id TEXT PRIMARY KEY,
    parents TEXT NOT NULL,
    time INTEGER NOT NULL,
    author TEXT NOT NULL,
    subject TEXT NOT NULL,
    reader TEXT NOT NULL
);
-- A symbol as a commit and its `parent` (a place among its parents) have it. `symbol_id` is what
-- it is now, and NULL if it is gone or not on this branch.
CREATE TABLE delta_symbols (
    commit_id TEXT NOT NULL,
    parent INTEGER NOT NULL,
    id_before TEXT,
    id_after TEXT,
    content_hash TEXT NOT NULL,
    edited INTEGER NOT NULL,
    weight REAL NOT NULL,
    time INTEGER NOT NULL,
    symbol_id TEXT,
    id_scheme INTEGER NOT NULL
);
CREATE INDEX delta_symbols_by_commit ON delta_symbols (commit_id);
CREATE INDEX delta_symbols_by_symbol ON delta_symbols (symbol_id);
-- Heat that another program measured, which git cannot give back.
CREATE TABLE adopted_heat (
    id TEXT PRIMARY KEY,
    symbol_id TEXT NOT NULL,
    id_scheme INTEGER NOT NULL,
    score REAL NOT NULL,
    time INTEGER NOT NULL
);
CREATE INDEX adopted_heat_by_symbol ON adopted_heat (symbol_id);

-- The records that changed, in order, and in the copy under git's folder how far each work tree's
-- changes have been copied.
CREATE TABLE changes (revision INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);
CREATE TABLE copied (work_tree BLOB PRIMARY KEY, revision INTEGER NOT NULL);
-- A revision is at least the time in milliseconds, so it still rises after a backup is put back.
CREATE VIEW next_revision AS SELECT max(
    coalesce((SELECT max(revision) FROM changes), 0) + 1,
    CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)
) AS revision;
CREATE TRIGGER runes_insert AFTER INSERT ON runes BEGIN
    REPLACE INTO changes SELECT revision, new.id FROM next_revision;
END;
CREATE TRIGGER runes_update AFTER UPDATE ON runes BEGIN
    REPLACE INTO changes SELECT revision, new.id FROM next_revision;
END;
CREATE TRIGGER sigils_insert AFTER INSERT ON sigils BEGIN
    REPLACE INTO changes SELECT revision, new.id FROM next_revision;
END;
CREATE TRIGGER sigils_update AFTER UPDATE ON sigils BEGIN
    REPLACE INTO changes SELECT revision, new.id FROM next_revision;
END;
CREATE TRIGGER sigil_members_insert AFTER INSERT ON sigil_members BEGIN
    REPLACE INTO changes SELECT revision, new.id FROM next_revision;
END;
CREATE TRIGGER sigil_members_update AFTER UPDATE ON sigil_members BEGIN
    REPLACE INTO changes SELECT revision, new.id FROM next_revision;
END;
CREATE TRIGGER deletions_insert AFTER INSERT ON deletions BEGIN
    REPLACE INTO changes SELECT revision, new.id FROM next_revision;
END;
CREATE TRIGGER adopted_heat_insert AFTER INSERT ON adopted_heat BEGIN
    REPLACE INTO changes SELECT revision, new.id FROM next_revision;
END;
CREATE TRIGGER adopted_heat_update AFTER UPDATE ON adopted_heat BEGIN
    REPLACE INTO changes SELECT revision, new.id FROM next_revision;
END;
