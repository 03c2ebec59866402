-- +goose Up

-- Whoever could sign in or had a key before there were roles could do everything.
ALTER TABLE users ADD COLUMN role TEXT NOT NULL DEFAULT 'admin';
ALTER TABLE api_keys ADD COLUMN role TEXT NOT NULL DEFAULT 'admin';
-- The person whom the key never outranks. NULL if it stems from TENON_ADMIN_KEY.
ALTER TABLE api_keys ADD COLUMN owner_id TEXT REFERENCES users (id) ON DELETE CASCADE;
-- A JSON list of names, or NULL if the key is not limited.
ALTER TABLE api_keys ADD COLUMN graphs TEXT;
ALTER TABLE api_keys ADD COLUMN decides BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE api_keys SET owner_id = (SELECT id FROM users WHERE email = created_by);

-- The files that a limited key has uploaded, and so may give to a run.
CREATE TABLE key_files (
    key_id TEXT NOT NULL REFERENCES api_keys (id) ON DELETE CASCADE,
    digest TEXT NOT NULL,
    PRIMARY KEY (key_id, digest)
);

ALTER TABLE sessions ADD COLUMN created_at DATETIME;
ALTER TABLE sessions ADD COLUMN address TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN browser TEXT NOT NULL DEFAULT '';

-- A link that sets a password: a new person's, or with user_id that of one who has lost it.
CREATE TABLE invitations (
    id         TEXT PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    email      TEXT NOT NULL UNIQUE,
    role       TEXT NOT NULL,
    user_id    TEXT REFERENCES users (id) ON DELETE CASCADE,
    inviter_id TEXT REFERENCES users (id) ON DELETE CASCADE,
    created_by TEXT NOT NULL,
    expires_at DATETIME NOT NULL
);

-- Recent tries at a password. Each moves its rows' times on, and a row whose time has passed counts for nothing.
CREATE TABLE tries (
    name     TEXT PRIMARY KEY,
    clear_at INTEGER NOT NULL -- In milliseconds.
);

CREATE TABLE audit_entries (
    id      TEXT PRIMARY KEY,
    at      DATETIME NOT NULL,
    actor   TEXT NOT NULL,
    owner   TEXT NOT NULL,
    action  TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail  TEXT NOT NULL,
    address TEXT NOT NULL
);
CREATE INDEX audit_by_actor ON audit_entries (actor, id);
CREATE INDEX audit_by_owner ON audit_entries (owner, id);
CREATE INDEX audit_by_action ON audit_entries (action, id);
