package runtime

import (
	"context"
	"errors"
	"time"

	"tenon/graph"
	"tenon/store"
)

// flushPatience is how long a reader waits for the commit of a run that it reads.
const flushPatience = 2 * time.Second

// afresh reads a run, after committing what its holder has only in memory.
// So a reader sees the run as it stands, and never an event that a crash could undo.
func (e *Engine) afresh(id string, read func() (store.Run, error)) error {
	x := e.holder(id)
	if x != nil && !x.journal.stalled.Load() {
		flushed := make(chan struct{})
		go func() {
			defer close(flushed)
			_ = e.guard(id, x.journal.flush) // If the run is lost, or its commit is stalled, what is stored is still the truth.
		}()
		select {
		case <-flushed:
		case <-time.After(flushPatience):
		}
	}
	row, err := read()
	if status := Status(row.Status); err == nil && x == nil && status != Waiting && !status.Ended() {
		e.tell(noticeFollowed, id) // So that a holder elsewhere commits for the next look.
	}
	return err
}

// current reads a run afresh, with at most limit events past a seq, or all of them if that is negative.
func (e *Engine) current(ctx context.Context, id string, after, limit int) (s snapshot, err error) {
	err = e.afresh(id, func() (store.Run, error) {
		row, events, inbox, err := e.store.JournalPage(ctx, id, after, limit)
		s = snapshot{row, fromStore(events), inbox}
		return row, orNotFound(err, id)
	})
	return s, err
}

// polls ticks behind the notices of other processes, and never if there are none.
func (e *Engine) polls() <-chan time.Time {
	if !e.store.Shared() {
		return nil
	}
	return time.Tick(time.Second)
}

// Get returns a run. With a wait, it first gives the run that long to end or to start waiting.
// The end of ctx only cuts the wait short, so that a server which is stopping can still answer.
func (e *Engine) Get(ctx context.Context, id string, wait time.Duration) (*Run, error) {
	if wait > 0 {
		if err := e.await(ctx, id, wait); err != nil && ctx.Err() == nil {
			return nil, err
		}
	}
	var f folded
	err := e.afresh(id, func() (_ store.Run, err error) {
		f, err = e.replay(context.WithoutCancel(ctx), id, false)
		return f.row, err
	})
	if err != nil {
		return nil, err
	}
	return f.state.view(f.row, f.inbox), nil
}

func (e *Engine) await(ctx context.Context, id string, wait time.Duration) error {
	v, remove := e.viewers.add(id, 0)
	defer remove()
	timer := time.NewTimer(wait)
	defer timer.Stop()
	for polls := e.polls(); ; {
		row, err := e.store.Run(ctx, id)
		if status := Status(row.Status); err != nil && !errors.Is(err, store.ErrUnavailable) || status == Waiting || status.Ended() {
			return orNotFound(err, id)
		}
		select {
		case <-polls:
		case <-v.signal:
		case <-timer.C:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// List returns a page of runs, newest first. next is empty on the last page.
func (e *Engine) List(ctx context.Context, f store.RunFilter) (runs []RunSummary, next string, err error) {
	rows, next, err := e.store.Runs(ctx, f)
	runs = make([]RunSummary, len(rows))
	for i, row := range rows {
		runs[i] = summarize(row)
	}
	return runs, next, err
}

// Events returns a run's journal past a seq.
func (e *Engine) Events(ctx context.Context, id string, after int) ([]Event, error) {
	s, err := e.current(ctx, id, after, -1)
	return s.events, err
}

// Compiled returns the plan of a stored document, such as a version's, with the published graphs as those that it calls.
func (e *Engine) Compiled(ctx context.Context, document string) (*graph.Plan, error) {
	return e.storedPlan(ctx, document, e.Published(ctx))
}
