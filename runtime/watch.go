package runtime

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"tenon/store"
)

// watchPage is the most events that one update has, and that a watch holds in memory.
const watchPage = 500

// Watch follows a run from past a seq. The first update comes at once. A viewer who is far behind
// gets the journal in pages, and the run with the last of them.
// An attempt's streamed text comes from its start and with no gaps, though its response may overtake the last pieces.
// The sequence ends after the run has, or with ctx. A slow reader delays only itself.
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
