package runtime

import (
	"context"
	"errors"
	"iter"
	"slices"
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

// watchPage is the most events that one update has, and that a watch holds in memory.
const watchPage = 500

// Watch follows a run from past a seq. The first update comes at once. A viewer who is far behind
// gets the journal in pages, and the run with the last of them.
// An attempt's streamed text comes
// from its start and with no gaps, though its response may overtake the last pieces. The
// sequence ends after the run has, or with ctx. A slow reader delays only itself.
func (e *Engine) Watch(ctx context.Context, id string, after int) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		v, remove := e.viewers.add(id, maxProvisional)
		defer remove()
		resting, forget := e.viewers.add(id, 0)
		defer forget()
		w := &watch{engine: e, id: id, viewer: v, rested: resting.signal, seen: fold(nil), text: splicer{open: map[string]spliced{}, resumed: after > 0}, yield: yield}
		w.catchUp()
		read, polls := 0, e.polls()
		var shown store.Run
		for notice := noticeBehind; ; notice = noticeFollowed {
			if w.text.behind {
				notice, w.text.behind = noticeBehind, false
			}
			e.tell(notice, id)
			s, err := e.current(ctx, id, read, watchPage+1)
			more := len(s.events) > watchPage
			if more {
				s.events = s.events[:watchPage]
			}
			switch {
			case errors.Is(err, store.ErrUnavailable) && polls != nil && shown.ID != "": // The next poll tries again.
			case err != nil:
				if ctx.Err() == nil {
					yield(Update{}, err)
				}
				return
			case len(s.events) > 0 || s.row.Status != shown.Status || s.row.InboxLen != shown.InboxLen || s.row.Epoch != shown.Epoch:
				e.foldOnto(w.seen, id, s.events)
				if shown = s.row; len(s.events) > 0 {
					read = s.events[len(s.events)-1].Seq
				}
				if w.text.settle(s.events); !w.show(w.text.reach(s.row.Epoch, time.Now())) {
					return
				}
				unseen := slices.DeleteFunc(s.events, func(event Event) bool { return event.Seq <= after })
				if more {
					if ctx.Err() != nil || !w.show(unseen) {
						return
					}
					continue
				}
				run := w.seen.view(s.row, s.inbox)
				w.pace.charge(run)
				if !yield(Update{Events: unseen, Run: run}, nil) || run.Status.Ended() {
					return
				}
			}
			if !w.relay(ctx, polls) {
				return
			}
		}
	}
}

// watch is what Watch knows of its one viewer.
type watch struct {
	*viewer
	engine *Engine
	id     string
	seen   *state
	text   splicer
	pace   pace
	// rested cuts a pause short, so that nobody hears late that the run has ended or waits.
	rested <-chan struct{}
	yield  func(Update, error) bool
}

// catchUp queues the text so far, if it is being written in this process.
func (w *watch) catchUp() {
	w.engine.viewers.repeat(w.id, func(event Event) { offer(w.provisional, event) })
}

// relay passes provisional events on until the journal may have changed, and the viewer may have more of it. It reports false if the watch is over.
func (w *watch) relay(ctx context.Context, polls <-chan time.Time) bool {
	var due <-chan time.Time
	var rested <-chan struct{}
	for {
		select {
		case <-ctx.Done():
			return false
		case <-due:
			return w.drain()
		case <-rested:
			return w.drain()
		case <-polls:
		case <-w.signal:
		case event := <-w.provisional:
			if !w.drain(event) {
				return false
			}
			continue
		}
		pause := time.Until(w.pace.next)
		if pause <= 0 {
			return w.drain() // Text that came before the change goes first.
		}
		due, rested = time.After(pause), w.rested
	}
}

func (w *watch) drain(events ...Event) bool {
	for range len(w.provisional) {
		events = append(events, <-w.provisional)
	}
	if events = w.text.splice(events, w.seen); w.text.behind && w.engine.holder(w.id) != nil {
		w.text.behind = false
		w.catchUp()
	}
	return w.show(events)
}

// show sends events that no run goes with.
func (w *watch) show(events []Event) bool {
	return len(events) == 0 || w.yield(Update{Events: events}, nil)
}
