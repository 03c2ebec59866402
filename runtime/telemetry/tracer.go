package telemetry

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"tenon/runtime"
	"tenon/store"
)

const tracerBacklog, journalPage = 8192, 500

// A Tracer makes spans of a run's journal each time the run waits or ends, in the process that brought it there.
// Their ids follow from the run's and the steps', so the parts that several processes send make one tree.
type Tracer struct {
	db            *store.Store
	log           *slog.Logger
	provider      *sdk.TracerProvider
	rests         chan rest
	dropped       atomic.Int64
	quit          context.CancelFunc
	closing, done chan struct{}
}

// A rest is the event at which a run came to wait, or ended.
type rest struct {
	run string
	seq int
}

// NewTracer starts sending to a collector. The sampler, the resource and batching follow the OTEL_ variables.
func NewTracer(ctx context.Context, db *store.Store, to *Collector, version string, log *slog.Logger) (*Tracer, error) {
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("cannot send traces", "error", err) }))
	exporter, err := otlptrace.New(ctx, to)
	if err != nil {
		return nil, err
	}
	service, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "tenon"), attribute.String("service.version", version)), resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	t := &Tracer{db: db, log: log, rests: make(chan rest, tracerBacklog), closing: make(chan struct{}), done: make(chan struct{})}
	t.provider = sdk.NewTracerProvider(sdk.WithResource(service), sdk.WithIDGenerator(givenIDs{}), sdk.WithBatcher(exporter, sdk.WithBlocking()))
	ctx, t.quit = context.WithCancel(context.WithoutCancel(ctx))
	go t.work(ctx)
	return t, nil
}

// Continuing makes the runs that a handler starts continue their request's traceparent.
func (*Tracer) Continuing(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Only what parses is kept.
		valid := propagation.MapCarrier{}
		propagation.TraceContext{}.Inject(propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header)), valid)
		if parent := valid["traceparent"]; parent != "" {
			r = r.WithContext(runtime.WithTrace(r.Context(), runtime.Trace{Parent: parent, State: valid["tracestate"]}))
		}
		next.ServeHTTP(w, r)
	})
}

// Observe is a runtime.Observer. When the collector falls behind, traces are lost and no run waits.
func (t *Tracer) Observe(run store.Run, c store.Commit) {
	if !runtime.Real(run) || !rests(c) {
		return
	}
	select {
	case t.rests <- rest{run.ID, c.Events[len(c.Events)-1].Seq}:
	default:
		t.dropped.Add(1)
	}
}

// Close sends what is left, until ctx ends.
func (t *Tracer) Close(ctx context.Context) error {
	close(t.closing)
	defer t.quit()
	select {
	case <-t.done:
	case <-ctx.Done():
	}
	return t.provider.Shutdown(ctx)
}

func (t *Tracer) work(ctx context.Context) {
	defer close(t.done)
	for {
		var r rest
		select {
		case r = <-t.rests:
		case <-t.closing:
			if len(t.rests) == 0 {
				return
			}
			r = <-t.rests
		}
		// A run that is gone was erased.
		if err := t.send(ctx, r); err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrNotFound) {
			t.log.Warn("cannot read a run for its trace", "run", r.run, "error", err)
		}
		if len(t.rests) == 0 && t.dropped.Load() > 0 {
			t.log.Warn("dropped traces, since runs came faster than they could be sent", "runs", t.dropped.Swap(0))
		}
	}
}

// send sends the spans that ended since the rest before.
func (t *Tracer) send(ctx context.Context, r rest) error {
	var tree *spanTree
	for after := 0; after < r.seq && ctx.Err() == nil; after += journalPage {
		run, events, _, err := t.db.JournalPage(ctx, r.run, after, min(journalPage, r.seq-after))
		if err != nil || len(events) == 0 {
			return err
		}
		if tree == nil {
			if tree = newSpanTree(t.provider.Tracer("tenon"), run, events[0]); !tree.root.IsRecording() {
				return nil
			}
		}
		for _, e := range events {
			if tree.add(e); e.Type == "run.waiting" && e.Seq < r.seq {
				tree.ended = nil
			}
		}
	}
	if tree != nil {
		tree.send()
	}
	return nil
}

// givenIDs is an sdk.IDGenerator that finds a span's ids in its context.
type givenIDs struct{}

type spanIDs struct {
	trace trace.TraceID
	span  trace.SpanID
}

func withIDs(ctx context.Context, ids spanIDs) context.Context {
	return context.WithValue(ctx, givenIDs{}, ids)
}

func (g givenIDs) NewIDs(ctx context.Context) (trace.TraceID, trace.SpanID) {
	ids := ctx.Value(g).(spanIDs)
	return ids.trace, ids.span
}

func (g givenIDs) NewSpanID(ctx context.Context, _ trace.TraceID) trace.SpanID {
	return ctx.Value(g).(spanIDs).span
}
