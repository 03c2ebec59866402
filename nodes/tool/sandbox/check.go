package sandbox

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A checker parses in a child, one code at a time, since a few kilobytes can keep the parser busy for minutes.
// It takes none of Run's slots, so a compile never waits for running code.
type checker struct {
	sync.Mutex
	// limit is for one code. budget is for all, in microseconds, and so bounds a document with many.
	limit  time.Duration
	budget *rate.Limiter
}

// checks may take five seconds at once, and over time a tenth of the clock.
var checks = checker{limit: time.Second, budget: rate.NewLimiter(100_000, 5_000_000)}

// Check returns the code's syntax error, or nil. It runs none of the code.
// What it cannot parse within its own limits passes, and is left to Run.
func Check(code string) *Fault { return checks.check(code) }

func (c *checker) check(code string) *Fault {
	c.Lock()
	defer c.Unlock()
	if c.budget.Tokens() < float64(c.limit.Microseconds()) {
		return nil
	}
	began := time.Now()
	_, _, err := inChild(context.Background(), Job{Code: code, OnlyParse: true, Timeout: c.limit})
	c.budget.ReserveN(time.Now(), int(min(time.Since(began), c.limit).Microseconds()))
	if fault, ok := errors.AsType[*Fault](err); ok && fault.Code == Threw {
		return fault
	}
	return nil
}
