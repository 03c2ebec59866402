-- +goose Up

-- When a document was last stored. NULL counts as long ago.
ALTER TABLE documents ADD COLUMN kept_at DATETIME;

-- Files that erased data named. Each goes unless something else names it, or it was stored again since.
CREATE TABLE loose_files (
    digest TEXT PRIMARY KEY,
    since  DATETIME NOT NULL
);
