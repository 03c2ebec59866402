-- +goose Up

-- The OAuth2 tokens of a connection. basis names the settings that they were issued for.
CREATE TABLE tokens (
    name        TEXT COLLATE "C" NOT NULL,
    basis       TEXT COLLATE "C" NOT NULL,
    consent     TEXT COLLATE "C" NOT NULL,
    version     TEXT COLLATE "C" NOT NULL,
    state       TEXT COLLATE "C" NOT NULL,
    sealed      BYTEA,
    holder      TEXT COLLATE "C",
    lease_until BIGINT, -- In milliseconds, by the database's clock.
    PRIMARY KEY (name, basis)
);

-- Authorizations that were begun and are not complete.
CREATE TABLE authorizations (
    id         TEXT COLLATE "C" PRIMARY KEY,
    sealed     BYTEA NOT NULL,
    expires_at BIGINT NOT NULL -- As lease_until.
);

-- A run's secrets are erased when it ends. The names of their connections stay.
ALTER TABLE runs ADD COLUMN secrets BYTEA;
ALTER TABLE runs ADD COLUMN secret_names TEXT COLLATE "C" NOT NULL DEFAULT '';
