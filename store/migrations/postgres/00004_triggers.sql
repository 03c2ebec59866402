-- +goose Up

-- What a graph's webhook has apart from its document.
CREATE TABLE webhooks (
    graph           TEXT COLLATE "C" PRIMARY KEY REFERENCES graphs (name),
    token           TEXT COLLATE "C" NOT NULL UNIQUE,
    sealed          BYTEA,
    listening_until TIMESTAMPTZ,
    capture         BYTEA
);

-- The schedules of the latest versions.
CREATE TABLE schedules (
    graph    TEXT COLLATE "C" PRIMARY KEY REFERENCES graphs (name),
    version  BIGINT NOT NULL,
    cron     TEXT COLLATE "C" NOT NULL,
    timezone TEXT COLLATE "C" NOT NULL,
    next_at  TIMESTAMPTZ NOT NULL
);
CREATE INDEX schedules_by_time ON schedules (next_at);

-- What came of each schedule's latest ticks.
CREATE TABLE ticks (
    graph   TEXT COLLATE "C" NOT NULL REFERENCES graphs (name),
    at      TIMESTAMPTZ NOT NULL,
    outcome TEXT COLLATE "C" NOT NULL,
    run_id  TEXT COLLATE "C" NOT NULL,
    refusal BYTEA,
    PRIMARY KEY (graph, at)
);
