// Package sandbox runs JavaScript that can reach nothing but its input.
//
// The engine runs in a child process of this binary, since only a kill stops a slow built-in.
// A program that imports the package becomes that child when it is started as one.
// It knows nothing of graphs or runs.
package sandbox

import (
	"context"
	"fmt"
	"time"
)

// Job is one run of a function body.
type Job struct {
	Code string
	// Input is JSON, which the code reads as input.
	Input []byte
	// Now is what the code's clock shows throughout.
	Now time.Time
	// Seed, if it is set, is at least 16 hex digits that decide what Math.random gives.
	Seed string
	// Timeout starts once a child has been found for the job.
	Timeout  time.Duration
	MemoryMB int
	// MaxResult is in bytes of JSON.
	MaxResult int
	// OnlyParse runs none of the code.
	OnlyParse bool
}

// Log is what the code wrote to its console.
type Log struct {
	Lines []string `json:"lines"`
	// Truncated says that it wrote more than was kept.
	Truncated bool `json:"truncated,omitempty"`
}

// Fault is a failure of the code itself.
type Fault struct {
	Code, Message string
	// Line counts from the code's first. It is 0 if it is not known.
	Line int
}

// The codes of faults.
const (
	Threw       = "code_error"
	BadResult   = "invalid_result"
	TooLarge    = "too_large"
	TimedOut    = "timeout"
	OutOfMemory = "out_of_memory"
	Crashed     = "code_crashed"
)

func (f *Fault) Error() string {
	if f.Line == 0 {
		return f.Message
	}
	return fmt.Sprintf("line %d: %s", f.Line, f.Message)
}

// A report is one message from a child: a line of the log, or else the job's end.
type report struct {
	Line      string
	Truncated bool

	Done   bool
	Result []byte
	Fault  *Fault
}

// Run returns the code's result as JSON, and its log however it ended.
// The error is a *Fault, or that of ctx, or says that no child could be started.
func Run(ctx context.Context, job Job) (result []byte, log Log, err error) {
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return nil, log, ctx.Err()
	}
	return inChild(ctx, job)
}

func inChild(ctx context.Context, job Job) (result []byte, log Log, err error) {
	c, err := hand(ctx, job)
	if err != nil {
		return nil, log, err
	}
	limited, cancel := context.WithTimeout(ctx, job.Timeout)
	defer cancel()
	end, err := c.await(limited, &log)
	switch {
	case err == nil && end.Fault == nil:
		c.rest()
		return end.Result, log, nil
	case err == nil && end.Fault.Code != OutOfMemory:
		c.rest()
		return nil, log, end.Fault
	}
	exit := c.end()
	switch {
	case err == nil:
		return nil, log, end.Fault
	case ctx.Err() != nil:
		return nil, log, ctx.Err()
	case limited.Err() != nil:
		return nil, log, &Fault{Code: TimedOut, Message: fmt.Sprintf("the code ran for longer than %s; look for an endless loop, or raise timeout", job.Timeout)}
	}
	return nil, log, &Fault{Code: Crashed, Message: fmt.Sprintf("the code's process ended before it had a result (%v)", exit)}
}
