package runtime_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

// forEach is a graph of one for_each, e, and then the output of its result.
func forEach(settings, body string, edges ...string) string {
	for i, edge := range edges {
		edges[i] = "{from: " + strings.Replace(edge, " ", ", to: ", 1) + "}"
	}
	return document(fmt.Sprintf("e: {type: for_each, settings: {%s, body: {nodes: {%s}, edges: [%s]}}}\n", settings, body, strings.Join(edges, ", "))+
		"end: {type: output.response, settings: {value: '{{ nodes.e }}'}}", "in e", "e end")
}

const postItem = "w: {type: http, settings: {method: POST, url: '$R/w/{{ item }}'}}"

func (r *rig) publish(name, source string) {
	r.t.Helper()
	text := r.source(strings.Replace(source, "name: g", "name: "+name, 1))
	_, err := r.store.SaveGraph(r.t.Context(), store.Draft{Name: name, Source: text}, store.AnyRevision)
	r.must(err)
	_, err = r.store.Publish(r.t.Context(), name, text, nil, nil)
	r.must(err)
}

func TestItemsRunAtOnceUpToTheirConcurrency(t *testing.T) {
	r := newRig(t)
	arrived, release := r.hold("/slow")
	id := r.begin(forEach("items: '{{ 1..7 }}', concurrency: 3, result: '{{ item }}'", "get: {type: http, settings: {url: $R/slow}}"))
	for range 3 {
		<-arrived
	}
	run, err := r.Get(t.Context(), id, 0)
	if r.must(err); len(run.Nodes) != 5 {
		t.Errorf("with three items held, the nodes are %v", run.Nodes)
	}
	if release(); string(r.rest(id, runtime.Succeeded).Output) != "[1,2,3,4,5,6,7]" {
		t.Error("the results are out of order")
	}
}

func TestAnItemGoesOnWithItsAnswerWhileAnotherStillRuns(t *testing.T) {
	r := newRig(t)
	arrived, release := r.hold("/w/slow")
	id := r.begin(forEach("items: [slow, asks]",
		"s: {type: switch, settings: {cases: [{port: ask, when: 'item == \"asks\"'}]}}, q: {type: approval, settings: {message: m}}, "+postItem,
		"s.ask q", "q.approved w", "s.default w"))
	<-arrived
	r.must(r.decide(r.until(id, func(run *runtime.Run) bool { return len(run.Pending) == 1 }), runtime.Approve, ""))
	r.until(id, func(run *runtime.Run) bool { return run.Nodes["e[1]/w"].Status == runtime.Succeeded })
	release()
	r.wantEffects(r.rest(id, runtime.Succeeded), "e[0]/w delivered", "e[1]/w delivered")
}

func TestAFailureInAnItemCancelsItsReadsAndClosesItsQuestions(t *testing.T) {
	r := newRig(t)
	reading, _ := r.hold("/slow")
	failing, fail := r.hold("/gate")
	writing, deliver := r.hold("/w/1")
	other, _ := r.hold("/other")
	id := r.begin(strings.Replace(forEach("items: [1]",
		"get: {type: http, settings: {url: $R/slow}}, q: {type: approval, settings: {message: m}}, gate: {type: http, settings: {url: $R/gate}}, "+
			"bad: {type: transform, settings: {value: '{{ item.missing }}'}}, "+postItem, "gate bad"),
		"edges:\n", "  after: {type: http, settings: {url: $R/other}}\nedges:\n  - {from: e.error, to: after}\n", 1))
	_, _, _ = <-reading, <-failing, <-writing
	asking := r.until(id, func(run *runtime.Run) bool { return len(run.Pending) == 1 })
	fail()
	r.until(id, func(run *runtime.Run) bool { return run.Nodes["e[0]/bad"].Status == runtime.Failed })
	deliver()
	<-other
	run, err := r.Get(t.Context(), id, 0)
	if r.must(err); len(run.Pending) > 0 || run.Nodes["e[0]/get"].Status != runtime.Cancelled {
		t.Errorf("it has %v pending, and the read is %s", run.Pending, run.Nodes["e[0]/get"].Status)
	}
	r.wantEffects(run, "e[0]/w delivered")
	r.wantCode(r.decide(asking, runtime.Approve, ""), "already_decided")
}

