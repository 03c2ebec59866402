package store

import (
	"context"
	"time"
)

// EndedRun is the last run of a chain of retries, or a run that has no retry.
type EndedRun struct {
	Run
	// Marked says that its journal has an event of the type that was asked about.
	Marked bool
}

// EndedBefore returns a batch of the runs that ended before a time and were not retried, oldest first, past the id after.
func (s *Store) EndedBefore(ctx context.Context, before time.Time, after, eventType string) ([]EndedRun, error) {
	return all[EndedRun](s.read(ctx).Table("runs").
		Select("*, EXISTS (SELECT 1 FROM events WHERE run_id = runs.id AND type = ?) AS marked", eventType).
		Where("id > ? AND id < ? AND finished_at < ?", after, firstIDAt(before.Add(time.Millisecond)), before.UTC()).
		Where("NOT EXISTS (SELECT 1 FROM runs retry WHERE retry.retry_of = runs.id)").
		Order("id").Limit(batchSize))
}

// DeleteEvalsBefore deletes the evals that began before a time and no longer run, one to a transaction.
func (s *Store) DeleteEvalsBefore(ctx context.Context, before time.Time) (deleted int, err error) {
	old, err := all[Eval](s.read(ctx).Select("id").
		Where("created_at < ? AND (status <> ? OR lease_until < ?)", before.UTC(), EvalRunning, fromNow(0)))
	for _, e := range old {
		if err := s.write(ctx, func(t *tx) error { return t.Exec("DELETE FROM evals WHERE id = ?", e.ID).Error }); err != nil {
			return deleted, err
		}
		deleted++
	}
	return deleted, err
}
