-- +goose Up

-- Finds the runs that have asked a person something. No other event is written to it.
CREATE INDEX events_asking ON events (run_id, seq) WHERE type = 'approval.requested';