func TestARunKeepsTheGraphsThatItBeganWith(t *testing.T) {
	r := newRig(t)
	inner := func(word string) string {
		return document("q: {type: approval, settings: {message: m}}\nend: {type: output.response, settings: {value: "+word+"}}", "in q", "q.approved end")
	}
	outer := document("sub: {type: graph, settings: {graph: inner}}\nend: {type: output.response, settings: {value: '{{ nodes.sub }}'}}", "in sub", "sub end")
	_, err := r.Start(t.Context(), runtime.Start{Source: r.source(outer)}, 0)
	r.wantCode(err, "invalid_graph")

	var runs []*runtime.Run
	for _, word := range []string{"old", "new"} {
		r.publish("inner", inner(word))
		runs = append(runs, r.run(outer, runtime.Waiting))
	}
	r.must(r.store.DeleteGraph(t.Context(), "inner", store.AnyRevision))
	r.restart()
	for i, want := range []string{`"old"`, `"new"`} {
		r.must(r.decide(runs[i], runtime.Approve, ""))
		if got := r.rest(runs[i].ID, runtime.Succeeded).Output; string(got) != want || runs[i].Pending[0].Node != "sub/q" {
			t.Errorf("%s gave %s, want %s", runs[i].Pending[0].Node, got, want)
		}
	}
}

