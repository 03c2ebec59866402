package store

import (
	"cmp"
	"context"
)

// CreateRun stores a run and its first events, and source under run.Document unless
// it is nil. A queued run gets a job; a running one comes with its Epoch and
// Lease, and gets none. A used idempotency key or RetryOf is ErrConflict.
// A running one that has others ahead of it is ErrMustQueue.
func (s *Store) CreateRun(ctx context.Context, run Run, source []byte, events []Event) error {
	return s.write(ctx, func(t *tx) error {
		if source != nil {
			if err := t.keepDocument(run.Document, source); err != nil {
				return err
			}
		}
		if err := t.addRun(run); err != nil {
			return err
		}
		return t.addEvents(run.ID, events)
	})
}

func (t *tx) addRun(run Run) error {
	if run.Status == queued {
		t.jobs = append(t.jobs, Job{RunID: run.ID})
	}
	if run.Status != running {
		return t.Create(&run).Error
	}
	row := struct {
		Run
		LeaseUntil fromNow
	}{run, fromNow(run.Lease)}
	if !t.mayHaveToWait(run) {
		return t.Table("runs").Create(&row).Error
	}
	row.Status = queued // Until it is known that it may run.
	if err := t.Table("runs").Create(&row).Error; err != nil {
		return err
	}
	if ok, err := t.admits(run); !ok {
		return cmp.Or(err, ErrMustQueue)
	}
	return t.Exec("UPDATE runs SET status = 'running' WHERE id = ?", run.ID).Error
}
