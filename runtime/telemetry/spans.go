package telemetry

import (
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// spanTree folds a journal into spans.
type spanTree struct {
	tracer trace.Tracer
	runID  string
	root   trace.Span
	// carried is the last event that was copied from the run before, whose trace has its span.
	carried int

	// open is by step.
	open  map[string]span
	ended []span
	// last is the run's end, once it is reached.
	last *store.Event
}

type span struct {
	// key names it within its run, as parent does its parent. The run's own is "".
	key, parent string
	name        string
	kind        trace.SpanKind
	start, end  time.Time
	attributes  []attribute.KeyValue
	// failure is an error's code.
	failure string
}

// newSpanTree starts the run's span, so that the sampler decides. It is sent only at the run's end.
func newSpanTree(tracer trace.Tracer, run store.Run, first store.Event) *spanTree {
	started := factsOf(first)
	t := &spanTree{tracer: tracer, runID: run.ID, carried: 1 + started.Carried, open: map[string]span{}}
	attributes := []attribute.KeyValue{
		attribute.String("tenon.run.id", run.ID), attribute.String("tenon.graph", run.Graph), attribute.Int("tenon.graph.version", run.Version),
	}
	if run.RetryOf != nil {
		attributes = append(attributes, attribute.String("tenon.run.retry_of", *run.RetryOf))
	}
	caller := propagation.TraceContext{}.Extract(context.Background(), propagation.MapCarrier{"traceparent": started.Trace.Parent, "tracestate": started.Trace.State})
	_, t.root = tracer.Start(withIDs(caller, t.ids("")), "run "+run.Graph,
		trace.WithSpanKind(trace.SpanKindServer), trace.WithTimestamp(run.CreatedAt), trace.WithAttributes(attributes...))
	return t
}

func (t *spanTree) ids(key string) spanIDs {
	sum := sha256.Sum256([]byte(t.runID + key))
	return spanIDs{trace.TraceID(sum[:16]), trace.SpanID(sum[16:24])}
}

func (t *spanTree) add(e store.Event) {
	switch {
	case e.Seq <= t.carried:
	case e.Type == "node.started":
		t.open[e.Step] = t.begin(e, "node "+graph.Unindexed(e.Node))
	case e.Type == "tool.started":
		tool := factsOf(e).Tool
		t.open[e.Step] = t.begin(e, "execute_tool "+tool, attribute.String("gen_ai.operation.name", "execute_tool"), attribute.String("gen_ai.tool.name", tool))
	case e.Type == "approval.requested":
		t.open[e.Step] = t.begin(e, "ask", attribute.String("tenon.question.kind", factsOf(e).Kind))
	case e.Type == "node.finished" || e.Type == "approval.decided":
		t.finish(e.Step, e.At, "")
	case e.Type == "node.failed" || e.Type == "tool.finished" || e.Type == "tool.refused":
		t.finish(e.Step, e.At, factsOf(e).code())
	case endsModelCall(e.Type):
		t.modelCall(e, factsOf(e))
	case endsWrite(e.Type):
		t.action(e, "write", attribute.String("tenon.write.status", strings.TrimPrefix(e.Type, "effect.")))
	case e.Type == "read.finished" || e.Type == "read.retried":
		t.action(e, "read")
	case e.Type == "run.finished":
		for _, step := range slices.Sorted(maps.Keys(t.open)) {
			t.finish(step, e.At, "cancelled")
		}
		t.last = &e
	}
}

// begin makes a span within the nearest that is open around its step.
func (t *spanTree) begin(e store.Event, name string, attributes ...attribute.KeyValue) span {
	s := span{key: e.Step + " " + e.Type, name: name, start: e.At, attributes: append(attributes, attribute.String("tenon.node", e.Node))}
	for outer := e.Step; outer != "" && s.parent == ""; {
		outer = outer[:max(strings.LastIndexAny(outer, "/["), 0)]
		s.parent = t.open[outer].key
	}
	return s
}

func (t *spanTree) finish(step string, at time.Time, failure string) {
	if s, ok := t.open[step]; ok {
		delete(t.open, step)
		s.end, s.failure = at, failure
		t.ended = append(t.ended, s)
	}
}

// attempt adds a call of the outside, of which the journal has the end and how long it took.
func (t *spanTree) attempt(e store.Event, f facts, name, failure string, attributes []attribute.KeyValue) {
	if status, err := strconv.Atoi(string(f.Status)); err == nil {
		attributes = append(attributes, attribute.Int("tenon.response.status", status))
	}
	s := t.begin(e, name, attributes...)
	s.kind, s.start, s.end, s.failure = trace.SpanKindClient, e.At.Add(-f.took()), e.At, failure
	t.ended = append(t.ended, s)
}

func (t *spanTree) action(e store.Event, name string, attributes ...attribute.KeyValue) {
	f := factsOf(e)
	t.attempt(e, f, name, f.code(), attributes)
}

func (t *spanTree) modelCall(e store.Event, f facts) {
	connection, name := nodes.ModelName(f.Model).Split()
	attributes := []attribute.KeyValue{
		attribute.String("gen_ai.operation.name", "chat"), attribute.String("gen_ai.request.model", name),
		attribute.String("tenon.connection", connection), attribute.Bool("tenon.judge", strings.HasPrefix(e.Type, "judge.")),
	}
	if u := f.Usage; u != nil {
		attributes = append(attributes, attribute.Int("gen_ai.usage.input_tokens", u.InputTokens), attribute.Int("gen_ai.usage.output_tokens", u.OutputTokens))
		if u.USD != nil {
			attributes = append(attributes, attribute.Float64("tenon.cost.usd", *u.USD))
		}
	}
	t.attempt(e, f, "chat "+name, f.Kind, attributes)
}

func (t *spanTree) send() {
	for _, s := range t.ended {
		parent := trace.ContextWithSpanContext(context.Background(), t.root.SpanContext().WithSpanID(t.ids(s.parent).span))
		_, made := t.tracer.Start(withIDs(parent, t.ids(s.key)), s.name, trace.WithSpanKind(s.kind), trace.WithTimestamp(s.start),
			trace.WithAttributes(s.attributes...), trace.WithAttributes(attribute.String("tenon.run.id", t.runID)))
		end(made, s.end, s.failure)
	}
	if t.last != nil {
		f := factsOf(*t.last)
		t.root.SetAttributes(attribute.String("tenon.run.status", strings.Trim(string(f.Status), `"`)))
		end(t.root, t.last.At, f.code())
	}
}

func end(s trace.Span, at time.Time, failure string) {
	if failure != "" {
		s.SetAttributes(attribute.String("error.type", failure))
		s.SetStatus(codes.Error, failure)
	}
	s.End(trace.WithTimestamp(at))
}
