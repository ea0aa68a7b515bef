-- What coding agents read and edited. All of it is private to this work tree, and none of it is code.

-- `request` is one line of what the user asked for last, for the hook to give to the next edit.
CREATE TABLE agent_runs (
    number INTEGER PRIMARY KEY,
    agent TEXT NOT NULL,
    run TEXT NOT NULL,
    request TEXT NOT NULL DEFAULT '',
    UNIQUE (agent, run)
);
-- One read or edit of one file. `call` and `essence` are digests, of the agent's id for the call and
-- of what it did. They tell a deed that the hook, a transcript or a copy of that has brought before.
CREATE TABLE agent_deeds (
    number INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    action TEXT NOT NULL,
    time INTEGER NOT NULL,
    request TEXT NOT NULL,
    call TEXT NOT NULL,
    essence TEXT NOT NULL,
    imported INTEGER NOT NULL
);
CREATE INDEX agent_deeds_by_essence ON agent_deeds (essence, run);
CREATE INDEX agent_deeds_by_call ON agent_deeds (call);
CREATE INDEX agent_deeds_by_run ON agent_deeds (run);
CREATE TABLE agent_symbols (
    deed INTEGER NOT NULL,
    symbol_id TEXT NOT NULL,
    id_scheme INTEGER NOT NULL
);
CREATE INDEX agent_symbols_by_deed ON agent_symbols (deed);
CREATE INDEX agent_symbols_by_symbol ON agent_symbols (symbol_id);
-- Digests of what the hook has said in a run.
CREATE TABLE agent_told (run INTEGER NOT NULL, what TEXT NOT NULL, PRIMARY KEY (run, what)) WITHOUT ROWID;
-- How far each transcript has been read, as JSON.
CREATE TABLE agent_bookmarks (source TEXT PRIMARY KEY, run TEXT NOT NULL, bookmark TEXT NOT NULL);