func TestARetryKeepsTheItemsThatWentWell(t *testing.T) {
	r := newRig(t)
	r.publish("inner", document("w: {type: http, settings: {method: POST, url: '$R/w/{{ input }}'}}\n"+
		"get: {type: http, settings: {url: '$R/check/{{ input }}', retries: 0}}", "in w", "w get"))
	r.handle("/check/b", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	failed := r.run(forEach("items: [a, b, c], concurrency: 1, result: '{{ item }}'", "sub: {type: graph, settings: {graph: inner, input: '{{ item }}'}}"), runtime.Failed)
	diagnosis, err := r.Diagnose(t.Context(), failed.ID)
	if r.must(err); diagnosis.Node != "e[1]/sub/get" || !diagnosis.Transient {
		t.Errorf("the diagnosis is %+v", diagnosis)
	}
	r.handle("/check/b", nil)
	run, err := r.Retry(t.Context(), failed.ID, runtime.Retry{}, patience)
	if r.must(err); string(r.wantStatus(run, runtime.Succeeded).Output) != `["a","b","c"]` {
		t.Errorf("the output is %s", run.Output)
	}
	r.wantRequests("POST /w/a", "GET /check/a", "POST /w/b", "GET /check/b", "POST /w/c", "GET /check/c", "GET /check/b")
}

func TestARetrysQuestionShowsTheEarlierWriteThatItWouldRepeatFirst(t *testing.T) {
	r := newRig(t)
	r.handle("/w/31", http.NotFound)
	failed := r.run(forEach("items: '{{ 1..31 }}'", postItem), runtime.Failed)
	run, err := r.Retry(t.Context(), failed.ID, runtime.Retry{Source: r.source(forEach("items: [30]", postItem))}, patience)
	r.must(err)
	if earlier := r.wantStatus(run, runtime.Waiting).Pending[0].Earlier; len(earlier) != 20 || earlier[0].Node != "e[29]/w" || len(run.Handoff.Earlier) != 30 {
		t.Errorf("it shows %d writes, the first of them %+v", len(earlier), earlier[0])
	}
}

func TestNestedScopesResumeFromAnyPartOfTheJournal(t *testing.T) {
	r := newRig(t)
	r.stopServing()
	r.publish("inner", document("w: {type: http, settings: {method: POST, url: '$R/w/{{ input }}'}}\nend: {type: output.response, settings: {value: '{{ input }}'}}", "in w", "w end"))
	id, err := r.Create(t.Context(), runtime.Start{Source: r.source(forEach("items: [a, b], result: '{{ nodes.l }}'",
		"q: {type: approval, settings: {message: m}}, l: {type: loop, settings: {until: index == 1, result: '{{ previous ?? \"\" }}{{ nodes.sub }}', "+
			"body: {nodes: {sub: {type: graph, settings: {graph: inner, input: '{{ item }}{{ index }}'}}}}}}", "q.approved l"))})
	r.must(err)
	_, _, err = r.agree(id, nil)
	r.must(err)
	row, journal, _, err := r.store.Journal(t.Context(), id, 0)
	r.must(err)
	for cut := 1; cut < len(journal); cut++ {
		sent, copied := len(r.requests()), fmt.Sprint("cut-", cut)
		r.must(r.store.CreateRun(t.Context(), store.Run{ID: copied, Document: row.Document, Status: "queued"}, nil, journal[:cut]))
		run, _, err := r.agree(copied, nil)
		r.must(err)
		left := len(slices.DeleteFunc(slices.Clone(journal[cut:]), func(e store.Event) bool { return e.Type != "effect.intended" }))
		if got := len(r.requests()) - sent; got != left || string(run.Output) != `["a0a1","b0b1"]` || len(run.Effects) != 4 {
			t.Errorf("cut after %s of %s: %d requests, want %d; the output is %s", journal[cut-1].Type, journal[cut-1].Step, got, left, run.Output)
		}
	}
}

// bulk answers every request with a large reply, and notes the most memory that is in use meanwhile.
type bulk struct {
	nodes.World
	size, every int
	requests    atomic.Int64
	mu          sync.Mutex
	peak        uint64
}

func heapInUse() uint64 {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func (b *bulk) HTTP(nodes.Site, *http.Request) (*http.Response, error) {
	if b.requests.Add(1)%int64(b.every) == 0 {
		b.mu.Lock()
		b.peak = max(b.peak, heapInUse())
		b.mu.Unlock()
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(strings.Repeat("x", b.size)))}, nil
}

// runBulk returns how far the heap grew in a run of this many items, each of which fetches size bytes.
func runBulk(ctx context.Context, tb testing.TB, items, size int) (run *runtime.Run, grownMiB float64) {
	db, err := store.Open(ctx, store.Options{Dir: tb.TempDir()})
	if err != nil {
		tb.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	world := &bulk{World: runtime.Live(nil), size: size, every: items / 4}
	engine := runtime.New(runtime.Config{Store: db, Types: builtin.Registry(), World: world})
	source := forEach(fmt.Sprintf("items: '{{ 1..%d }}', result: '{{ len(nodes.get.body) }}'", items), "get: {type: http, settings: {url: 'http://bulk.test'}}")
	before := heapInUse()
	id, err := engine.Create(ctx, runtime.Start{Source: []byte(source)})
	if err == nil {
		run, err = engine.Advance(ctx, id)
	}
	if err != nil || string(run.Output) != string(graph.JSON(slices.Repeat([]int{size}, items))) {
		tb.Fatalf("%v, %+v", err, run.Error)
	}
	return run, (float64(world.peak) - float64(before)) / (1 << 20)
}

func TestFinishedItemsLeaveMemory(t *testing.T) {
	run, grown := runBulk(t.Context(), t, 320, 100<<10) // Its journal has 64 MiB.
	if grown > 28 || len(run.Nodes) > 100 {
		t.Errorf("the heap grew by %.0f MiB, and the run shows %d nodes", grown, len(run.Nodes))
	}
}

func BenchmarkForEach(b *testing.B) {
	for _, items := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			for b.Loop() {
				_, grown := runBulk(b.Context(), b, items, 10<<10)
				b.ReportMetric(grown, "heap-MiB")
			}
		})
	}
}
