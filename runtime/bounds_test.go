package runtime_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tenon/nodes"
	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

// bounded runs a graph to its end on an engine of its own, and returns the run with its events.
func bounded(t *testing.T, config runtime.Config, source string) (*runtime.Run, []runtime.Event) {
	t.Helper()
	r := &rig{t: t}
	db, err := store.OpenMemory(t.Context())
	r.must(err)
	defer func() { r.must(db.Close()) }()
	config.Store, config.Types = db, builtin.Registry()
	engine := runtime.New(config)
	id, err := engine.Create(t.Context(), runtime.Start{Source: []byte(source)})
	r.must(err)
	_, _ = engine.Advance(t.Context(), id) // What is stored tells how it went.
	run, err := engine.Get(t.Context(), id, 0)
	r.must(err)
	events, err := engine.Events(t.Context(), id, 0)
	r.must(err)
	return run, events
}

// stub answers each request itself, so that nothing is dialled.
type stub struct {
	nodes.World
	answer func(*http.Request)
	now    func()
}

func (s stub) HTTP(_ nodes.Site, request *http.Request) (*http.Response, error) {
	s.answer(request)
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("ok"))}, nil
}

func (s stub) Now() time.Time {
	if s.now != nil {
		s.now()
	}
	return s.World.Now()
}

func TestWhatUsersBringRuns(t *testing.T) {
	t.Parallel()
	chain, edges := "n0: {type: transform, settings: {value: 0}}\n", []string{"in n0", "n1499 out"}
	for i := 1; i < 1500; i++ {
		chain += fmt.Sprintf("n%d: {type: transform, settings: {value: '{{ nodes.n%d + 1 }}'}}\n", i, i-1)
		edges = append(edges, fmt.Sprintf("n%d n%d", i-1, i))
	}
	const step = "{type: transform, settings: {value: '{{ item }}'}}"
	for want, source := range map[string]string{
		"1499": document(chain+"out: {type: output.response, settings: {value: '{{ nodes.n1499 }}'}}", edges...),
		"50005000": document(`
			each: {type: for_each, settings: {items: '{{ 1..10000 }}', result: '{{ nodes.c }}', body: {nodes: {a: `+step+`, b: `+step+`, c: `+step+`}}}}
			out: {type: output.response, settings: {value: '{{ sum(nodes.each) }}'}}`, "in each", "each out"),
	} {
		if run, _ := bounded(t, runtime.Config{World: runtime.Live(nil)}, source); string(run.Output) != want {
			t.Errorf("the output is %s (%v), want %s", run.Output, run.Error, want)
		}
	}
}

func TestARunPastALimitFails(t *testing.T) {
	t.Parallel()
	const body = ", body: {nodes: {a: {type: transform, settings: {value: 1}}}}"
	for node, want := range map[string]string{
		"{type: transform, settings: {value: '{{ repeat(repeat(`x`, 1000), 9000) }}{{ repeat(repeat(`x`, 1000), 9000) }}'}}": "too_large the result is larger than 16 MiB",
		"{type: for_each, settings: {items: '{{ 1..100001 }}'" + body + "}}":                                                 "too_large items has 100001 entries",
		"{type: for_each, settings: {items: [1, 2], result: '{{ repeat(repeat(`x`, 1000), 9000) }}'" + body + "}}":           "too_large the items' results",
		"{type: transform, settings: {value: '{{ 1..1000000000 }}'}}":                                                        "expression_failed",
	} {
		run, _ := bounded(t, runtime.Config{World: runtime.Live(nil)}, document("n: "+node, "in n"))
		if run.Error == nil || !strings.HasPrefix(run.Error.Code+" "+run.Error.Message, want) {
			t.Errorf("%s gave %v", node, run.Error)
		}
	}
}

