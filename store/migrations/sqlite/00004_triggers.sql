-- +goose Up

-- What a graph's webhook has apart from its document.
CREATE TABLE webhooks (
    graph           TEXT PRIMARY KEY REFERENCES graphs (name),
    token           TEXT NOT NULL UNIQUE,
    sealed          BLOB,
    listening_until DATETIME,
    capture         BLOB
);

-- The schedules of the latest versions.
CREATE TABLE schedules (
    graph    TEXT PRIMARY KEY REFERENCES graphs (name),
    version  INTEGER NOT NULL,
    cron     TEXT NOT NULL,
    timezone TEXT NOT NULL,
    next_at  DATETIME NOT NULL
);
CREATE INDEX schedules_by_time ON schedules (next_at);

-- What came of each schedule's latest ticks.
CREATE TABLE ticks (
    graph   TEXT NOT NULL REFERENCES graphs (name),
    at      DATETIME NOT NULL,
    outcome TEXT NOT NULL,
    run_id  TEXT NOT NULL,
    refusal BLOB,
    PRIMARY KEY (graph, at)
);
