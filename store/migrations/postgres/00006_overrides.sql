-- +goose Up

-- Who published a version though its cases failed, and why, as JSON.
ALTER TABLE versions ADD COLUMN override BYTEA;