func TestARunWithTooManyEventsEndsWithItsWritesRecorded(t *testing.T) {
	var sent atomic.Int32
	world := stub{World: runtime.Live(nil), answer: func(*http.Request) { sent.Add(1) }}
	// No error port keeps the run going.
	run, events := bounded(t, runtime.Config{World: world, MaxEvents: 200}, document(`
		each: {type: for_each, settings: {items: '{{ 1..1000 }}', concurrency: 8, body: {nodes: {w: {type: http, settings: {method: POST, url: "http://127.0.0.1:9"}}}}}}
		after: {type: transform, settings: {value: 1}}`, "in each", "each.error after"))
	count := map[string]int{}
	for _, e := range events {
		count[e.Type]++
	}
	if run.Status != runtime.Failed || run.Error.Code != "too_many_events" || len(events) > 260 || count["run.stopping"] != 1 {
		t.Fatalf("the run is %s (%v) after %v", run.Status, run.Error, count)
	}
	if n := int(sent.Load()); n < 10 || count["effect.delivered"] != n || count["effect.intended"] != n {
		t.Errorf("%d writes were sent, and the journal has %v", n, count)
	}
}

func TestARunWhoseJournalIsTooLargeEnds(t *testing.T) {
	t.Parallel()
	run, events := bounded(t, runtime.Config{World: runtime.Live(nil), MaxJournalMiB: 1}, document(`
		each: {type: for_each, settings: {items: '{{ 1..100 }}', concurrency: 1, result: 1, body: {nodes: {a: {type: transform, settings: {value: '{{ repeat("x", 100000) }}'}}}}}}
		after: {type: transform, settings: {value: 1}}`, "in each", "each.error after"))
	size := 0
	for _, e := range events {
		size += len(e.Data)
	}
	if run.Status != runtime.Failed || run.Error.Code != "journal_too_large" || size < 1<<20 || size > 1<<20+110_000 {
		t.Errorf("the run is %s (%v) after %d bytes", run.Status, run.Error, size)
	}
}

func TestAPanicBetweenNodesFailsItsRunOnceItsWritesAreRecorded(t *testing.T) {
	arrived, panicked := make(chan struct{}), make(chan struct{})
	var armed atomic.Bool
	world := stub{World: runtime.Live(nil), answer: func(request *http.Request) {
		if request.Method == http.MethodPost {
			close(arrived)
			<-panicked
			return
		}
		<-arrived
		armed.Store(true)
	}, now: func() {
		if stack := debug.Stack(); bytes.Contains(stack, []byte("runNode")) && !bytes.Contains(stack, []byte(".contain(")) && armed.CompareAndSwap(true, false) {
			close(panicked)
			panic("a bug")
		}
	}}
	run, _ := bounded(t, runtime.Config{World: world}, document(`
		w: {type: http, settings: {method: POST, url: "http://127.0.0.1:9"}}
		r: {type: http, settings: {url: "http://127.0.0.1:9"}}`, "in w", "in r"))
	r := &rig{t: t}
	r.wantCode(r.wantStatus(run, runtime.Failed).Error, "internal")
	r.wantEffects(run, "w delivered")
}

func TestARunThatAlwaysPanicsIsNotTakenUpForEver(t *testing.T) {
	world := stub{World: runtime.Live(nil), now: func() {
		if bytes.Contains(debug.Stack(), []byte("(*execution)")) {
			panic("a bug")
		}
	}}
	run, _ := bounded(t, runtime.Config{World: world}, document("n: {type: transform, settings: {value: 1}}", "in n"))
	r := &rig{t: t}
	r.wantCode(r.wantStatus(run, runtime.Failed).Error, "internal")
}

func TestAPanicInAParallelCallReachesItsCaller(t *testing.T) {
	var ran sync.WaitGroup
	ran.Add(1)
	defer func() {
		if ran.Wait(); !strings.Contains(fmt.Sprint(recover()), "a bug") {
			t.Error("the panic was lost")
		}
	}()
	runtime.Live(nil).Parallel([]func(){func() { panic("a bug") }, ran.Done})
}
