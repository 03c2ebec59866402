package runtime

import (
	"context"
	"iter"
	"slices"
	"time"

	"tenon/nodes"
	"tenon/store"
)

// current is load, after committing what the run's holder has only in memory.
// So a reader sees the run as it stands, and never an event that a crash could undo.
func (e *Engine) current(ctx context.Context, id string, after int) (snapshot, error) {
	if x := e.holder(id); x != nil {
		_ = x.journal.flush() // If the run is lost, what is stored is still the truth.
	}
	return e.load(ctx, id, after)
}

// Get returns a run. With a wait, it first gives the run that long to end or to start waiting.
func (e *Engine) Get(ctx context.Context, id string, wait time.Duration) (*Run, error) {
	if wait > 0 {
		if err := e.await(ctx, id, wait); err != nil {
			return nil, err
		}
	}
	s, err := e.current(ctx, id, 0)
	if err != nil {
		return nil, err
	}
	return fold(s.events).view(s.row, s.inbox), nil
}

func (e *Engine) await(ctx context.Context, id string, wait time.Duration) error {
	v, remove := e.viewers.add(id, false)
	defer remove()
	timer := time.NewTimer(wait)
	defer timer.Stop()
	for {
		row, err := e.store.Run(ctx, id)
		if status := Status(row.Status); err != nil || status == Waiting || status.Ended() {
			return orNotFound(err, id)
		}
		select {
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
		v, remove := e.viewers.add(id, true)
		defer remove()
		folded, read := fold(nil), 0
		for {
			s, err := e.current(ctx, id, read)
			if err != nil {
				if ctx.Err() == nil {
					yield(Update{}, err)
				}
				return
			}
			for _, event := range s.events {
				folded.apply(event)
				read = event.Seq
			}
			unseen := slices.DeleteFunc(s.events, func(event Event) bool { return event.Seq <= after })
			run := folded.view(s.row, s.inbox)
			if !yield(Update{Events: unseen, Run: run}, nil) || run.Status.Ended() || !v.relay(ctx, folded, yield) {
				return
			}
		}
	}
}

// relay passes provisional events on until the journal has changed. It reports false if the watch is over.
func (v *viewer) relay(ctx context.Context, seen *state, yield func(Update, error) bool) bool {
	for {
		select {
		case <-ctx.Done():
			return false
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
