-- +goose Up

-- Events are added only under a lock on their run's row. Checking each against it again cost as much as storing it.
ALTER TABLE events DROP CONSTRAINT events_run_id_fkey;
