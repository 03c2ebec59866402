package store

import (
	"context"
	"errors"
)

// Message is a decision or a cancel, kept until the run's holder reads it.
type Message struct {
	RunID string
	// Seq counts from 1.
	Seq int
	// Key is unique within the run, so that the first answer to a question wins.
	Key  string
	Data []byte
}

// Post adds a message to a run's inbox; stop also marks the run stopped. A waiting
// run becomes queued, with a job. A used key is ErrConflict; otherwise a run that
// is stopped or has ended is ErrStopped, and an unknown one ErrNotFound.
func (s *Store) Post(ctx context.Context, runID, key string, data []byte, stop bool) error {
	return s.write(ctx, func(t *tx) error {
		var run Run
		result := t.Raw(`UPDATE runs SET inbox_len = inbox_len + 1, stopped = ?
			WHERE id = ? AND NOT stopped AND status IN ('queued', 'running', 'waiting')
			RETURNING inbox_len, status`, stop, runID).Scan(&run)
		if result.Error != nil {
			return result.Error
		}
		if result.RowsAffected == 0 {
			return t.postRefusal(runID, key)
		}
		if err := t.Create(&Message{RunID: runID, Seq: run.InboxLen, Key: key, Data: data}).Error; err != nil {
			return err
		}
		if run.Status == queued && stop { // It may have been held up, and no longer is.
			t.jobs = append(t.jobs, Job{RunID: runID, Stopped: true})
		}
		if run.Status != waiting {
			return nil
		}
		return t.requeue("id = ?", runID)
	})
}

func (t *tx) postRefusal(runID, key string) error {
	if _, err := runByID(t.DB, runID); err != nil {
		return err
	}
	_, err := one[Message](t.Where("run_id = ? AND key = ?", runID, key))
	switch {
	case err == nil:
		return ErrConflict
	case errors.Is(err, ErrNotFound):
		return ErrStopped
	}
	return err
}

// Inbox returns a run's messages past after, in order.
func (s *Store) Inbox(ctx context.Context, runID string, after int) ([]Message, error) {
	return all[Message](past(s.read(ctx), runID, after))
}
