-- +goose Up

-- Graph sources, named by their digest. Runs and versions point here, and nothing deletes one.
CREATE TABLE documents (
    digest TEXT PRIMARY KEY,
    source BLOB
);

CREATE TABLE runs (
    id              TEXT PRIMARY KEY,
    graph           TEXT NOT NULL,
    version         INTEGER NOT NULL,
    document        TEXT NOT NULL,
    status          TEXT NOT NULL,
    user_id         TEXT NOT NULL,
    conversation    TEXT NOT NULL,
    idempotency_key TEXT,
    request_digest  TEXT NOT NULL,
    epoch           INTEGER NOT NULL,
    lease_until     INTEGER, -- In milliseconds, by the database's clock.
    wake_at         DATETIME,
    stopped         BOOLEAN NOT NULL,
    inbox_len       INTEGER NOT NULL,
    created_at      DATETIME NOT NULL,
    finished_at     DATETIME,
    retry_of        TEXT,
    script          BLOB
);
CREATE UNIQUE INDEX runs_by_key ON runs (graph, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX runs_by_graph ON runs (graph, id);
CREATE INDEX runs_by_status ON runs (status, id);
CREATE INDEX runs_by_graph_status ON runs (status, graph, id);
CREATE INDEX runs_by_user ON runs (user_id, id) WHERE user_id <> '';
CREATE INDEX runs_by_conversation ON runs (conversation, id) WHERE conversation <> '';
CREATE INDEX runs_by_wake ON runs (wake_at) WHERE wake_at IS NOT NULL;
CREATE UNIQUE INDEX runs_by_retried ON runs (retry_of) WHERE retry_of IS NOT NULL;
CREATE INDEX runs_in_line ON runs (graph, user_id, conversation, status, id) WHERE conversation <> '';
-- Stands behind the rule that a conversation takes one turn at a time.
CREATE UNIQUE INDEX runs_in_turn ON runs (graph, user_id, conversation) WHERE conversation <> '' AND status = 'running' AND NOT stopped;

CREATE TABLE memories (
    id           TEXT PRIMARY KEY,
    graph        TEXT NOT NULL,
    node         TEXT NOT NULL,
    kind         TEXT NOT NULL,
    scope        TEXT NOT NULL,
    user_id      TEXT NOT NULL,
    conversation TEXT NOT NULL,
    run_id       TEXT NOT NULL,
    created_at   DATETIME NOT NULL,
    data         BLOB
);
CREATE INDEX memories_by_graph ON memories (graph, id);
CREATE INDEX memories_by_owner ON memories (graph, user_id, conversation, kind, node, scope, created_at, id);
CREATE INDEX memories_by_turn ON memories (graph, user_id, conversation, kind, run_id, id);
CREATE INDEX memories_by_node_turn ON memories (graph, user_id, conversation, kind, node, run_id, id);

CREATE TABLE events (
    run_id TEXT NOT NULL REFERENCES runs (id),
    seq    INTEGER NOT NULL,
    type   TEXT NOT NULL,
    node   BLOB, -- Bytes, since a model or a tool may have had a say in them.
    step   BLOB,
    at     DATETIME NOT NULL,
    data   BLOB,
    PRIMARY KEY (run_id, seq)
);

CREATE TABLE messages (
    run_id TEXT NOT NULL REFERENCES runs (id),
    seq    INTEGER NOT NULL,
    key    TEXT NOT NULL,
    data   BLOB,
    PRIMARY KEY (run_id, seq),
    UNIQUE (run_id, key)
);

-- A deleted graph leaves an emptied row, so that its name never uses a revision or a version number twice.
CREATE TABLE graphs (
    name         TEXT PRIMARY KEY,
    description  TEXT NOT NULL DEFAULT '',
    revision     INTEGER NOT NULL DEFAULT 0,
    version      INTEGER NOT NULL DEFAULT 0,
    last_version INTEGER NOT NULL DEFAULT 0,
    published    TEXT NOT NULL DEFAULT '',
    deleted      BOOLEAN NOT NULL,
    updated_at   DATETIME,
    source       BLOB,
    fixture      BLOB
);

CREATE TABLE versions (
    graph      TEXT NOT NULL REFERENCES graphs (name),
    number     INTEGER NOT NULL,
    document   TEXT NOT NULL REFERENCES documents (digest),
    created_at DATETIME NOT NULL,
    PRIMARY KEY (graph, number)
);

-- Facts of which a database has at most one each.
CREATE TABLE marks (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE users (
    id            TEXT PRIMARY KEY,
    email         TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    created_at    DATETIME NOT NULL
);

CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    user_id    TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    expires_at DATETIME NOT NULL
);

CREATE TABLE api_keys (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    prefix     TEXT NOT NULL,
    hash       TEXT NOT NULL UNIQUE,
    created_by TEXT NOT NULL,
    created_at DATETIME NOT NULL
);

CREATE TABLE connections (
    name   TEXT PRIMARY KEY,
    sealed BLOB NOT NULL
);
