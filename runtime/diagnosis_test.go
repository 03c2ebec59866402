package runtime_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
)

func TestEachWayOfFailingHasItsOwnDiagnosis(t *testing.T) {
	// No name is looked up for real.
	resolver := net.DefaultResolver
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("no resolver") }}
	t.Cleanup(func() { net.DefaultResolver = resolver })

	r, untrusted := newRig(t), httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	t.Cleanup(untrusted.Close)
	r.hold("/silent/chat/completions")
	r.handle("/denied/chat/completions", answering(http.StatusUnauthorized))

	for _, node := range []string{
		"n: {type: http, settings: {url: 'ADDRESS/chat/completions', retries: 0, timeout: LIMIT}}",
		"n: {type: agent, settings: {model: far/x, prompt: hi, provider_retries: 0, timeout: LIMIT}}",
	} {
		checks := map[string]bool{}
		for _, c := range []struct {
			address, limit string
			phase          runtime.Phase
			observed       string
		}{
			{"http://nowhere.invalid", "1m", runtime.PhaseDNS, "looking the host's name up"},
			{modeltest.Down(t), "1m", runtime.PhaseConnect, "connection refused"},
			{untrusted.URL, "1m", runtime.PhaseTLS, "certificate"},
			{r.receiver.URL + "/silent", "1s", runtime.PhaseWaiting, "before any byte of a reply"},
			{r.receiver.URL + "/denied", "1m", runtime.PhaseReply, "status was 401"},
		} {
			r.must(r.connections.Save(t.Context(), "far", nodes.Connection{Type: "openai_compatible", BaseURL: c.address}))
			run := r.run(document(strings.NewReplacer("ADDRESS", c.address, "LIMIT", c.limit).Replace(node), "in n"), runtime.Failed)
			d, err := r.Diagnose(t.Context(), run.ID)
			r.must(err)
			if d.Node != "n" || d.Phase != c.phase || !strings.Contains(strings.Join(d.Observed, "\n"), c.observed) || checks[d.NextCheck] {
				t.Errorf("%s: got %+v", c.address, d)
			}
			if checks[d.NextCheck] = true; c.phase != runtime.PhaseTLS && d.Transient != (c.phase != runtime.PhaseReply) {
				t.Errorf("%s: transient is %t", c.address, d.Transient)
			}
			for _, hypothesis := range d.Hypotheses {
				if len(d.Hypotheses) < 2 || !strings.Contains(hypothesis, " may ") {
					t.Errorf("%s: a guess is stated as the cause: %q", c.address, d.Hypotheses)
				}
			}
		}
	}
}

func TestOnlyAFailedRunHasADiagnosis(t *testing.T) {
	r := newRig(t)
	_, err := r.Diagnose(t.Context(), r.run(posting("approval: always"), runtime.Waiting).ID)
	r.wantCode(err, "not_failed")
	_, err = r.Diagnose(t.Context(), "nothing")
	r.wantCode(err, "not_found")
}
