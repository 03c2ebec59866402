package runtime_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
)

func TestAWaitingRunSurvivesARestart(t *testing.T) {
	r := newRig(t, calls("look", "{}"), calls("send", `{"text":"Done."}`))
	run := r.run(replying(""), runtime.Waiting)
	if p := run.Pending[0]; p.Node != "send" || !strings.Contains(string(p.Preview), `"body":{"text":"Done."}`) || run.Nodes["a"].Status != runtime.Waiting {
		t.Errorf("pending: %+v, nodes: %v", p, run.Nodes)
	}
	r.restart()
	r.must(r.decide(run, runtime.Approve, ""))

	run = r.rest(run.ID, runtime.Succeeded)
	r.wantRequests("GET /look", `POST /reply {"text":"Done."}`)
	r.wantEffects(run, "send delivered", "out superseded")
	if out := run.Nodes["out"]; out.Owner != "send" || string(out.Result) != string(run.Nodes["send"].Result) {
		t.Errorf("the output should name its owner and pass the receipt on, got %+v", out)
	}
	if calls := len(r.model.Requests()); calls != 2 || run.Usage.InputTokens != 2*modeltest.InputTokens {
		t.Errorf("the replay made a call again: %d calls, usage %v", calls, run.Usage)
	}
}

func TestTheFirstDecisionWins(t *testing.T) {
	r := newRig(t, calls("send", `{"text":"Once."}`))
	run := r.run(replying(""), runtime.Waiting)
	var wg sync.WaitGroup
	errs := make([]error, 8)
	for i := range errs {
		wg.Go(func() { errs[i] = r.decide(run, runtime.Approve, "") })
	}
	wg.Wait()
	won := 0
	for _, err := range errs {
		if err == nil {
			won++
		} else {
			r.wantCode(err, "already_decided")
		}
	}
	if r.rest(run.ID, runtime.Succeeded); won != 1 {
		t.Errorf("%d decisions won", won)
	}
	r.wantRequests(`POST /reply {"text":"Once."}`)
}

func TestEditedArgumentsAreCheckedAndThenAreTheCalls(t *testing.T) {
	r := newRig(t, calls("send", `{"text":"Rude."}`))
	run := r.run(replying(""), runtime.Waiting)
	r.wantCode(r.decide(run, runtime.Approve, `{"text": 7}`), "invalid_decision")
	r.wantCode(r.decide(run, runtime.Resend, ""), "invalid_decision")
	r.must(r.decide(run, runtime.Approve, `{"text": "Kind."}`))

	if run = r.rest(run.ID, runtime.Succeeded); string(run.Output) != `"Kind."` {
		t.Errorf("the agent's text is %s", run.Output)
	}
	r.wantRequests(`POST /reply {"text":"Kind."}`)
}

func TestAnEditThatCannotBeRenderedIsAskedAgain(t *testing.T) {
	r := newRig(t, calls("send", `{"text":"a"}`))
	run := r.run(strings.Replace(replying(""), "POST, url: $R/reply", "POST, url: '$R/{{ args.text }}'", 1), runtime.Waiting)
	r.must(r.decide(run, runtime.Approve, `{"text": ".."}`))
	if run = r.rest(run.ID, runtime.Waiting); !strings.Contains(run.Pending[0].Reason, "would name another resource") {
		t.Errorf("asked again because: %s", run.Pending[0].Reason)
	}
	r.wantRequests()
}

func TestAnApprovalBindsTheConnectionsRevision(t *testing.T) {
	r := newRig(t, calls("send", `{"text":"Hi."}`))
	save := func(key string) {
		r.must(r.connections.Save(t.Context(), "desk", nodes.Connection{Type: "http", BaseURL: r.receiver.URL, APIKey: key}))
	}
	save("the-first-key")
	run := r.run(replying("connection: desk"), runtime.Waiting)
	save("the-second-key")
	r.must(r.decide(run, runtime.Approve, ""))

	run = r.rest(run.ID, runtime.Waiting)
	if r.wantRequests(); !strings.Contains(run.Pending[0].Reason, "changed") {
		t.Errorf("asked again because: %s", run.Pending[0].Reason)
	}
	r.must(r.decide(run, runtime.Approve, ""))
	r.rest(run.ID, runtime.Succeeded)
	if got := r.requests(); len(got) != 1 || got[0].header.Get("Authorization") != "Bearer the-second-key" {
		t.Errorf("got %v", got)
	}
}

func TestAnApprovalExpiresWithNoOneAsking(t *testing.T) {
	r := newRig(t)
	id := r.begin(posting("approval: always, approval_timeout: 200ms"))
	run := r.until(id, func(run *runtime.Run) bool { return run.Status.Ended() })
	if r.wantCode(run.Error, "rejected"); !strings.Contains(run.Error.Message, "approval_timeout") {
		t.Errorf("got %s", run.Error.Message)
	}
	r.wantRequests()
}

const askingBesideARead = `
	w: {type: http, settings: {method: POST, url: $R/w, approval: always}}
	slow: {type: http, settings: {url: $R/slow}}`

func isAsking(run *runtime.Run) bool { return len(run.Pending) > 0 }

func TestADecisionIsTakenWhileAnotherBranchRuns(t *testing.T) {
	r := newRig(t)
	_, release := r.hold("/slow")
	run := r.until(r.begin(document(askingBesideARead, "in w", "in slow")), isAsking)
	r.must(r.decide(r.wantStatus(run, runtime.Running), runtime.Approve, ""))
	r.wantStatus(r.until(run.ID, func(run *runtime.Run) bool { return run.Nodes["w"].Status == runtime.Succeeded }), runtime.Running)
	release()
	r.wantEffects(r.rest(run.ID, runtime.Succeeded), "w delivered")
}

func TestAFailureElsewhereClosesAnApproval(t *testing.T) {
	r := newRig(t)
	fail := make(chan struct{})
	r.handle("/slow", func(w http.ResponseWriter, _ *http.Request) {
		<-fail
		w.WriteHeader(http.StatusNotFound)
	})
	asking := r.until(r.begin(document(askingBesideARead, "in w", "in slow")), isAsking)
	close(fail)

	run := r.rest(asking.ID, runtime.Failed)
	if run.Error.Node != "slow" || len(run.Pending) != 0 || run.Nodes["w"].Status != runtime.Cancelled {
		t.Errorf("got %+v", run)
	}
	r.wantCode(r.decide(asking, runtime.Approve, ""), "run_ended")
	r.wantRequests("GET /slow")
}
