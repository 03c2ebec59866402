-- +goose Up

-- When a document was last stored. NULL counts as long ago.
ALTER TABLE documents ADD COLUMN kept_at TIMESTAMPTZ;

-- Files that erased data named. Each goes unless something else names it, or it was stored again since.
CREATE TABLE loose_files (
    digest TEXT COLLATE "C" PRIMARY KEY,
    since  TIMESTAMPTZ NOT NULL
);
