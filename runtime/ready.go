package runtime

import (
	"context"
	"time"
)

// pingPatience is how long a database may take to answer before it counts as away.
const pingPatience = 2 * time.Second

// Working reports whether the engine is serving, and has not been told to stop.
func (e *Engine) Working() bool { return e.slots.working() }

// DatabaseAnswers reports whether the database can be read, and no run here is waiting for it to take a commit.
func (e *Engine) DatabaseAnswers(ctx context.Context) bool {
	// A query cannot be interrupted, so callers share one.
	select {
	case ping := <-e.pings.DoChan("", func() (any, error) { return nil, e.store.Ping(ctx) }):
		return ping.Err == nil && !e.stalled()
	case <-time.After(pingPatience):
		return false
	}
}

func (e *Engine) stalled() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, x := range e.held {
		if x.journal.stalled.Load() {
			return true
		}
	}
	return false
}
