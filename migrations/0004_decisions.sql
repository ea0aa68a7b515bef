-- Decision records, as they travel. `supersedes` and `symbols` are JSON lists of ids. A `local` row
-- only repeats a file of this project, and counts for nothing where that file is missing.
CREATE TABLE decisions (
    id TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    title TEXT NOT NULL,
    status TEXT NOT NULL,
    supersedes TEXT NOT NULL,
    symbols TEXT NOT NULL,
    text TEXT NOT NULL,
    updated TEXT NOT NULL,
    local INTEGER NOT NULL
);
CREATE TRIGGER decisions_insert AFTER INSERT ON decisions BEGIN
    REPLACE INTO changes SELECT revision, new.id FROM next_revision;
END;

-- What each citation in a record was found to mean, so that the tie follows its symbol.
-- `symbol_id` is empty for one that history does not know either.
CREATE TABLE decision_ties (
    decision TEXT NOT NULL,
    citation TEXT NOT NULL,
    symbol_id TEXT NOT NULL,
    id_scheme INTEGER NOT NULL,
    PRIMARY KEY (decision, citation)
) WITHOUT ROWID;
CREATE INDEX decision_ties_by_symbol ON decision_ties (symbol_id);
