package runtime_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
)

// answering gives each status in turn, and the last from then on. 0 cuts the connection.
func answering(statuses ...int) http.HandlerFunc {
	var turn atomic.Int32
	return func(w http.ResponseWriter, _ *http.Request) {
		status := statuses[min(int(turn.Add(1)), len(statuses))-1]
		if status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
	}
}

func TestWhatEachReplyMakesOfAWrite(t *testing.T) {
	for want, statuses := range map[string][]int{
		"delivered": {200, 201, 204, 303},
		"failed":    {400, 401, 404, 408, 409, 422, 301, 307, 308},
		"in_doubt":  {500, 501, 502, 504, 302, 0},
	} {
		for _, status := range statuses {
			t.Run(fmt.Sprint(status), func(t *testing.T) {
				t.Parallel()
				r := newRig(t)
				r.handle("/w", answering(status))
				ends := map[string]runtime.Status{"delivered": runtime.Succeeded, "failed": runtime.Failed, "in_doubt": runtime.Waiting}
				if r.wantEffects(r.run(posting(""), ends[want]), "w "+want); len(r.requests()) != 1 {
					t.Errorf("the receiver got %v", r.requests())
				}
			})
		}
	}
}

// wantRepeats checks that every request had the same key and bytes.
func (r *rig) wantRepeats(n int) {
	r.t.Helper()
	got := r.requests()
	if len(got) != n {
		r.t.Fatalf("the receiver got %d requests, want %d", len(got), n)
	}
	for _, request := range got {
		if key := request.header.Get("Idempotency-Key"); key == "" || key != got[0].header.Get("Idempotency-Key") || request.line != got[0].line {
			r.t.Errorf("a repeat differs: %v", got)
		}
	}
}

func TestAWriteIsRetriedOnlyWhenItWasRefused(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.handle("/w", answering(429, 503, 200))
	r.wantEffects(r.run(posting(""), runtime.Succeeded), "w delivered")
	r.wantRepeats(3)
}

func TestAWriteThatReachesNoOneFails(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	run := r.run(strings.ReplaceAll(posting("retries: 1"), "$R", modeltest.Down(t)), runtime.Failed)
	r.wantEffects(run, "w failed")
	if r.wantCode(run.Error, "no_connection"); run.Effects[0].Attempts != 2 || !strings.Contains(run.Error.Message, "connection refused") {
		t.Errorf("got %+v after %d attempts", run.Error, run.Effects[0].Attempts)
	}
}

func TestASilentReceiverLeavesDoubt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.hold("/w")
	run := r.run(posting("timeout: 1s, on_doubt: fail"), runtime.Failed)
	r.wantCode(run.Error, "in_doubt")
	r.wantEffects(run, "w in_doubt")
	r.wantRepeats(1)
}

// Go's transport would send the write again by itself, had it gone on the read's connection.
func TestAWriteIsNotReplayedOnABrokenConnection(t *testing.T) {
	r := newRig(t)
	r.handle("/w", answering(0, 200))
	run := r.run(document("r: {type: http, settings: {url: $R/r}}\nw: {type: http, settings: {method: POST, url: $R/w}}", "in r", "r w"), runtime.Waiting)
	r.wantEffects(run, "w in_doubt")
	r.wantRequests("GET /r", "POST /w")
}

func TestAPersonSettlesDoubt(t *testing.T) {
	for choice, want := range map[runtime.Choice]struct {
		status   runtime.Status
		effect   string
		requests int
	}{
		runtime.MarkDelivered: {runtime.Succeeded, "w delivered", 1},
		runtime.Resend:        {runtime.Succeeded, "w delivered", 2},
		runtime.Fail:          {runtime.Failed, "w in_doubt", 1},
	} {
		t.Run(string(choice), func(t *testing.T) {
			r := newRig(t)
			r.handle("/w", answering(500, 200))
			run := r.run(posting(""), runtime.Waiting)
			r.restart()
			r.wantCode(r.decide(run, runtime.Approve, ""), "invalid_decision")
			r.must(r.decide(run, choice, ""))
			r.wantEffects(r.rest(run.ID, want.status), want.effect)
			r.wantRepeats(want.requests)
		})
	}
}

func TestOnlySuccessEndsDoubt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.handle("/w", answering(500, 400, 200))
	run := r.run(posting("idempotent: true, retries: 1"), runtime.Waiting)
	r.wantEffects(run, "w in_doubt")
	r.wantRepeats(2)
	r.must(r.decide(run, runtime.Resend, ""))
	r.wantEffects(r.rest(run.ID, runtime.Succeeded), "w delivered")
	r.wantRepeats(3)
}

func TestAnAgentCalledFromTwoBranchesSendsOneRequestOnce(t *testing.T) {
	for status, want := range map[int]runtime.Status{200: runtime.Succeeded, 500: runtime.Waiting} {
		r := newRig(t)
		both := meeting(2)
		server := modeltest.NewFunc(t, func(req modeltest.Request) modeltest.Reply {
			if req.Messages[len(req.Messages)-1].Role == "tool" {
				return modeltest.Reply{Text: "Done."}
			}
			if req.Tools[0] == "w" { // The two calls of the inner agent choose their write at the same moment.
				both(nil, nil)
			}
			return calls(req.Tools[0], "{}")
		})
		r.must(r.connections.Save(t.Context(), "steady", nodes.Connection{Type: "openai_compatible", BaseURL: server.URL}))
		r.handle("/w", answering(status))
		r.run(document(`
			left: {type: agent, settings: {model: steady/x, prompt: hi}}
			right: {type: agent, settings: {model: steady/x, prompt: hi}}
			inner: {type: agent, settings: {model: steady/x, prompt: hi, description: d}}
			w: {type: http, settings: {description: d, method: POST, url: $R/w, approval: never}}`,
			"in left", "in right", "inner left.tools", "inner right.tools", "w inner.tools"), want)
		r.wantRequests("POST /w")
	}
}
