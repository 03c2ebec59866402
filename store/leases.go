package store

import (
	"context"
	"time"
)

// Claim makes a queued run running under the next epoch, and returns it. It takes a
// waiting run too, if wake is the time that the run waits for. All else is ErrConflict.
// So is a run with others ahead of it, which is left queued and gets a job when its turn comes.
func (s *Store) Claim(ctx context.Context, id string, wake *time.Time, leaseUntil time.Time) (Run, error) {
	var run Run
	var admitted bool
	err := s.write(ctx, func(t *tx) (err error) {
		err = affected(t.Raw(`UPDATE runs SET status = 'queued', wake_at = NULL
			WHERE id = ? AND (status = 'queued' OR status = 'waiting' AND wake_at = ?) RETURNING `+placeInLine,
			id, wakeTime(wake)).Scan(&run), ErrConflict)
		if err != nil {
			return err
		}
		if admitted, err = t.admits(run); !admitted {
			return err
		}
		if err = t.Exec("UPDATE runs SET status = 'running', epoch = epoch + 1, lease_until = ? WHERE id = ?", leaseUntil, id).Error; err == nil {
			run, err = runByID(t.DB, id)
		}
		return err
	})
	if err == nil && !admitted {
		return Run{}, ErrConflict
	}
	return run, err
}

// wakeTime cuts a time to what every database keeps, since Claim compares it for equality.
func wakeTime(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.UTC().Truncate(time.Microsecond))
}

// Renew extends the leases of runs, given by id, that still run under the given epochs.
func (s *Store) Renew(ctx context.Context, epochs map[string]int, until time.Time) error {
	if len(epochs) == 0 {
		return nil
	}
	return s.write(ctx, func(t *tx) error {
		for id, epoch := range epochs {
			err := t.Exec("UPDATE runs SET lease_until = ? WHERE id = ? AND epoch = ? AND status = 'running'", until, id, epoch).Error
			if err != nil {
				return err
			}
		}
		return nil
	})
}

const leaseExpired = "status = 'running' AND lease_until < ?"

// RequeueExpired queues, with a job, each running run whose lease ended before now.
func (s *Store) RequeueExpired(ctx context.Context, now time.Time) error {
	return s.write(ctx, func(t *tx) error { return t.requeue(leaseExpired, now) })
}

// TakeBack queues every running or queued run, with a job. It is for the start of
// the one process that owns the database, before that process runs anything.
func (s *Store) TakeBack(ctx context.Context) error {
	return s.write(ctx, func(t *tx) error {
		// The last process may have died between taking a wake-up and claiming its run.
		overdue, err := all[Run](t.Select("id", "wake_at").Where("status = 'waiting' AND wake_at <= ?", time.Now()))
		if err != nil {
			return err
		}
		for _, run := range overdue {
			t.jobs = append(t.jobs, Job{RunID: run.ID, Wake: run.WakeAt})
		}
		return t.requeue("status IN ('queued', 'running')")
	})
}

// requeue queues the runs that meet a condition, each with a job. The test and
// the change are one statement, so a run that has just ended stays ended.
func (t *tx) requeue(condition string, args ...any) error {
	var runs []Run
	err := t.Raw("UPDATE runs SET status = 'queued', lease_until = NULL, wake_at = NULL WHERE "+condition+" RETURNING "+placeInLine, args...).Scan(&runs).Error
	if err != nil {
		return err
	}
	for _, run := range runs {
		t.jobs = append(t.jobs, Job{RunID: run.ID})
		if err := t.makeWay(run); err != nil {
			return err
		}
	}
	return nil
}
