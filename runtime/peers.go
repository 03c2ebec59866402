package runtime

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"tenon/graph"
	"tenon/store"
)

// What processes that share a database tell each other of a run.
const (
	// noticePosted: its inbox has a new message.
	noticePosted = "posted"
	// noticeRested: its holder has let it go.
	noticeRested = "rested"
	// noticeFollowed: someone follows it. This holds for followFor, and brings the next two.
	noticeFollowed = "followed"
	// noticeChanged: its journal has grown.
	noticeChanged = "changed"
	// noticeText: the notice's data is a provisional event.
	noticeText = "text"
	// noticeBehind: a follower lacks the start of its text. It counts as noticeFollowed too.
	noticeBehind = "behind"
	// noticeNoRoom is of no one run: a process had no slot for a job.
	noticeNoRoom = "no_room"
)

const (
	followFor = 5 * time.Second
	// maxPiece is how many characters of text fit a notice, if each is escaped.
	maxPiece = store.MaxNoticeData / 8
)

// relays stands in for the viewers in other processes, with one viewer for each run that they follow.
type relays struct {
	mu sync.Mutex
	// renewals is nil unless the engine is serving.
	renewals map[string]chan struct{}
	running  sync.WaitGroup
}

// hearPeers acts on other processes' notices until ctx ends.
func (e *Engine) hearPeers(ctx context.Context) {
	e.relays.reset(map[string]chan struct{}{})
	stop := e.store.Hear(func(n store.Notice) { e.hear(ctx, n) })
	<-ctx.Done()
	stop()
	e.relays.reset(nil)
	e.relays.running.Wait()
}

func (r *relays) reset(renewals map[string]chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.renewals = renewals
}

func (e *Engine) hear(ctx context.Context, n store.Notice) {
	switch n.Kind {
	case noticePosted:
		e.posted(n.RunID)
	case noticeRested:
		e.viewers.rested(n.RunID)
	case noticeFollowed:
		e.followed(ctx, n.RunID)
	case noticeBehind:
		e.followed(ctx, n.RunID)
		e.viewers.repeat(n.RunID, func(event Event) { e.viewers.show(n.RunID, func() Event { return event }) })
	case noticeChanged:
		e.viewers.changed(n.RunID)
	case noticeText:
		var event Event
		if json.Unmarshal(n.Data, &event) == nil {
			e.viewers.show(n.RunID, func() Event { return event })
		}
	case noticeNoRoom:
		e.slots.nudge()
	}
}

func (e *Engine) tell(kind, runID string) { e.store.Tell(store.Notice{Kind: kind, RunID: runID}) }

// followed keeps a relay for a run, held here or not: this process may be the next to claim it.
func (e *Engine) followed(ctx context.Context, id string) {
	r := &e.relays
	r.mu.Lock()
	defer r.mu.Unlock()
	if renewed, ok := r.renewals[id]; ok || r.renewals == nil {
		offer(renewed, struct{}{})
		return
	}
	renewed := make(chan struct{}, 1)
	r.renewals[id] = renewed
	v, remove := e.viewers.add(id, maxRelayed)
	r.running.Go(func() {
		defer remove()
		e.relay(ctx, id, v, renewed)
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.renewals, id)
	})
}

// relay commits what the run's holder records, if that is this process, and tells of it.
func (e *Engine) relay(ctx context.Context, id string, v *viewer, renewed <-chan struct{}) {
	forgotten := time.NewTimer(followFor)
	defer forgotten.Stop()
	for offer(v.signal, struct{}{}); ; {
		select {
		case event := <-v.provisional:
			e.tellText(id, event)
		case <-v.signal:
			for range len(v.provisional) { // Text that came before the change goes first.
				e.tellText(id, <-v.provisional)
			}
			if x := e.holder(id); x != nil && e.guard(id, x.journal.flush) == nil {
				e.tell(noticeChanged, id)
			}
		case <-renewed:
			forgotten.Reset(followFor)
		case <-forgotten.C:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (e *Engine) tellText(id string, event Event) {
	if e.holder(id) == nil { // It came from another process.
		return
	}
	piece := dataOf[textDelta](event)
	for text := []rune(piece.Text); ; piece.Offset += len(piece.Text) {
		n := min(len(text), maxPiece)
		piece.Text, text = string(text[:n]), text[n:]
		event.Data = graph.JSON(piece)
		if e.store.Tell(store.Notice{Kind: noticeText, RunID: id, Data: graph.JSON(event)}); len(text) == 0 {
			return
		}
	}
}
