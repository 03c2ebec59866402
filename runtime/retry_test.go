package runtime_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
	"tenon/store"
)

func (r *rig) retry(old *runtime.Run, request runtime.Retry, want runtime.Status) *runtime.Run {
	r.t.Helper()
	run, err := r.Retry(r.t.Context(), old.ID, request, patience)
	r.must(err)
	return r.wantStatus(run, want)
}

func (r *rig) refusedRetry(old *runtime.Run, request runtime.Retry, code string) {
	r.t.Helper()
	_, err := r.Retry(r.t.Context(), old.ID, request, 0)
	r.wantCode(err, code)
}

// record is all that is stored of a run, and all that is shown of it.
func (r *rig) record(id string) string {
	row, events, inbox, err := r.store.Journal(r.t.Context(), id, 0)
	r.must(err)
	run, err := r.Get(r.t.Context(), id, 0)
	r.must(err)
	all, err := json.Marshal([]any{row, events, inbox, run})
	r.must(err)
	return string(all)
}

// charging writes, reads, and writes again.
var charging = document(`
	charge: {type: http, settings: {method: POST, url: $R/charge, body: '{{ input?.n }}'}}
	check: {type: http, settings: {url: $R/check, retries: 0}}
	ship: {type: http, settings: {method: POST, url: $R/ship, body: '{{ input?.n }}'}}`,
	"in charge", "charge check", "check ship")

func TestARetryGoesOnFromTheCallThatFailed(t *testing.T) {
	r := newRig(t)
	r.handle("/check", answering(503, 200))
	old := r.run(charging, runtime.Failed)
	before := r.record(old.ID)

	run := r.retry(old, runtime.Retry{}, runtime.Succeeded)
	r.wantRequests("POST /charge null", "GET /check", "GET /check", "POST /ship null")
	r.wantEffects(run, "charge delivered", "ship delivered")
	if !run.Effects[0].Carried || run.Effects[1].Carried || !run.Nodes["charge"].Carried || run.Nodes["check"].Carried {
		t.Errorf("what was carried is not marked: %+v %+v", run.Effects, run.Nodes)
	}
	if h := run.Handoff; *run.RetryOf != old.ID || h.Strategy != "resume" || h.Diagnosis.Node != "check" || h.Digest == "" || len(h.Earlier)+len(h.Limitations) != 0 {
		t.Errorf("the handoff is %+v", h)
	}
	if r.record(old.ID) != before {
		t.Error("the old run changed")
	}
	r.refusedRetry(run, runtime.Retry{}, "not_failed")
}

func TestAnAgentsRetryRepeatsOnlyItsFailedCall(t *testing.T) {
	r := newRig(t, calls("note", "{}"), modeltest.Reply{Status: 500}, modeltest.Reply{Text: "Noted."})
	run, err := r.Start(t.Context(), runtime.Start{Conversation: "c", Source: r.source(document(`
		a: {type: agent, settings: {model: m/x, prompt: hi, provider_retries: 0}}
		note: {type: http, settings: {description: d, method: POST, url: $R/note, approval: never}}`, "in a", "note a.tools"))}, patience)
	r.must(err)
	run = r.retry(r.wantStatus(run, runtime.Failed), runtime.Retry{}, runtime.Succeeded)

	r.wantRequests("POST /note")
	if sent := r.model.Requests(); len(sent) != 3 || string(sent[2].Body) != string(sent[1].Body) {
		t.Errorf("the model got %d requests, or the last is not the one that failed", len(sent))
	}
	if run.Usage.InputTokens != modeltest.InputTokens || run.Summary.Agents[0].Iterations != 2 {
		t.Errorf("the retry should pay for one response of two, got %+v %+v", run.Usage, run.Summary)
	}
	if said, _, _ := r.Memories(t.Context(), store.MemoryFilter{Graph: "g", RunID: run.ID}); len(said) != 3 {
		t.Errorf("the retry's turn should have its request, call and answer, got %d pieces", len(said))
	}
}

