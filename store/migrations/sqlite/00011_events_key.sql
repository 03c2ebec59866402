-- +goose Up

-- Only Postgres changes. The two count their schemas alike.
SELECT 1;
