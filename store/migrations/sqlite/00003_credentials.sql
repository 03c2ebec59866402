-- +goose Up

-- The OAuth2 tokens of a connection. basis names the settings that they were issued for.
CREATE TABLE tokens (
    name        TEXT NOT NULL,
    basis       TEXT NOT NULL,
    consent     TEXT NOT NULL,
    version     TEXT NOT NULL,
    state       TEXT NOT NULL,
    sealed      BLOB,
    holder      TEXT,
    lease_until INTEGER, -- In milliseconds, by the database's clock.
    PRIMARY KEY (name, basis)
);

-- Authorizations that were begun and are not complete.
CREATE TABLE authorizations (
    id         TEXT PRIMARY KEY,
    sealed     BLOB NOT NULL,
    expires_at INTEGER NOT NULL -- As lease_until.
);

-- A run's secrets are erased when it ends. The names of their connections stay.
ALTER TABLE runs ADD COLUMN secrets BLOB;
ALTER TABLE runs ADD COLUMN secret_names TEXT NOT NULL DEFAULT '';
