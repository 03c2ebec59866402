-- +goose Up

-- How a trial differs from a real run, as JSON. It is NULL on any other run.
ALTER TABLE runs ADD COLUMN trial BYTEA;
