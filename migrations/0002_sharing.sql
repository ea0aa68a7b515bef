-- Runes that are shared through `.runes/`, and one set of private ones for all work trees.

-- A `shared` row is a copy of what a file in `.runes/` says. `placed` is when the user last chose
-- the row's symbol, and `seen_at` the commit and branch on which that symbol was last seen. A row
-- that followed on thin evidence is `doubted`, and stale until it is confirmed.
ALTER TABLE runes ADD COLUMN shared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runes ADD COLUMN placed TEXT NOT NULL DEFAULT '';
ALTER TABLE runes ADD COLUMN seen_at TEXT NOT NULL DEFAULT '';
ALTER TABLE runes ADD COLUMN doubted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sigil_members ADD COLUMN shared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sigil_members ADD COLUMN placed TEXT NOT NULL DEFAULT '';
ALTER TABLE sigil_members ADD COLUMN seen_at TEXT NOT NULL DEFAULT '';
ALTER TABLE sigil_members ADD COLUMN doubted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sigils ADD COLUMN shared INTEGER NOT NULL DEFAULT 0;
CREATE INDEX runes_stale ON runes (id) WHERE status = 'stale';
CREATE INDEX runes_tagged ON runes (updated) WHERE tags != '[]';

-- Each file of `.runes/` as it was last read, and the `problem` of one that could not be. A file
-- that git is not known to hold is a draft, whose content is kept in case it vanishes.
CREATE TABLE shared_files (
    name TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    digest TEXT NOT NULL,
    problem TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE drafts (name TEXT PRIMARY KEY, content BLOB NOT NULL);

-- Where rows stood when a checkout took their symbols away, so that they can go back there.
CREATE TABLE former_places (
    id TEXT NOT NULL,
    symbol_id TEXT NOT NULL,
    code TEXT NOT NULL,
    seen TEXT NOT NULL,
    doubted INTEGER NOT NULL,
    PRIMARY KEY (id, symbol_id, code)
);
CREATE INDEX former_places_by_symbol ON former_places (symbol_id);
-- What else the last rekey went by, such as the commit and the rules of extraction.
CREATE TABLE seen_circumstances (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Among `changes`, the last that the user made to each record. The others only moved a binding.
CREATE TABLE edits (id TEXT PRIMARY KEY, revision INTEGER NOT NULL) WITHOUT ROWID;
-- How far the changes of a copy under git's folder have been taken in.
CREATE TABLE received (project TEXT PRIMARY KEY, revision INTEGER NOT NULL) WITHOUT ROWID;

-- The rest is filled in that copy alone. Work trees are now known there by git's names for them.
DELETE FROM copied;
-- Records that went into some work tree's `.runes/`, and so are private no more.
CREATE TABLE handovers (id TEXT PRIMARY KEY, updated TEXT NOT NULL);
-- Where each work tree has a private rune or member, as JSON.
CREATE TABLE placements (
    id TEXT NOT NULL,
    work_tree TEXT NOT NULL,
    binding TEXT NOT NULL,
    PRIMARY KEY (id, work_tree)
);
CREATE TABLE copied_drafts (
    work_tree TEXT NOT NULL,
    name TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (work_tree, name)
);

CREATE TRIGGER handovers_insert AFTER INSERT ON handovers BEGIN
    REPLACE INTO changes SELECT revision, new.id FROM next_revision;
END;
-- No id holds a space, so a draft's change is never taken for a record's.
CREATE TRIGGER drafts_insert AFTER INSERT ON drafts BEGIN
    REPLACE INTO changes SELECT revision, 'draft ' || new.name FROM next_revision;
END;
CREATE TRIGGER drafts_delete AFTER DELETE ON drafts BEGIN
    REPLACE INTO changes SELECT revision, 'draft ' || old.name FROM next_revision;
END;
CREATE TRIGGER runes_delete AFTER DELETE ON runes BEGIN
    REPLACE INTO changes SELECT revision, old.id FROM next_revision;
END;
