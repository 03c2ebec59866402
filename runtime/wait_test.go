package runtime_test

import (
	"testing"
	"time"

	"tenon/runtime"
)

func TestAWaitOfDaysOutlastsRestartsAndHoldsNoWorker(t *testing.T) {
	r, o := officeRig(t, time.Now())
	id, err := r.Create(t.Context(), runtime.Start{Source: r.source(document(
		"pause: {type: wait, settings: {for: 3d}}\nw: {type: http, settings: {method: POST, url: $R/w}}", "in pause", "pause w"))})
	r.must(err)
	due := o.now.Add(72 * time.Hour).Truncate(time.Microsecond)
	for _, now := range []time.Time{o.now, due.Add(-time.Second)} {
		o.now = now
		run, err := r.Advance(t.Context(), id)
		if r.must(err); !r.wantStatus(run, runtime.Waiting).WakesAt.Equal(due) || len(o.acts) > 0 {
			t.Fatalf("it wakes at %v, want %v, and has done %q", run.WakesAt, due, o.acts)
		}
	}
	o.now = due
	run, err := r.Advance(t.Context(), id)
	r.must(err)
	r.wantEffects(r.wantStatus(run, runtime.Succeeded), "w delivered")
}

// The run began on a clock that was an hour behind, so its time has come when the server starts.
func TestAServerWakesARunWhoseWaitIsOver(t *testing.T) {
	r, _ := officeRig(t, time.Now().Add(-time.Hour))
	id, err := r.Create(t.Context(), runtime.Start{Source: r.source(document("pause: {type: wait, settings: {for: 1h}}", "in pause"))})
	r.must(err)
	run, err := r.Advance(t.Context(), id)
	r.must(err)
	r.wantStatus(run, runtime.Waiting)
	r.restart()
	r.until(id, func(run *runtime.Run) bool { return run.Status == runtime.Succeeded })
}

func TestAnApprovalExpiresWhileAnotherBranchRuns(t *testing.T) {
	r := newRig(t)
	r.hold("/slow")
	id := r.begin(document("get: {type: http, settings: {url: $R/slow}}\nq: {type: approval, settings: {message: m, timeout: 10ms}}", "in get", "in q"))
	run := r.until(id, func(run *runtime.Run) bool { return run.Nodes["q"].Port == "timeout" })
	if run.Nodes["get"].Status != runtime.Running {
		t.Errorf("it expired only once the read was %s", run.Nodes["get"].Status)
	}
}

func TestAFormRefusesValuesThatDoNotFit(t *testing.T) {
	r := newRig(t)
	run := r.run(document("q: {type: approval, settings: {message: m, fields: [{name: n, type: integer, required: true}]}}", "in q"), runtime.Waiting)
	for _, args := range []string{"", `{"n": "7"}`, `{"n": 7, "other": 1}`, `[7]`} {
		r.wantCode(r.decide(run, runtime.Approve, args), "invalid_decision")
	}
	r.must(r.decide(run, runtime.Approve, `{"n": 7}`))
	if got := r.rest(run.ID, runtime.Succeeded).Nodes["q"].Result; string(got) != `{"decision":"approved","approved":true,"fields":{"n":7},"reason":"","by":"tester"}` {
		t.Errorf("the result is %s", got)
	}
}
