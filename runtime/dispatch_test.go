package runtime_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"tenon/runtime"
	"tenon/store"
)

// queue starts a run of the named graph that posts to a path.
func (r *rig) queue(graph, path string) (*runtime.Run, error) {
	source := r.source(document("w: {type: http, settings: {method: POST, url: $R"+path+"}}", "in w"))
	return r.Start(r.t.Context(), runtime.Start{Graph: graph, Source: source}, 0)
}

func (r *rig) mustQueue(graph, path string) string {
	r.t.Helper()
	run, err := r.queue(graph, path)
	r.must(err)
	return run.ID
}

func TestPastTheLimitsRunsQueueFairlyAndThenAreRefused(t *testing.T) {
	r := newRig(t)
	r.maxRunning, r.maxQueued = 1, 3
	r.restart()
	arrived, release := r.hold("/first")
	ids := []string{r.mustQueue("busy", "/first")}
	<-arrived
	for i := range 3 {
		ids = append(ids, r.mustQueue("busy", fmt.Sprint("/busy", i)))
	}
	_, err := r.queue("busy", "/refused")
	r.wantCode(err, "queue_full")
	ids = append(ids, r.mustQueue("quiet", "/quiet"))

	cancelled := r.mustQueue("quiet", "/cancelled")
	r.must(r.Cancel(t.Context(), cancelled, "tester"))
	r.rest(cancelled, runtime.Cancelled)

	release()
	for _, id := range ids {
		r.rest(id, runtime.Succeeded)
	}
	// The graphs take turns. Which begins depends on whether a job or a pull brought the first run.
	if r.requests()[1].line == "POST /quiet" {
		r.wantRequests("POST /first", "POST /quiet", "POST /busy0", "POST /busy1", "POST /busy2")
	} else {
		r.wantRequests("POST /first", "POST /busy0", "POST /quiet", "POST /busy1", "POST /busy2")
	}
	r.rest(r.mustQueue("busy", "/again"), runtime.Succeeded)
}

func TestAGraphAtItsLimitHoldsUpNoOther(t *testing.T) {
	r := newRig(t)
	r.database.GraphLimits = map[string]int{"limited": 1}
	r.restart()
	arrived, release := r.hold("/first")
	r.mustQueue("limited", "/first")
	<-arrived
	second := r.mustQueue("limited", "/second")
	r.rest(r.mustQueue("free", "/free"), runtime.Succeeded)
	r.wantRequests("POST /first", "POST /free")
	release()
	r.rest(second, runtime.Succeeded)
}

func TestRunsWhoseJobsDiedWithAWorkerGoOn(t *testing.T) {
	r := newRig(t)
	r.lease = time.Second
	r.stopServing()
	queued := r.mustQueue("g", "/w")
	source := []byte(document(""))
	r.must(r.store.CreateRun(t.Context(), store.Run{ID: "asleep", Document: store.Digest(source), Status: "running", Epoch: 1}, source,
		[]store.Event{{Seq: 1, Type: "run.started", Data: []byte(`{"input":{}}`)}}))
	r.must(r.store.Append(t.Context(), store.Commit{RunID: "asleep", Epoch: 1, Status: "waiting", WakeAt: new(time.Now().Add(-time.Minute))}))

	working, die := context.WithCancel(t.Context())
	taken := make(chan store.Job, 2)
	go func() {
		<-taken
		<-taken
		die()
	}()
	r.must(r.store.Work(working, func(_ context.Context, job store.Job) error {
		taken <- job
		return nil
	}))

	r.restart()
	r.rest(queued, runtime.Succeeded)
	r.until("asleep", func(run *runtime.Run) bool { return run.Status == runtime.Succeeded })
}

func TestADamagedJournalFailsItsRunAndStillShows(t *testing.T) {
	r := newRig(t)
	source := r.source(posting(""))
	r.must(r.store.CreateRun(t.Context(), store.Run{ID: "damaged", Document: store.Digest(source), Status: "queued"}, source, []store.Event{
		{Seq: 1, Type: "run.started", Data: []byte(`{"input":{"a":1}}`)},
		{Seq: 2, Type: "node.finished", Node: "in", Step: "in", Data: []byte(`{"resu`)},
	}))
	run := r.rest("damaged", runtime.Failed)
	if r.wantCode(run.Error, "internal"); string(run.Input) != `{"a":1}` {
		t.Errorf("the input is %s", run.Input)
	}
	r.run(document(""), runtime.Succeeded)
	r.wantRequests()
}

func TestNamesThatNoIndexCanHoldAreRefused(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"a\x00", "\xff", strings.Repeat("x", 256)} {
		for _, s := range []runtime.Start{{User: name}, {Conversation: name}, {IdempotencyKey: name}} {
			s.Source = []byte(document(""))
			_, err := r.Start(t.Context(), s, 0)
			r.wantCode(err, "invalid_request")
		}
		_, err := r.Get(t.Context(), name, 0)
		r.wantCode(err, "not_found")
		r.wantCode(r.Cancel(t.Context(), name, "tester"), "not_found")
	}
}