func TestRetryClickedManyTimesMakesOneRun(t *testing.T) {
	r := newRig(t)
	r.handle("/check", answering(503, 200))
	old := r.run(charging, runtime.Failed)
	var wg sync.WaitGroup
	ids := make([]string, 6)
	for i := range ids {
		wg.Go(func() {
			if run, err := r.Retry(t.Context(), old.ID, runtime.Retry{}, patience); err == nil {
				ids[i] = run.ID
			}
		})
	}
	wg.Wait()
	if d, _ := r.Diagnose(t.Context(), old.ID); len(slices.Compact(ids)) != 1 || ids[0] == "" || d.RetriedBy != ids[0] || r.count("POST /ship null") != 1 {
		t.Errorf("got the runs %q and the requests %v", ids, r.requests())
	}
	r.refusedRetry(old, runtime.Retry{StartOver: true}, "already_retried")
}

func TestNewInputCarriesNothingOver(t *testing.T) {
	r := newRig(t)
	r.handle("/check", answering(404, 200))
	old, err := r.Start(t.Context(), runtime.Start{Source: r.source(charging), Input: []byte(`{"n": "old-input"}`)}, patience)
	r.must(err)

	// The old charge went out, so each new write is shown it first.
	run := r.retry(old, runtime.Retry{Input: []byte(`{"n": "new-input"}`)}, runtime.Waiting)
	for _, node := range []string{"charge", "ship"} {
		if p := run.Pending[0]; p.Node != node || len(p.Earlier) != 1 || p.Earlier[0].Run != old.ID || p.Earlier[0].Status != runtime.EffectDelivered {
			t.Fatalf("pending: %+v", p)
		}
		r.must(r.decide(run, runtime.Approve, ""))
		run, err = r.Get(t.Context(), run.ID, patience)
		r.must(err)
	}
	r.wantRequests(`POST /charge "old-input"`, "GET /check", `POST /charge "new-input"`, "GET /check", `POST /ship "new-input"`)
	events, _ := r.Events(t.Context(), run.ID, 0)
	if journal, _ := json.Marshal(events); r.wantStatus(run, runtime.Succeeded).Handoff.Strategy != "new_input" || strings.Contains(string(journal), "old-input") {
		t.Errorf("the retry's journal is %s", journal)
	}
}

func TestAChangedNodeRunsAnewWithAllThatFollowsIt(t *testing.T) {
	r := newRig(t)
	r.handle("/ship", answering(422, 200))
	old := r.run(charging, runtime.Failed)
	run := r.retry(old, runtime.Retry{Source: r.source(strings.Replace(charging, "$R/check", "$R/check2", 1))}, runtime.Succeeded)
	r.wantRequests("POST /charge null", "GET /check", "POST /ship null", "GET /check2", "POST /ship null")
	if h := run.Handoff; h.Strategy != "new_version" || !slices.Equal(h.Changes, []string{"check has other settings"}) {
		t.Errorf("the handoff is %+v", h)
	}
}

func TestDoubtHoldsEveryWriteOfTheChain(t *testing.T) {
	r := newRig(t)
	r.handle("/w", answering(500, 200))
	first := r.run(strings.Replace(posting("on_doubt: fail"), "'{{ now() }}'", "1", 1), runtime.Failed)

	second := r.retry(first, runtime.Retry{}, runtime.Waiting)
	r.must(r.Cancel(t.Context(), second.ID, "tester"))
	third := r.retry(r.rest(second.ID, runtime.Cancelled), runtime.Retry{}, runtime.Waiting)
	if p := third.Pending[0]; len(p.Earlier) != 1 || p.Earlier[0].Run != first.ID || !strings.Contains(p.Reason, "in doubt") {
		t.Errorf("pending: %+v", p)
	}
	r.wantRepeats(1)
	r.must(r.decide(third, runtime.Approve, ""))
	r.rest(third.ID, runtime.Succeeded)
	r.wantRepeats(2)
}

