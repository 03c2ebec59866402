package store

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// wakeGrace is how late a wake-up's job may be before it counts as lost.
const wakeGrace = 3 * time.Second

// fromNow is a moment by the database's clock, so that no lease depends on machines' clocks agreeing.
type fromNow time.Duration

// GormValue gives the moment in SQL, as milliseconds.
func (d fromNow) GormValue(_ context.Context, db *gorm.DB) clause.Expr {
	return gorm.Expr(clockOf(db)+" + ?", time.Duration(d).Milliseconds())
}

// clockOf is a database's time in SQL, as milliseconds.
func clockOf(db *gorm.DB) string {
	if db.Name() == "postgres" {
		return "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)"
	}
	return "CAST(unixepoch('subsec') * 1000 AS BIGINT)"
}

// Claim makes a queued run running under the next epoch, and returns it. It takes a
// waiting run too, if wake is the time that the run waits for. All else is ErrConflict.
// So is a run with others ahead of it, which is left queued and gets a job when its turn comes.
func (s *Store) Claim(ctx context.Context, id string, wake *time.Time, lease time.Duration) (Run, error) {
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
		if err = t.Exec("UPDATE runs SET status = 'running', epoch = epoch + 1, lease_until = ? WHERE id = ?", fromNow(lease), id).Error; err == nil {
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
// It returns the ID, Epoch, Status and InboxLen of them all, which tell of a loss or a message.
func (s *Store) Renew(ctx context.Context, epochs map[string]int, lease time.Duration) (runs []Run, err error) {
	byEpoch := map[int][]string{}
	for id, epoch := range epochs {
		byEpoch[epoch] = append(byEpoch[epoch], id)
	}
	for epoch, held := range byEpoch {
		for ids := range slices.Chunk(held, 10*batchSize) {
			var found []Run
			err := s.writer.write(ctx, true, func(t *tx) error {
				err := t.Exec("UPDATE runs SET lease_until = ? WHERE id IN ? AND epoch = ? AND lease_until IS NOT NULL", fromNow(lease), ids, epoch).Error
				if err == nil {
					found, err = all[Run](t.Select("id", "epoch", "status", "inbox_len").Where("id IN ?", ids))
				}
				return err
			})
			if err != nil {
				return nil, err
			}
			runs = append(runs, found...)
		}
	}
	return runs, nil
}

const (
	leaseExpired = "status = 'running' AND lease_until < ?"
	// Only a waiting run has a wake_at.
	wakeMissed = "wake_at < ?"
)

// RequeueLapsed queues, with a job, each running run whose lease has ended, and each waiting
// one whose wake-up was lost. It leaves alone those that the caller holds, given as to Renew.
func (s *Store) RequeueLapsed(ctx context.Context, own map[string]int) error {
	for condition, moment := range map[string]any{leaseExpired: fromNow(0), wakeMissed: time.Now().Add(-wakeGrace)} {
		lapsed, err := all[Run](s.read(ctx).Select("id", "epoch").Where(condition, moment))
		if err != nil {
			return err
		}
		var ids []string
		for _, run := range lapsed {
			if epoch, held := own[run.ID]; !held || epoch != run.Epoch {
				ids = append(ids, run.ID)
			}
		}
		for batch := range slices.Chunk(ids, batchSize) {
			err := s.write(ctx, func(t *tx) error {
				// Waiting for no row keeps sweeps from deadlocking. SQLite drops the clause.
				return t.requeue("id IN (?)", t.Table("runs").Select("id").Where("id IN ?", batch).Where(condition, moment).
					Clauses(clause.Locking{Strength: "NO KEY UPDATE", Options: clause.LockingOptionsSkipLocked}))
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// TakeBack queues every running run, with a job, where one process owns the database. It is
// for the start of that process, before it runs anything. On a shared database it does nothing.
func (s *Store) TakeBack(ctx context.Context) error {
	if s.Shared() {
		return nil
	}
	return s.write(ctx, func(t *tx) error { return t.requeue("status = 'running' OR "+wakeMissed, time.Now()) })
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
		t.jobs = append(t.jobs, Job{RunID: run.ID, Stopped: run.Stopped})
		if err := t.nextTurn(run); err != nil {
			return err
		}
	}
	return nil
}
