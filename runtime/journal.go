package runtime

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"tenon/store"
)

const eventOverhead, maxPendingSize = 200, 256 << 10

// journal is a held run's state, and the only way to add to it. An event counts
// as soon as it is recorded, and is stored with the next commit, in order.
type journal struct {
	store *store.Store
	runID string
	epoch int
	// changed tells viewers of a new event. It must not block.
	changed func()
	// committed is told of each commit once it is stored.
	committed func(store.Commit)
	// onLoss is called when the journal can no longer be written.
	onLoss func()
	// persist waits before another try at a commit that has failed since a time, or gives up.
	persist func(since time.Time) bool
	// rehearsal is nil unless the run's world is one.
	rehearsal Rehearsal
	// stalled is set while a commit is being tried again.
	stalled atomic.Bool

	// committing is held through a commit, and guards stored and lost. Take it before mu.
	committing sync.Mutex
	stored     int
	lost       error

	mu      sync.Mutex
	state   *state
	pending []Event
	// pendingSize is roughly their bytes.
	pendingSize int
}

// read lets fn look at the state. It must keep nothing that a later event changes.
func (j *journal) read(fn func(*state)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	fn(j.state)
}

func (j *journal) find(step, eventType string) (e Event, ok bool) {
	j.read(func(s *state) { e, ok = s.recorded[eventKey{step, eventType}] })
	return e, ok
}

// record adds an event, unless its step already has one of its type. It returns the one that counts.
func (j *journal) record(e Event) Event {
	j.mu.Lock()
	defer j.mu.Unlock()
	if earlier, ok := j.state.recorded[eventKey{e.Step, e.Type}]; ok {
		return earlier
	}
	j.add(e)
	return e
}

// recordIf adds an event on behalf of a step, if that step is still there to have it.
func (j *journal) recordIf(open func(*state) bool, e Event) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if open(j.state) {
		j.add(e)
	}
}

func (j *journal) add(e Event) {
	j.state.apply(e)
	j.pending, j.pendingSize = append(j.pending, e), j.pendingSize+eventOverhead+len(e.Data)
	j.changed()
}

// full reports whether so much waits for a commit that one should be made, though the outside would not notice.
func (j *journal) full() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.pendingSize > maxPendingSize
}

// flush commits all that is recorded. Branches go on recording meanwhile, and share the next commit.
func (j *journal) flush() error {
	j.committing.Lock()
	defer j.committing.Unlock()
	j.mu.Lock()
	events := j.pending
	j.pending, j.pendingSize = nil, 0
	j.mu.Unlock()
	if len(events) == 0 {
		return j.lost
	}
	return j.append(store.Commit{}, events)
}

// commit stores all that is recorded, and then events that count only if the store accepts c.
func (j *journal) commit(c store.Commit, events ...Event) error {
	j.committing.Lock()
	defer j.committing.Unlock()
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.append(c, append(j.pending, events...)); err != nil {
		return err
	}
	j.pending, j.pendingSize = nil, 0
	for _, e := range events {
		j.state.apply(e)
	}
	j.changed()
	return nil
}

// append is never cancelled: what has happened must be stored, most of all when a run is being stopped.
func (j *journal) append(c store.Commit, events []Event) error {
	if j.lost != nil {
		return j.lost
	}
	c.RunID, c.Epoch, c.Events = j.runID, j.epoch, toStore(events, j.stored)
	for _, e := range events {
		if e.Memory != nil {
			c.Memories = append(c.Memories, *e.Memory)
		}
	}
	err := j.send(c)
	// Giving up would turn the known outcome of a write into doubt.
	for since := time.Now(); errors.Is(err, store.ErrUnavailable) && j.persist(since); {
		j.stalled.Store(true)
		c.Again = true
		err = j.send(c)
	}
	j.stalled.Store(false)
	switch {
	case err == nil:
		j.stored += len(events)
		j.committed(c)
	case !errors.Is(err, store.ErrStopped) && !errors.Is(err, store.ErrInboxUnread):
		// Memory is now ahead of the store. The lease lapses, and the next holder starts from what is stored.
		j.lost = err
		j.onLoss()
	}
	return err
}

func (j *journal) send(c store.Commit) error {
	if j.rehearsal == nil {
		return j.store.Append(context.Background(), c)
	}
	return j.rehearsal.Commit(fromStore(c.Events), func() error { return j.store.Append(context.Background(), c) })
}

// abandon gives the run up without a word to the store, as a crash would.
func (j *journal) abandon(cause error) {
	j.committing.Lock()
	defer j.committing.Unlock()
	j.lost = cause
	j.onLoss()
}
