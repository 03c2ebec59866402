package runtime

import (
	"context"

	"tenon/store"
)

// An Observer is told of each commit that this process has added to a run, in order. It must neither block nor keep the commit's slices.
type Observer func(run store.Run, commit store.Commit)

func (x *execution) committed(c store.Commit) {
	if x.engine.observe != nil {
		x.engine.observe(x.row, c)
	}
}

// Trace is a caller's place in a distributed trace, as W3C Trace Context writes it.
type Trace struct {
	Parent string `json:"traceparent"`
	State  string `json:"tracestate,omitempty"`
}

type traceKey struct{}

// WithTrace makes the runs that are started with a context keep a trace in their first event.
func WithTrace(ctx context.Context, t Trace) context.Context {
	return context.WithValue(ctx, traceKey{}, t)
}

func traceOf(ctx context.Context) Trace {
	t, _ := ctx.Value(traceKey{}).(Trace)
	return t
}

// Real reports whether a run is neither a play nor a trial. Only those that are get notifications, metrics and traces.
func Real(run store.Run) bool { return run.Script == nil && run.Trial == nil }
