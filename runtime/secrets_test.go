package runtime_test

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"

	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
)

const actingGraph = "w: {type: http, settings: {connection: c, method: POST, url: $R/w, "

func (r *rig) startAs(document string, secrets map[string]string, key string) (*runtime.Run, error) {
	return r.Start(r.t.Context(), runtime.Start{Source: r.source(document), Secrets: secrets, IdempotencyKey: key}, patience)
}

func (r *rig) runAs(document, token string, want runtime.Status) *runtime.Run {
	r.t.Helper()
	run, err := r.startAs(document, map[string]string{"c": token}, "")
	r.must(err)
	return r.wantStatus(run, want)
}

func (r *rig) wantBearers(want ...string) {
	r.t.Helper()
	var got []string
	for _, request := range r.requests() {
		got = append(got, strings.TrimPrefix(request.header.Get("Authorization"), "Bearer "))
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the receiver got the tokens %q, want %q", got, want)
	}
}

func (r *rig) wantSealed(id string, kept bool) {
	r.t.Helper()
	row, err := r.store.Run(r.t.Context(), id)
	if r.must(err); (len(row.Secrets) > 0) != kept || bytes.Contains(row.Secrets, []byte("hush-")) {
		r.t.Errorf("the %s run has the secrets %q", row.Status, row.Secrets)
	}
	r.journalWithout(id, "hush-")
}

func (r *rig) approveToEnd(run *runtime.Run) *runtime.Run {
	r.t.Helper()
	r.must(r.decide(run, runtime.Approve, ""))
	return r.until(run.ID, func(run *runtime.Run) bool { return run.Status.Ended() })
}

func TestARunsSecretsStandInUntilItEnds(t *testing.T) {
	t.Parallel()
	r := newRig(t, modeltest.Reply{Text: "Done."})
	r.handle("/w", echoRequest)
	r.must(r.connections.Save(t.Context(), "c", nodes.Connection{Type: "http", BaseURL: r.receiver.URL, APIKey: "the-shop's"}))
	asking := document(actingGraph+"approval: always}}\na: {type: agent, settings: {model: m/x, prompt: hi}}", "in w", "w a")
	run, err := r.startAs(asking, map[string]string{"c": "hush-user\n", "m": "hush-model"}, "once")
	r.must(err)
	r.wantSealed(run.ID, true)
	repeat, err := r.startAs(asking, map[string]string{"c": "hush-newer", "m": "hush-model"}, "once")
	if r.must(err); repeat.ID != run.ID {
		t.Error("a repeat with a newer token made another run")
	}
	_, err = r.startAs(asking, nil, "once")
	r.wantCode(err, "idempotency_mismatch")
	cancelled, moved := r.runAs(asking, "hush-other", runtime.Waiting), r.runAs(asking, "hush-other", runtime.Waiting)
	r.run(document(actingGraph+"}}", "in w"), runtime.Succeeded)

	r.restart()
	r.wantStatus(r.approveToEnd(run), runtime.Succeeded)
	r.wantSealed(run.ID, false)
	if got := r.model.Requests()[0].Header.Get("Authorization"); got != "Bearer hush-model" {
		t.Errorf("the model was sent %q", got)
	}
	r.must(r.Cancel(t.Context(), cancelled.ID, "tester"))
	r.until(cancelled.ID, func(run *runtime.Run) bool { return run.Status == runtime.Cancelled })
	r.wantSealed(cancelled.ID, false)

	r.must(r.connections.Save(t.Context(), "c", nodes.Connection{Type: "http", BaseURL: r.receiver.URL + "/v2"}))
	r.wantFailure(r.approveToEnd(moved), "secret_required", "another address")
	r.wantBearers("the-shop's", "hush-user")
}

func TestARunsSecretsFollowItToAnotherServer(t *testing.T) {
	t.Parallel()
	a, join := pair(t)
	a.must(a.connections.Save(t.Context(), "c", nodes.Connection{Type: "http", BaseURL: a.receiver.URL, Auth: nodes.Auth{PerRun: true}}))
	run := a.runAs(document(actingGraph+"approval: always}}", "in w"), "hush-user", runtime.Waiting)
	a.stopServing()
	b := join()
	b.wantStatus(b.approveToEnd(run), runtime.Succeeded)
	a.wantBearers("hush-user")
}

func TestSecretsAreCheckedAtTheStartAndNeededAgainByARetry(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	write := document(actingGraph+"}}", "in w")
	r.must(r.connections.Save(t.Context(), "c", nodes.Connection{Type: "http", BaseURL: r.receiver.URL, Auth: nodes.Auth{PerRun: true}}))
	_, err := r.startAs(write, nil, "")
	r.wantCode(err, "secret_required")
	for _, secrets := range []map[string]string{{"c": "t", "m": "t"}, {"hush-a": "c"}, {"c": " "}, {"c": "hush-\r\nX: y"}, {"c": strings.Repeat("x", 16<<10+1)}} {
		_, err := r.startAs(write, secrets, "")
		if r.wantCode(err, "invalid_secret"); err != nil && strings.Contains(err.Error(), "hush-") {
			t.Errorf("the refusal quotes the secret: %v", err)
		}
	}

	r.must(r.connections.Save(t.Context(), "c", nodes.Connection{Type: "http", BaseURL: r.receiver.URL, APIKey: "the-shop's"}))
	r.handle("/w", func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Authorization") == "Bearer hush-stale" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	retry := func(id, source string, secrets map[string]string) (*runtime.Run, error) {
		return r.Retry(t.Context(), id, runtime.Retry{Source: r.source(source), Secrets: secrets}, patience)
	}
	failed := r.runAs(write, "hush-stale", runtime.Failed)
	_, err = retry(failed.ID, write, nil)
	r.wantCode(err, "secret_required")
	_, err = retry(failed.ID, write, map[string]string{"c": "hush-stale"})
	r.wantCode(err, "stale_evidence")

	// A retry that does without the connection does not let the next one have its credential.
	without, err := retry(failed.ID, document("r: {type: http, settings: {url: '{{ input.absent }}'}}", "in r"), nil)
	r.must(err)
	_, err = retry(without.ID, write, nil)
	r.wantCode(err, "secret_required")
	last, err := retry(without.ID, write, map[string]string{"c": "hush-fresh"})
	r.must(err)
	r.wantSealed(r.wantStatus(last, runtime.Succeeded).ID, false)
	r.wantBearers("hush-stale", "hush-fresh")
}

func TestARunsTokenTakesThePlaceOfEachKindOfCredential(t *testing.T) {
	t.Parallel()
	r, p := newRig(t), newOAuthProvider(t)
	unconnected := p.connection(true)
	unconnected.BaseURL = r.receiver.URL
	for _, conn := range []nodes.Connection{unconnected, {Type: "http", BaseURL: r.receiver.URL, Username: "me", Password: "own"}} {
		r.must(r.connections.Save(t.Context(), "c", conn))
		r.runAs(document(actingGraph+"}}", "in w"), "user", runtime.Succeeded)
	}
	r.wantBearers("user", "Basic bWU6dXNlcg==")
	p.want(t, "", "")

	r.must(r.connections.Save(t.Context(), "c", nodes.Connection{Type: "http", SigningSecret: "whsec_c2VjcmV0"}))
	_, err := r.startAs(document(actingGraph+"}}", "in w"), map[string]string{"c": "user"}, "")
	r.wantCode(err, "invalid_secret")
}
