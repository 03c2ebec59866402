package runtime

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"tenon/nodes"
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
			_ = x.journal.flush() // If the run is lost, or its commit is stalled, what is stored is still the truth.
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

// current is load, afresh.
func (e *Engine) current(ctx context.Context, id string, after int) (s snapshot, err error) {
	err = e.afresh(id, func() (_ store.Run, err error) {
		s, err = e.load(ctx, id, after)
		return s.row, err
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
	s, err := e.current(ctx, id, after)
	return s.events, err
}

// Watch follows a run from past a seq. The first update comes at once. The
// sequence ends after the run has, or with ctx. A slow reader delays only itself.
func (e *Engine) Watch(ctx context.Context, id string, after int) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		v, remove := e.viewers.add(id, maxProvisional)
		defer remove()
		seen, read, polls := fold(nil), 0, e.polls()
		var shown store.Run
		for {
			e.tell(noticeFollowed, id)
			s, err := e.current(ctx, id, read)
			switch {
			case errors.Is(err, store.ErrUnavailable) && polls != nil && shown.ID != "": // The next poll tries again.
			case err != nil:
				if ctx.Err() == nil {
					yield(Update{}, err)
				}
				return
			case len(s.events) > 0 || s.row.Status != shown.Status || s.row.InboxLen != shown.InboxLen:
				e.foldOnto(seen, id, s.events)
				if shown = s.row; len(s.events) > 0 {
					read = s.events[len(s.events)-1].Seq
				}
				unseen := slices.DeleteFunc(s.events, func(event Event) bool { return event.Seq <= after })
				run := seen.view(s.row, s.inbox)
				if !yield(Update{Events: unseen, Run: run}, nil) || run.Status.Ended() {
					return
				}
			}
			if !v.relay(ctx, polls, seen, yield) {
				return
			}
		}
	}
}

// relay passes provisional events on until the journal may have changed. It reports false if the watch is over.
func (v *viewer) relay(ctx context.Context, polls <-chan time.Time, seen *state, yield func(Update, error) bool) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case <-polls:
			return v.drain(nil, seen, yield)
		case <-v.signal:
			return v.drain(nil, seen, yield) // Text that came before the change goes first.
		case event := <-v.provisional:
			if !v.drain([]Event{event}, seen, yield) {
				return false
			}
		}
	}
}

func (v *viewer) drain(events []Event, seen *state, yield func(Update, error) bool) bool {
	for range len(v.provisional) {
		events = append(events, <-v.provisional)
	}
	// Pieces of a response that the viewer already has whole would show twice.
	events = slices.DeleteFunc(events, func(e Event) bool {
		_, whole := seen.recorded[eventKey{e.Step, string(nodes.ActModel) + callResponded}]
		return whole
	})
	return len(events) == 0 || yield(Update{Events: events}, nil)
}
