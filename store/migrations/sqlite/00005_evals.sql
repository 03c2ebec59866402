-- +goose Up

-- A graph's runs over a data set. One that is running past its lease has lost its server.
CREATE TABLE evals (
    id          TEXT PRIMARY KEY,
    graph       TEXT NOT NULL REFERENCES graphs (name),
    status      TEXT NOT NULL,
    stopped     BOOLEAN NOT NULL DEFAULT FALSE,
    lease_until INTEGER NOT NULL,
    created_at  DATETIME NOT NULL,
    setup       BLOB NOT NULL,
    summary     BLOB NOT NULL
);
CREATE INDEX evals_by_graph ON evals (graph, id);

-- The rows that have finished, numbered in the order that they did.
CREATE TABLE eval_rows (
    eval_id TEXT NOT NULL REFERENCES evals (id) ON DELETE CASCADE,
    seq     INTEGER NOT NULL,
    data    BLOB NOT NULL,
    PRIMARY KEY (eval_id, seq)
);
