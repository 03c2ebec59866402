package runtime

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"tenon/store"
)

// Runs are looked for every hour. Files and documents are once a day, since that reads the whole database.
const expireEvery, expiriesToASearch = time.Hour, 24

// Expired counts what retention has deleted.
type Expired struct {
	Runs, Evals, Files, Documents int
	// InDoubt counts the runs that were due, and were kept for a write that nobody has settled.
	InDoubt int
}

// Retain deletes what is older than a period, now and every hour until ctx ends. Any number of processes may do so.
func (e *Engine) Retain(ctx context.Context, period time.Duration) {
	for round := 0; ; round++ {
		done, err := e.Expire(ctx, time.Now().Add(-period), round%expiriesToASearch == 0)
		if done != (Expired{InDoubt: done.InDoubt}) {
			e.log.Info("deleted what is past retention",
				"runs", done.Runs, "evals", done.Evals, "files", done.Files, "documents", done.Documents, "kept_in_doubt", done.InDoubt)
		}
		if err != nil && ctx.Err() == nil {
			e.log.Warn("cannot delete what is past retention; will try again", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(expireEvery):
		}
	}
}

// Expire deletes the runs that ended, and the evals that began, before a time.
// With unnamed, it also deletes the files and documents of that age which nothing names.
func (e *Engine) Expire(ctx context.Context, before time.Time, unnamed bool) (done Expired, err error) {
	for after := ""; ; {
		due, err := e.store.EndedBefore(ctx, before, after, EffectInDoubt.event())
		if err != nil {
			return done, err
		}
		if len(due) == 0 {
			break
		}
		after = due[len(due)-1].ID
		began := time.Now()
		if err := e.expireBatch(ctx, due, &done); err != nil {
			return done, err
		}
		// Runs get at least half of the database's time.
		select {
		case <-ctx.Done():
			return done, ctx.Err()
		case <-time.After(time.Since(began)):
		}
	}
	if done.Evals, err = e.store.DeleteEvalsBefore(ctx, before); err == nil && unnamed {
		done.Files, done.Documents, err = e.store.DeleteUnnamed(ctx, before)
	}
	return done, err
}

// expireBatch deletes each chain of retries whole: a run that had lost its retry could be retried again, and repeat that one's writes.
func (e *Engine) expireBatch(ctx context.Context, due []store.EndedRun, done *Expired) error {
	var rows []store.Run
	for _, last := range due {
		if last.Marked && last.Script == nil && e.unsettled(ctx, last.ID) {
			done.InDoubt++
			continue
		}
		rows = append(rows, last.Run)
		for earlier := last.RetryOf; earlier != nil; {
			row, err := e.store.Run(ctx, *earlier)
			if errors.Is(err, store.ErrNotFound) {
				break
			}
			if err != nil {
				return err
			}
			rows, earlier = append(rows, row), row.RetryOf
		}
	}
	deleted, err := e.store.Remove(ctx, removal(rows))
	done.Runs += deleted
	return err
}

// unsettled reports whether a run has a write in doubt that no person has decided on. Its ledger is then the only sign of it.
func (e *Engine) unsettled(ctx context.Context, id string) bool {
	f, err := e.replay(ctx, id, false)
	return err != nil || slices.ContainsFunc(f.state.ledger.entries, func(write *entry) bool { return write.Status == EffectInDoubt && !write.judged })
}

// removal lists what goes with some runs.
func removal(rows []store.Run) (r store.Removal) {
	for _, row := range rows {
		if r.Runs = append(r.Runs, row.ID); row.Script != nil {
			r.Spaces = append(r.Spaces, stateSpace(row))
		}
		if row.Trial != nil {
			r.Remembered = append(r.Remembered, store.Memory{
				Graph: store.TrialSpace(row.Graph), User: row.User, Conversation: cmp.Or(row.Conversation, row.ID), RunID: row.ID,
			})
		}
		if row.Conversation == "" {
			continue
		}
		// Plays and real runs may share a conversation's name, and either kind may be the last to go.
		for _, scripted := range []bool{false, true} {
			c := store.Conversation{Graph: row.Graph, Space: MemorySpace(row.Graph, scripted), User: row.User, Name: row.Conversation}
			if !slices.Contains(r.Conversations, c) {
				r.Conversations = append(r.Conversations, c)
			}
		}
	}
	return r
}
