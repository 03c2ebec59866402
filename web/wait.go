package web

import (
	"context"
	"fmt"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

const maxWait = 5 * time.Minute

// wait is the query parameter that holds an answer back until the run has ended or is waiting.
type wait struct{ time.Duration }

// UnmarshalText reads a duration, and cuts it to maxWait.
func (w *wait) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if err != nil || d < 0 {
		return fmt.Errorf("%q is not a duration such as 30s or 2m", text)
	}
	w.Duration = min(d, maxWait)
	return nil
}

// Schema describes the parameter wherever it is used.
func (wait) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Description: "How long to wait for the run to end or to need a person, such as 30s. More than 5m counts as 5m."}
}

// waiting gives a wait its context, which a shutdown cuts short: the caller then gets the run as it stands.
// Once the server is stopping, no worker is left to wait for.
func (s *Server) waiting(ctx context.Context, w wait) (_ context.Context, patience time.Duration, done func()) {
	if w.Duration == 0 || s.life.Err() != nil {
		return ctx, 0, func() {}
	}
	ctx, cut := context.WithCancel(ctx)
	unhook := context.AfterFunc(s.life, cut)
	return ctx, w.Duration, func() {
		unhook()
		cut()
	}
}

// noWait is the shortest wait. With any, a run starts in this process, and spares its first words the queue.
var noWait = wait{time.Nanosecond}
