package runtime

import (
	"time"

	"tenon/nodes/model"
)

const (
	maxBackoff = 30 * time.Second
	// maxRetryAfter is the longest wait that a receiver can ask of an action.
	maxRetryAfter = 2 * time.Minute
	actionBackoff = 500 * time.Millisecond
)

// modelBackoff is the first wait after each kind of failure. Load takes time to pass; a glitch does not.
var modelBackoff = map[model.Kind]time.Duration{
	model.RateLimit:    2 * time.Second,
	model.Overloaded:   time.Second,
	model.Unreachable:  500 * time.Millisecond,
	model.BrokenStream: 250 * time.Millisecond,
	model.Empty:        250 * time.Millisecond,
}

// backoff is the wait after the nth attempt, from 1: what the other side asked for, or else first, doubled each time.
func backoff(first time.Duration, attempt int, asked time.Duration) time.Duration {
	if asked > 0 {
		return asked
	}
	return min(first<<min(attempt-1, 10), maxBackoff)
}
