-- +goose Up

-- The bytes of files, named by their digest. A journal holds only that.
CREATE TABLE files (
    digest     TEXT PRIMARY KEY,
    created_at DATETIME NOT NULL,
    data       BLOB
);

-- A key of state has one value. Its node is the key's digest.
CREATE UNIQUE INDEX memories_by_key ON memories (graph, user_id, conversation, node) WHERE kind = 'state';
