-- +goose Up

-- Text sorts by its bytes, as in SQLite, whatever the database's locale.

-- Graph sources, named by their digest. Runs and versions point here, and nothing deletes one.
CREATE TABLE documents (
    digest TEXT COLLATE "C" PRIMARY KEY,
    source BYTEA
);

CREATE TABLE runs (
    id              TEXT COLLATE "C" PRIMARY KEY,
    graph           TEXT COLLATE "C" NOT NULL,
    version         BIGINT NOT NULL,
    document        TEXT COLLATE "C" NOT NULL,
    status          TEXT COLLATE "C" NOT NULL,
    user_id         TEXT COLLATE "C" NOT NULL,
    conversation    TEXT COLLATE "C" NOT NULL,
    idempotency_key TEXT COLLATE "C",
    request_digest  TEXT COLLATE "C" NOT NULL,
    epoch           BIGINT NOT NULL,
    lease_until     BIGINT, -- In milliseconds, by the database's clock.
    wake_at         TIMESTAMPTZ,
    stopped         BOOLEAN NOT NULL,
    inbox_len       BIGINT NOT NULL,
    created_at      TIMESTAMPTZ NOT NULL,
    finished_at     TIMESTAMPTZ,
    retry_of        TEXT COLLATE "C",
    script          BYTEA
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
    id           TEXT COLLATE "C" PRIMARY KEY,
    graph        TEXT COLLATE "C" NOT NULL,
    node         TEXT COLLATE "C" NOT NULL,
    kind         TEXT COLLATE "C" NOT NULL,
    scope        TEXT COLLATE "C" NOT NULL,
    user_id      TEXT COLLATE "C" NOT NULL,
    conversation TEXT COLLATE "C" NOT NULL,
    run_id       TEXT COLLATE "C" NOT NULL,
    created_at   TIMESTAMPTZ NOT NULL,
    data         BYTEA
);
CREATE INDEX memories_by_graph ON memories (graph, id);
CREATE INDEX memories_by_owner ON memories (graph, user_id, conversation, kind, node, scope, created_at, id);
CREATE INDEX memories_by_turn ON memories (graph, user_id, conversation, kind, run_id, id);
CREATE INDEX memories_by_node_turn ON memories (graph, user_id, conversation, kind, node, run_id, id);

CREATE TABLE events (
    run_id TEXT COLLATE "C" NOT NULL REFERENCES runs (id),
    seq    BIGINT NOT NULL,
    type   TEXT COLLATE "C" NOT NULL,
    node   BYTEA, -- Bytes, since a model or a tool may have had a say in them.
    step   BYTEA,
    at     TIMESTAMPTZ NOT NULL,
    data   BYTEA,
    PRIMARY KEY (run_id, seq)
);

CREATE TABLE messages (
    run_id TEXT COLLATE "C" NOT NULL REFERENCES runs (id),
    seq    BIGINT NOT NULL,
    key    TEXT COLLATE "C" NOT NULL,
    data   BYTEA,
    PRIMARY KEY (run_id, seq),
    UNIQUE (run_id, key)
);

-- A deleted graph leaves an emptied row, so that its name never uses a revision or a version number twice.
CREATE TABLE graphs (
    name         TEXT COLLATE "C" PRIMARY KEY,
    description  TEXT COLLATE "C" NOT NULL DEFAULT '',
    revision     BIGINT NOT NULL DEFAULT 0,
    version      BIGINT NOT NULL DEFAULT 0,
    last_version BIGINT NOT NULL DEFAULT 0,
    published    TEXT COLLATE "C" NOT NULL DEFAULT '',
    deleted      BOOLEAN NOT NULL,
    updated_at   TIMESTAMPTZ,
    source       BYTEA,
    fixture      BYTEA
);

CREATE TABLE versions (
    graph      TEXT COLLATE "C" NOT NULL REFERENCES graphs (name),
    number     BIGINT NOT NULL,
    document   TEXT COLLATE "C" NOT NULL REFERENCES documents (digest),
    created_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (graph, number)
);

-- Facts of which a database has at most one each.
CREATE TABLE marks (
    name  TEXT COLLATE "C" PRIMARY KEY,
    value TEXT COLLATE "C" NOT NULL
);

CREATE TABLE users (
    id            TEXT COLLATE "C" PRIMARY KEY,
    email         TEXT COLLATE "C" NOT NULL UNIQUE,
    password_hash TEXT COLLATE "C" NOT NULL,
    created_at    TIMESTAMPTZ NOT NULL
);

CREATE TABLE sessions (
    hash       TEXT COLLATE "C" PRIMARY KEY,
    user_id    TEXT COLLATE "C" NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    expires_at TIMESTAMPTZ NOT NULL
);

CREATE TABLE api_keys (
    id         TEXT COLLATE "C" PRIMARY KEY,
    name       TEXT COLLATE "C" NOT NULL,
    prefix     TEXT COLLATE "C" NOT NULL,
    hash       TEXT COLLATE "C" NOT NULL UNIQUE,
    created_by TEXT COLLATE "C" NOT NULL,
    created_at TIMESTAMPTZ NOT NULL
);

CREATE TABLE connections (
    name   TEXT COLLATE "C" PRIMARY KEY,
    sealed BYTEA NOT NULL
);
