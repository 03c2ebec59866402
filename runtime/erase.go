package runtime

import (
	"context"
	"errors"
	"time"

	"tenon/nodes"
	"tenon/store"
)

// erasePatience is how long an erasure waits for the runs that it has cancelled.
const erasePatience = 30 * time.Second

// Erased counts what an erasure has deleted.
type Erased struct {
	Runs      int `json:"runs" doc:"Each with its journal and its ledger."`
	Cancelled int `json:"cancelled" doc:"How many of the runs had not ended, and were cancelled first."`
	Memories  int `json:"memories" doc:"Pieces of conversations, lessons, notes and values of state."`
	Files     int `json:"files" doc:"Those that nothing else names."`
}

// Erase deletes all that is kept under some end users' ids, in every graph. It cancels their unfinished runs first.
// After any error, the same call goes on where it stopped.
func (e *Engine) Erase(ctx context.Context, users []string, by string) (done Erased, err error) {
	for _, user := range users {
		if user == "" {
			return done, nodes.Errorf("invalid_request", "a user's id is empty, so nothing was deleted")
		}
		if err := checkName("user", user); err != nil {
			return done, err
		}
	}
	ctx = context.WithoutCancel(ctx)
	if done.Cancelled, err = e.endRunsOf(ctx, users, by); err != nil {
		return done, err
	}
	for _, user := range users {
		// Oldest first, so that no run is left without its retry.
		err := e.eachBatchOf(ctx, user, func(rows []store.Run) error {
			// ForgetUser takes the other memories, and notes the files that they name.
			r := removal(rows)
			r.Erase, r.Conversations, r.Remembered = true, nil, nil
			deleted, err := e.store.Remove(ctx, r)
			if errors.Is(err, store.ErrConflict) {
				return nodes.Errorf("runs_unfinished", "a run was started for this user meanwhile, so not all is deleted: erase again")
			}
			done.Runs += deleted
			return err
		})
		if err != nil {
			return done, err
		}
		forgotten, err := e.store.ForgetUser(ctx, user)
		if done.Memories += forgotten; err != nil {
			return done, err
		}
	}
	if done.Files, err = e.store.DeleteLooseFiles(ctx); err != nil {
		return done, err
	}
	return done, e.store.Scrub(ctx)
}

// endRunsOf cancels runs and waits for their ends, since a write in flight must be seen through.
func (e *Engine) endRunsOf(ctx context.Context, users []string, by string) (cancelled int, err error) {
	var ids []string
	for _, user := range users {
		err := e.eachBatchOf(ctx, user, func(rows []store.Run) error {
			for _, row := range rows {
				if Status(row.Status).Ended() {
					continue
				}
				// What is refused here is a run that is ending by itself.
				if err := e.Cancel(ctx, row.ID, by); err != nil && !refused(err) {
					return err
				}
				ids = append(ids, row.ID)
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	for _, id := range ids {
		run, err := e.awaitEnd(ctx, id)
		if err != nil && !refused(err) {
			return 0, err
		}
		if err == nil && !run.Status.Ended() {
			return 0, nodes.Errorf("runs_unfinished", "run %s is cancelled, but has not ended yet, so nothing was deleted: erase again when it has", id)
		}
	}
	return len(ids), nil
}

func (e *Engine) awaitEnd(ctx context.Context, id string) (*Run, error) {
	if e.Working() {
		return e.Get(ctx, id, erasePatience)
	}
	return e.Advance(ctx, id)
}

func (e *Engine) eachBatchOf(ctx context.Context, user string, use func([]store.Run) error) error {
	for after := ""; ; {
		rows, err := e.store.RunsOfUser(ctx, user, after)
		if err != nil || len(rows) == 0 {
			return err
		}
		if err := use(rows); err != nil {
			return err
		}
		after = rows[len(rows)-1].ID
	}
}
