package runtime_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

const twoWritesAndARead = `
	w: {type: http, settings: {method: POST, url: $R/w}}
	next: {type: http, settings: {method: POST, url: $R/next}}
	r: {type: http, settings: {url: $R/r}}`

func (r *rig) count(line string) (n int) {
	for _, request := range r.requests() {
		if request.line == line {
			n++
		}
	}
	return n
}

func TestCancelStopsReadsAndLetsWritesFinish(t *testing.T) {
	r := newRig(t)
	writing, release := r.hold("/w")
	reading, _ := r.hold("/r")
	id := r.begin(document(twoWritesAndARead, "in w", "w next", "in r"))
	<-writing
	<-reading
	r.must(r.Cancel(t.Context(), id, "tester"))
	r.must(r.Cancel(t.Context(), id, "tester"))
	release()

	run := r.rest(id, runtime.Cancelled)
	if r.wantEffects(run, "w delivered"); run.Nodes["r"].Status != runtime.Cancelled || r.count("POST /next") != 0 {
		t.Errorf("got %v and %v", run.Nodes, r.requests())
	}
}

func TestCancelEndsAWaitingRun(t *testing.T) {
	r := newRig(t)
	run := r.run(posting("approval: always"), runtime.Waiting)
	r.must(r.Cancel(t.Context(), run.ID, "tester"))
	r.wantCode(r.decide(run, runtime.Approve, ""), "run_ended")
	r.wantEffects(r.rest(run.ID, runtime.Cancelled))
	r.wantRequests()
}

func TestAnEndedRunCannotBeCancelled(t *testing.T) {
	r := newRig(t)
	run := r.run(posting(""), runtime.Succeeded)
	r.wantCode(r.Cancel(t.Context(), run.ID, "tester"), "run_ended")
	r.wantCode(r.Cancel(t.Context(), "nothing", "tester"), "not_found")
	r.rest(run.ID, runtime.Succeeded)
}

func TestAFailureWaitsForWritesInFlight(t *testing.T) {
	r := newRig(t)
	writing, release := r.hold("/w")
	r.handle("/r", func(w http.ResponseWriter, _ *http.Request) {
		<-writing
		w.WriteHeader(http.StatusNotFound)
	})
	id := r.begin(document(twoWritesAndARead, "in w", "w next", "in r"))
	r.wantStatus(r.until(id, func(run *runtime.Run) bool { return run.Nodes["r"].Status == runtime.Failed }), runtime.Running)
	release()

	run := r.rest(id, runtime.Failed)
	r.wantCode(run.Error, "http_status")
	r.wantEffects(run, "w delivered")
}

func TestShutdownFinishesWritesAndHandsRunsOn(t *testing.T) {
	r := newRig(t)
	writing, release := r.hold("/w")
	reading := make(chan struct{})
	r.handle("/r", func(_ http.ResponseWriter, req *http.Request) {
		close(reading)
		<-req.Context().Done() // The shutdown has begun.
		release()
	})
	id := r.begin(document(twoWritesAndARead, "in w", "w next", "in r"))
	<-writing
	<-reading
	r.handle("/r", nil)
	r.restart()

	r.wantEffects(r.rest(id, runtime.Succeeded), "w delivered", "next delivered")
	if r.count("POST /w") != 1 || r.count("POST /next") != 1 || r.count("GET /r") != 2 {
		t.Errorf("got %v", r.requests())
	}
}

func TestACallerWhoHangsUpDoesNotStopTheRun(t *testing.T) {
	r := newRig(t)
	ctx, hangUp := context.WithCancel(t.Context())
	gone := make(chan struct{})
	r.handle("/w", func(http.ResponseWriter, *http.Request) {
		hangUp()
		<-gone
	})
	_, _ = r.Start(ctx, runtime.Start{Source: r.source(document(twoWritesAndARead, "in w", "w r", "r next"))}, patience)
	close(gone)
	runs, _, err := r.List(t.Context(), store.RunFilter{})
	r.must(err)
	r.wantEffects(r.rest(runs[0].ID, runtime.Succeeded), "w delivered", "next delivered")
}

func TestAToolThatOutlastsTheLeaseRunsOnce(t *testing.T) {
	r := newRig(t)
	r.lease = 60 * time.Millisecond
	r.restart()
	writing, release := r.hold("/w")
	id := r.begin(posting(""))
	<-writing

	// A run that no one renews is the clock: when the sweep has resumed it, this run's first lease has passed too.
	r.rest(r.orphan(), runtime.Succeeded)
	release()
	r.wantEffects(r.rest(id, runtime.Succeeded), "w delivered")
	r.wantRepeats(1)
}

// orphan stores a run whose worker is gone, with a lease that is about to lapse.
func (r *rig) orphan() string {
	source := []byte(document(""))
	run := store.Run{ID: "orphan", Document: store.Digest(source), Status: "running", Epoch: 1, Lease: 3 * r.lease}
	r.must(r.store.CreateRun(r.t.Context(), run, source, []store.Event{{Seq: 1, Type: "run.started", Data: []byte(`{"input":{}}`)}}))
	return run.ID
}

func TestAWorkerThatLostItsRunStartsNoWrite(t *testing.T) {
	r := newRig(t)
	// Without Serve it renews no lease, like a worker that is frozen. Its first has lapsed already.
	frozen := runtime.New(runtime.Config{Store: r.store, Types: builtin.Registry(), World: runtime.Live(r.connections), Lease: -time.Second})
	r.stopServing()
	id, err := frozen.Create(t.Context(), runtime.Start{Source: r.source(document(twoWritesAndARead, "in r", "r w", "w next"))})
	r.must(err)
	reading, thaw := r.hold("/r")
	lost := make(chan error)
	go func() {
		_, err := frozen.Advance(t.Context(), id)
		lost <- err
	}()
	<-reading

	r.handle("/r", nil)
	r.must(r.store.RequeueLapsed(t.Context(), nil))
	run, err := r.Advance(t.Context(), id)
	r.must(err)
	r.wantStatus(run, runtime.Succeeded)
	before, _ := r.Events(t.Context(), id, 0)

	if thaw(); <-lost == nil {
		t.Error("the frozen worker should learn that it lost the run")
	}
	if after, _ := r.Events(t.Context(), id, 0); len(after) != len(before) {
		t.Error("the journal of an ended run grew")
	}
	r.wantRequests("GET /r", "GET /r", "POST /w", "POST /next")
}
