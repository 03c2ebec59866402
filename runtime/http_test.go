package runtime_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
)

const apiKey, signingSecret = "key/that-must-not-leak", "whsec_c2lnbmluZy1zZWNyZXQtZm9yLXRlc3Rz"

func (r *rig) connect() {
	r.must(r.connections.Save(r.t.Context(), "shop", nodes.Connection{Type: "http", BaseURL: r.receiver.URL, APIKey: apiKey, SigningSecret: signingSecret}))
}

func TestAnEchoedCredentialStaysOutOfTheJournal(t *testing.T) {
	r := newRig(t)
	r.connect()
	r.handle("/w", func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("X-Seen", req.Header.Get("Authorization"))
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = fmt.Fprintf(w, `{"bad": "%s"}`, strings.ReplaceAll(req.Header.Get("Authorization"), "/", `\/`))
	})
	run := r.run(posting("connection: shop"), runtime.Failed)
	events, _ := r.Events(t.Context(), run.ID, 0)
	if journal, _ := json.Marshal(events); strings.Contains(string(journal), "must-not-leak") || !strings.Contains(run.Error.Message, "Bearer [secret]") {
		t.Errorf("the journal holds %s", journal)
	}
}

func TestACredentialGoesToItsOwnOriginOnly(t *testing.T) {
	r := newRig(t)
	r.connect()
	seen := make(chan http.Header, 2)
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) { seen <- req.Header }))
	defer other.Close()

	run := r.run(strings.ReplaceAll(posting("connection: shop"), "$R", other.URL), runtime.Failed)
	if r.wantCode(run.Error, "wrong_origin"); len(seen) != 0 {
		t.Fatal("the request was sent")
	}
	r.handle("/r", http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
	r.run(document("r: {type: http, settings: {url: $R/r, connection: shop, headers: {X-Token: t}}}", "in r"), runtime.Succeeded)
	if header := <-seen; header.Get("Authorization")+header.Get("X-Token")+header.Get("Referer") != "" {
		t.Errorf("the redirect carried %v", header)
	}
}

func TestAWebhookIsSigned(t *testing.T) {
	r := newRig(t)
	r.connect()
	r.run(document("w: {type: output.webhook, settings: {url: $R/w, connection: shop, body: {a: 1}}}", "in w"), runtime.Succeeded)
	verifier, _ := webhooks.NewWebhook(signingSecret)
	r.must(verifier.Verify([]byte(`{"a":1}`), r.requests()[0].header))
}

func TestReplyBodies(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct{ contentType, body, want string }{
		{"application/json", `{"id": 9007199254740993}`, `{"id":9007199254740993}`},
		{"application/problem+json", "\uFEFF[1]", `[1]`},
		{"text/plain", ` {"a": 1}`, `{"a":1}`},
		{"text/plain", `42`, `"42"`},
		{"application/json", `{"cut": `, `"{\"cut\": "`},
		{"text/html; charset=iso-8859-1", "caf\xe9", `"café"`},
		{"text/plain", "a\x00b\xff", `"a\u0000b\ufffd"`},
		{"application/json", "", `null`},
	} {
		r.handle("/r", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			_, _ = w.Write([]byte(c.body))
		})
		run := r.run(document("r: {type: http, settings: {url: $R/r}}", "in r"), runtime.Succeeded)
		var stored struct{ Body json.RawMessage }
		if r.must(json.Unmarshal(r.rest(run.ID, runtime.Succeeded).Nodes["r"].Result, &stored)); string(stored.Body) != c.want {
			t.Errorf("%q as %s gave %s, want %s", c.body, c.contentType, stored.Body, c.want)
		}
	}
}

func TestAReplyPastTheLimitFailsAReadButNotAWrite(t *testing.T) {
	r := newRig(t)
	r.handle("/w", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = w.Write(make([]byte, 6<<20))
	})
	r.wantCode(r.run(posting("effect: read"), runtime.Failed).Error, "too_large")
	r.wantEffects(r.run(posting(""), runtime.Succeeded), "w delivered")
}

func TestAToolsNULAndBrokenTextReachItsConversation(t *testing.T) {
	r := newRig(t, calls("look", "{}"), modeltest.Reply{Text: "One\x00."}, modeltest.Reply{Text: "Two."})
	r.handle("/look", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = w.Write([]byte("a\x00b\xff"))
	})
	for range 2 {
		run, err := r.Start(t.Context(), runtime.Start{Source: r.source(replying("")), Conversation: "c"}, patience)
		r.must(err)
		r.wantStatus(run, runtime.Succeeded)
	}
	if said := fmt.Sprint(r.model.Requests()[2].Messages); !strings.Contains(said, `a\u0000b`) || !strings.Contains(said, "One\x00.") {
		t.Errorf("the second turn saw %q", said)
	}
}