func TestALastingFailureNeedsAChangeOrNewEvidence(t *testing.T) {
	r := newRig(t)
	r.connect()
	r.handle("/check", answering(http.StatusUnauthorized))
	run := r.run(strings.Replace(charging, "retries: 0", "connection: shop", 1), runtime.Failed)
	r.refusedRetry(run, runtime.Retry{}, "stale_evidence")
	r.refusedRetry(run, runtime.Retry{Input: []byte("null")}, "stale_evidence")
	r.refusedRetry(run, runtime.Retry{StartOver: true, Evidence: []string{" "}}, "stale_evidence")

	run = r.retry(run, runtime.Retry{Evidence: []string{"The key was renewed."}}, runtime.Failed)
	r.refusedRetry(run, runtime.Retry{Evidence: []string{"the key  was renewed. "}}, "stale_evidence")

	// Another version may run, but going back to the one that failed is no change.
	first, _ := r.store.Run(t.Context(), run.ID)
	source, _ := r.store.Document(t.Context(), first.Document)
	run = r.retry(run, runtime.Retry{Source: []byte(strings.Replace(string(source), "/ship", "/ship2", 1))}, runtime.Failed)
	r.refusedRetry(run, runtime.Retry{Source: source}, "stale_evidence")

	r.handle("/check", nil)
	r.must(r.connections.Save(t.Context(), "shop", nodes.Connection{Type: "http", BaseURL: r.receiver.URL, APIKey: "a-key-that-works"}))
	if run = r.retry(run, runtime.Retry{}, runtime.Succeeded); !slices.Equal(run.Handoff.Changes, []string{"a connection has changed"}) || r.count("POST /charge null") != 1 {
		t.Errorf("got %v after %v", run.Handoff.Changes, r.requests())
	}
}

func TestALoweredBarStaysListedDownTheChain(t *testing.T) {
	says := modeltest.Reply{Text: "Hi."}
	r := newRig(t, says, says)
	r.handle("/r", answering(503, 200))
	judged := func(settings string) string {
		return document("a: {type: agent, settings: {model: m/x, prompt: hi, max_retries: 0, "+settings+"}}\nr: {type: http, settings: {url: $R/r, retries: 0}}", "in a", "a r")
	}
	run := r.run(judged("guards: [{at: after_model, pii: email}], judge: {criteria: [{name: half, rule: 0.5}, {name: never, rule: false}]}"), runtime.Failed)
	run = r.retry(run, runtime.Retry{Source: r.source(judged("judge: {threshold: 0.4, criteria: [{name: half, rule: 0.5}]}"))}, runtime.Failed)
	run = r.retry(run, runtime.Retry{}, runtime.Succeeded)
	want := []string{
		"a: a guard at after_model was removed or changed",
		"a: the criterion never was removed or changed",
		"a: the judge's threshold was lowered from 0.7 to 0.4",
	}
	if !slices.Equal(run.Handoff.Limitations, want) {
		t.Errorf("got %q", run.Handoff.Limitations)
	}
}

func TestAHandledFailureIsTriedAgainUnlessItWasActedOn(t *testing.T) {
	alerting := document(`
		get: {type: http, settings: {url: $R/get, retries: 0}}
		alert: {type: output.webhook, settings: {url: $R/alert}}
		last: {type: http, settings: {url: $R/last, retries: 0}}`, "in get", "get.error alert", "alert last", "get last")
	for failing, want := range map[string][]string{
		"/alert": {"GET /get", "POST /alert", "GET /get", "GET /last"},
		"/last":  {"GET /get", "POST /alert", "GET /last", "GET /last"},
	} {
		r := newRig(t)
		r.handle("/get", answering(503, 200))
		r.handle(failing, answering(404, 200))
		r.retry(r.run(alerting, runtime.Failed), runtime.Retry{Evidence: []string{"It is there now."}}, runtime.Succeeded)
		r.wantRequests(want...)
	}
}

func TestARetryHasItsWholeTimeout(t *testing.T) {
	r := newRig(t, calls("look", "{}"), modeltest.Reply{Status: 500}, modeltest.Reply{Text: "Seen."})
	old := r.run(document(`
		a: {type: agent, settings: {model: m/x, prompt: hi, provider_retries: 0, timeout: 1h}}
		look: {type: http, settings: {description: d, url: $R/look}}`, "in a", "look a.tools"), runtime.Failed)

	// The same run, had its first response taken all of the agent's time.
	row, journal, _, err := r.store.Journal(t.Context(), old.ID, 0)
	r.must(err)
	at := slices.IndexFunc(journal, func(e store.Event) bool { return e.Type == "model.responded" })
	journal[at].Data = regexp.MustCompile(`"took_ms":\d+`).ReplaceAll(journal[at].Data, []byte(`"took_ms":3600000`))
	row.ID = "slow"
	r.must(r.store.CreateRun(t.Context(), row, nil, journal))
	r.retry(r.rest("slow", runtime.Failed), runtime.Retry{}, runtime.Succeeded)
}
