-- +goose Up

-- A graph's runs over a data set. One that is running past its lease has lost its server.
CREATE TABLE evals (
    id          TEXT COLLATE "C" PRIMARY KEY,
    graph       TEXT COLLATE "C" NOT NULL REFERENCES graphs (name),
    status      TEXT COLLATE "C" NOT NULL,
    stopped     BOOLEAN NOT NULL DEFAULT FALSE,
    lease_until BIGINT NOT NULL,
    created_at  TIMESTAMPTZ NOT NULL,
    setup       BYTEA NOT NULL,
    summary     BYTEA NOT NULL
);
CREATE INDEX evals_by_graph ON evals (graph, id);

-- The rows that have finished, numbered in the order that they did.
CREATE TABLE eval_rows (
    eval_id TEXT COLLATE "C" NOT NULL REFERENCES evals (id) ON DELETE CASCADE,
    seq     BIGINT NOT NULL,
    data    BYTEA NOT NULL,
    PRIMARY KEY (eval_id, seq)
);
