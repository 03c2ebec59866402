package store

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gorm.io/gorm"
)

// Commit is what the holder of a run adds to it in one transaction.
type Commit struct {
	RunID  string
	Epoch  int
	Events []Event
	// Memories are stored with the events, or not at all.
	Memories []Memory
	// State is changed with the events, or not at all.
	State *StateChange
	// Jobs are queued with the events, or not at all.
	Jobs []Job
	// Intent says that a write is about to begin, which a stopped run refuses with ErrStopped.
	Intent bool
	// Stop marks the run stopped.
	Stop bool
	// Status is empty to keep the run running, and "queued" to hand it back, with a job.
	// "waiting" and the ends are refused with ErrInboxUnread unless InboxRead is the inbox's length.
	Status    string
	InboxRead int
	// WakeAt schedules a job for a waiting run.
	WakeAt *time.Time
	// At is when the run ended, if it does.
	At time.Time
	// Again says that an earlier try at this very commit may have been stored. If it was, Append adds nothing.
	Again bool
}

// Append stores a commit, or nothing. It is ErrFenced unless the run is running under c.Epoch.
func (s *Store) Append(ctx context.Context, c Commit) error {
	if c.alone() {
		if stored, err := s.ship(ctx, parcel{commit: &c, events: c.Events}); stored || err != nil {
			return err
		}
	}
	return s.write(ctx, func(t *tx) error {
		if stored, err := c.stored(t); stored || err != nil {
			return err
		}
		var p params
		// RETURNING would cost SQLite more than the update itself.
		statement := c.update(&p)
		updated, err := t.Statement.ConnPool.ExecContext(t.Statement.Context, statement, p...)
		if err != nil {
			return err
		}
		if n, err := updated.RowsAffected(); n == 0 {
			return cmp.Or(err, c.refusal(t))
		}
		t.jobs = append(t.jobs, c.Jobs...)
		if wake := wakeTime(c.WakeAt); c.Status == queued || c.Status == waiting && wake != nil {
			t.jobs = append(t.jobs, Job{RunID: c.RunID, Wake: wake})
		}
		if c.State != nil {
			before, err := t.changeState(c.State)
			if err != nil {
				return err
			}
			c.Events[len(c.Events)-1].Data = c.State.Describe(before)
		}
		if err := t.addEvents(c.RunID, c.Events); err != nil {
			return err
		}
		if err := t.addMemories(c.Memories); err != nil || c.Status == "" {
			return err
		}
		return t.leaveLine(c.RunID)
	})
}

// leaveLine lets the runs go on that a run has held up.
func (t *tx) leaveLine(id string) error {
	run := Run{ID: id}
	err := plainRow(t.Statement.Context, t.DB, "SELECT graph, user_id, conversation FROM runs WHERE id = $1", params{id}, &run.Graph, &run.User, &run.Conversation)
	if err == nil {
		err = t.lockLine(run)
	}
	if err != nil {
		return err
	}
	return t.makeWay(run)
}

// alone reports whether a commit only adds events, and perhaps ends its run well.
func (c Commit) alone() bool {
	return (c.Status == "" || c.Status == "succeeded") && !c.Stop && !c.Again && c.State == nil && c.Memories == nil && c.Jobs == nil
}

// update is the change to the run's row, which finds no row if the commit is refused.
func (c Commit) update(p *params) string {
	// Even a commit that changes no column updates the row, to hold it against a claim.
	set, where := "epoch = epoch", "id = "+p.add(c.RunID)+" AND epoch = "+p.add(c.Epoch)+" AND status = 'running'"
	if c.Intent {
		where += " AND NOT stopped"
	}
	if c.Stop {
		set += ", stopped = TRUE"
	}
	if c.Status != "" {
		set += ", lease_until = NULL, status = " + p.add(c.Status)
	}
	if c.Status != "" && c.Status != queued {
		where += " AND inbox_len = " + p.add(c.InboxRead)
	}
	switch c.Status {
	case "", queued:
	case waiting:
		set += ", wake_at = " + p.add(wakeTime(c.WakeAt))
	default:
		set += ", secrets = NULL, finished_at = " + p.add(c.At)
	}
	return "UPDATE runs SET " + set + " WHERE " + where
}

// stored reports whether an earlier try got through. One that gave the run up cannot be told from a loss of the run.
func (c Commit) stored(t *tx) (bool, error) {
	if !c.Again || len(c.Events) == 0 {
		return false, nil
	}
	// The update waits for a try that is still on its way.
	err := affected(t.Exec("UPDATE runs SET epoch = epoch WHERE id = ? AND epoch = ? AND status = 'running'", c.RunID, c.Epoch), ErrFenced)
	if err != nil {
		return false, err
	}
	later, err := all[Event](past(t.DB, c.RunID, c.Events[0].Seq-1).Limit(1))
	return len(later) > 0, err
}

// refusal says which of a commit's conditions failed.
func (c Commit) refusal(t *tx) error {
	run, err := runByID(t.DB, c.RunID)
	switch {
	case err != nil && !errors.Is(err, ErrNotFound):
		return err
	case run.Status != running || run.Epoch != c.Epoch:
		return ErrFenced
	case c.Intent && run.Stopped:
		return ErrStopped
	}
	return ErrInboxUnread
}

// Journal returns one consistent view of a run: its row, its events past
// after, and its whole inbox. An unknown run is ErrNotFound.
func (s *Store) Journal(ctx context.Context, id string, after int) (run Run, events []Event, inbox []Message, err error) {
	return s.JournalPage(ctx, id, after, -1)
}

// JournalPage is Journal with at most limit events, unless that is negative.
func (s *Store) JournalPage(ctx context.Context, id string, after, limit int) (run Run, events []Event, inbox []Message, err error) {
	err = s.snapshot(ctx, func(db *gorm.DB) (err error) {
		if run, err = runByID(db, id); err != nil {
			return err
		}
		if events, err = all[Event](past(db, id, after).Limit(limit)); err != nil || run.InboxLen == 0 {
			return err
		}
		inbox, err = all[Message](past(db, id, 0))
		return err
	})
	return run, events, inbox, err
}

// past chooses a run's events or messages that come after a seq, in order.
func past(db *gorm.DB, runID string, after int) *gorm.DB {
	return db.Where("run_id = ? AND seq > ?", runID, after).Order("seq")
}
