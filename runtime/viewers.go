package runtime

import (
	"slices"
	"sync"
)

// maxProvisional is how far a viewer may fall behind on streamed text. Past it, it
// misses pieces, and has the text so far repeated.
const maxProvisional = 4096

// maxRelayed is the same for a relay, which every process keeps for a followed run.
const maxRelayed = 512

// viewers tells those who wait on a run that there is something to read. It never blocks a run.
type viewers struct {
	mu    sync.RWMutex
	byRun map[string][]*viewer
	// passages holds the text that is being written, by run.
	passages map[string][]*passage
}

type viewer struct {
	signal chan struct{}
	// provisional is nil for a viewer that only waits for the run to come to rest.
	provisional chan Event
}

// add makes a viewer. With a backlog of 0 it only waits for the run to come to rest.
func (vs *viewers) add(runID string, backlog int) (v *viewer, remove func()) {
	v = &viewer{signal: make(chan struct{}, 1)}
	if backlog > 0 {
		v.provisional = make(chan Event, backlog)
	}
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if vs.byRun == nil {
		vs.byRun = map[string][]*viewer{}
	}
	vs.byRun[runID] = append(vs.byRun[runID], v)
	return v, func() {
		vs.mu.Lock()
		defer vs.mu.Unlock()
		if vs.byRun[runID] = slices.DeleteFunc(vs.byRun[runID], func(other *viewer) bool { return other == v }); len(vs.byRun[runID]) == 0 {
			delete(vs.byRun, runID)
		}
	}
}

func (vs *viewers) each(runID string, fn func(*viewer)) {
	vs.mu.RLock()
	defer vs.mu.RUnlock()
	for _, v := range vs.byRun[runID] {
		fn(v)
	}
}

// changed wakes those who follow the run's events.
func (vs *viewers) changed(runID string) {
	vs.each(runID, func(v *viewer) {
		if v.provisional != nil {
			offer(v.signal, struct{}{})
		}
	})
}

// rested wakes all, when a worker lets the run go.
func (vs *viewers) rested(runID string) {
	vs.each(runID, func(v *viewer) { offer(v.signal, struct{}{}) })
}

// show sends a provisional event, which is made only if someone follows.
func (vs *viewers) show(runID string, event func() Event) {
	vs.each(runID, func(v *viewer) {
		if v.provisional != nil {
			offer(v.provisional, event())
		}
	})
}

// offer sends unless the channel is full.
func offer[T any](c chan T, value T) {
	select {
	case c <- value:
	default:
	}
}
