//go:build unix

package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"tenon/graph"
	"tenon/runtime"
	"tenon/store/storetest"
)

// A delivery is a notification whose signature holds. Its receiver answers with what is sent to answer.
type delivery struct {
	id, body string
	answer   chan<- int
}

func (o *outside) hearNotifications() (next func() delivery) {
	const secret = "whsec_YSBzZWNyZXQgZm9yIHRlc3RzLCBhbmQgbm8gbW9yZQ=="
	verifier, err := standardwebhooks.NewWebhook(secret)
	check(o.t, err)
	deliveries := make(chan delivery, 100)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if err := verifier.Verify(body, r.Header); err != nil {
			o.t.Errorf("%s: %v", body, err)
		}
		answer := make(chan int, 1)
		deliveries <- delivery{r.Header.Get("Webhook-Id"), string(body), answer}
		select {
		case status := <-answer:
			w.WriteHeader(status)
		case <-r.Context().Done():
		}
	}))
	o.t.Cleanup(hook.Close)
	o.env = append(o.env, "TENON_NOTIFY_URL="+hook.URL+"/TOKEN-in-the-path", "TENON_NOTIFY_SECRET="+secret, "TENON_PUBLIC_URL=https://tenon.example/")
	return func() delivery {
		o.t.Helper()
		select {
		case d := <-deliveries:
			return d
		case <-time.After(patience):
			o.t.Fatal("no notification came")
			return delivery{}
		}
	}
}

func (d delivery) says(t *testing.T, kind, data string) {
	t.Helper()
	var body struct {
		Type string
		Data json.RawMessage
	}
	check(t, json.Unmarshal([]byte(d.body), &body))
	if body.Type != kind || string(body.Data) != data || strings.Contains(d.body, "PRIVATE") {
		t.Errorf("got %s, want a %s with %s", d.body, kind, data)
	}
}

func TestANotificationOutlastsACrashAndARefusal(t *testing.T) {
	t.Parallel()
	o := newOutside(t, t.TempDir())
	next := o.hearNotifications()
	s := o.serve()
	s.publish("notify")
	s.run("POST", "/graphs/repair-desk/play?wait=1m", "", runtime.Waiting)
	s.run("POST", "/graphs/notify/runs?wait=1m", `{"input": {"how": "accept"}}`, runtime.Succeeded)
	id := s.run("POST", "/graphs/notify/runs?wait=1m", `{"user": "PRIVATE", "input": {"how": "refuse", "more": "PRIVATE"}}`, runtime.Failed).ID
	first := next()
	first.says(t, "run.failed", `{"run":"`+id+`","graph":"notify","version":1,"url":"https://tenon.example/graphs/notify/runs/`+id+`","error":{"code":"http_status","node":"hook"}}`)
	s.kill()

	s = o.serve()
	refused := next()
	refused.answer <- http.StatusBadGateway
	if s.expect(`cannot send a notification" run=` + id + `.*502`); strings.Contains(s.printed, "TOKEN") {
		t.Errorf("the log has the webhook's address:\n%s", s.printed)
	}
	if refused.id != first.id || refused.body != first.body {
		t.Errorf("after the crash came %+v, want %+v", refused, first)
	}
}

func TestEachQuestionIsNotifiedOnce(t *testing.T) {
	o, database := onPostgres(t)
	next := o.hearNotifications()
	s := o.serve()
	s.must("PUT", "/graphs/two", `version: 1
name: two
nodes:
  start: {type: input}
  a: {type: approval, settings: {message: PRIVATE}}
  b: {type: approval, settings: {message: PRIVATE}}
  c: {type: approval, settings: {message: PRIVATE}}
edges: [{from: start, to: a}, {from: start, to: b}, {from: b.approved, to: c}]`)
	run := s.run("POST", "/graphs/two/runs?wait=1m", `{"draft": true}`, runtime.Waiting)
	refused := next()
	refused.answer <- http.StatusInternalServerError
	again := next()
	if again.answer <- http.StatusOK; again.id != refused.id || strings.Count(again.body, `"kind":"approval"`) != 2 {
		t.Errorf("after %+v came %+v", refused, again)
	}

	// After the first answer the run waits for nothing new.
	for _, node := range []string{"a", "b"} {
		for _, q := range run.Pending {
			if q.Node == node {
				run = s.run("POST", "/runs/"+run.ID+"/decisions?wait=1m", string(graph.JSON(runtime.Decision{ID: q.ID, Decision: runtime.Approve})), runtime.Waiting)
			}
		}
	}
	last, question := next(), run.Pending[0].ID
	last.answer <- http.StatusOK
	last.says(t, "run.waiting", `{"run":"`+run.ID+`","graph":"two","version":0,"url":"https://tenon.example/graphs/two/runs/`+run.ID+
		`","pending":[{"id":"`+question+`","kind":"approval","node":"c","url":"https://tenon.example/inbox/`+run.ID+`/`+question+`"}]}`)
	// The query fails if there is a third, which might still be on its way.
	third := storetest.Exec(database, "SELECT 1 / (count(*) <= 2)::int FROM river_job WHERE queue = 'notifications'")
	if last.id == again.id || third != nil {
		t.Errorf("want two notifications with an id each, got %s, %s and %v", again.id, last.id, third)
	}
}
