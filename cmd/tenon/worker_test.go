//go:build unix

package main

import (
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"tenon/runtime"
	"tenon/store/storetest"
)

// onPostgres gives a folder's processes a database of their own, and returns its URL.
func onPostgres(t *testing.T) (*outside, string) {
	t.Parallel()
	o, database := newOutside(t, t.TempDir()), storetest.Database(t)
	o.env = []string{"TENON_DATABASE=" + database, "TENON_SECRET_KEY=" + storetest.SecretKey}
	return o, database
}

func TestAWorkerTakesWhatAFullServerCannot(t *testing.T) {
	o, database := onPostgres(t)
	o.env = append(o.env, "TENON_MAX_RUNNING=1", "TENON_MAX_QUEUED=1")
	s := o.serve()
	s.publish("notify")
	const path, accept = "/graphs/notify/runs", `{"input": {"how": "accept"}}`
	held := s.run("POST", path, `{"input": {"how": "hold"}}`, "").ID
	o.awaitHeld()
	queued := s.run("POST", path+"?wait=10ms", accept, runtime.Queued).ID

	refused, err := s.send("POST", path, adminKey, accept)
	check(t, err)
	check(t, refused.Body.Close())
	if refused.StatusCode != http.StatusTooManyRequests || refused.Header.Get("Retry-After") == "" {
		t.Errorf("a full queue answered %d with %v", refused.StatusCode, refused.Header)
	}

	worker := o.start("worker")
	s.await(queued, runtime.Succeeded)
	close(o.release)
	s.await(held, runtime.Succeeded)
	o.received(`{"text":"ping"}`, `{"text":"ping"}`)

	address, err := url.Parse(database)
	check(t, err)
	password, _ := address.User.Password()
	for _, p := range []*process{worker, s.process} {
		p.signal(syscall.SIGTERM)
		if p.exits(0); strings.Contains(p.printed, password) {
			t.Errorf("the password was printed:\n%s", p.printed)
		}
	}
}

func TestAStoppingServerHandsItsRunOverWithoutALeaseLapsing(t *testing.T) {
	o, _ := onPostgres(t)
	o.env = append(o.env, "TENON_LEASE=1h")
	first := o.serve()
	first.publish("desk")
	id := first.run("POST", "/graphs/desk/runs", `{"input": {"say": "hang:Hello."}}`, "").ID
	o.awaitHeld()
	second := o.serve()
	first.signal(syscall.SIGTERM)
	first.exits(0)
	o.awaitHeld()
	close(o.release)
	second.await(id, runtime.Succeeded)
	o.received(`{"text":"Hello."}`)
}

func TestTextThatPostgresCannotHoldIsNeverTheServersFault(t *testing.T) {
	o, _ := onPostgres(t)
	s := o.serve()
	s.publish("echo")
	for _, request := range [][3]string{
		{"GET", "/runs/%00"}, {"GET", "/runs/%ff/events"}, {"POST", "/runs/%00/cancel"},
		{"GET", "/runs?user=%00"}, {"GET", "/runs?graph=%ff"}, {"GET", "/runs?cursor=%00"},
		{"GET", "/graphs/%00"}, {"DELETE", "/graphs/%ff"}, {"POST", "/graphs/%00/publish"}, {"POST", "/graphs/%00/runs"},
		{"DELETE", "/keys/%00"}, {"DELETE", "/connections/%00"},
		{"POST", "/keys", `{"name": "\u0000"}`},
		{"POST", "/graphs/echo/runs", `{"conversation": "\u0000"}`},
	} {
		if status, answer := s.call(request[0], request[1], adminKey, request[2]); status != http.StatusNotFound && status != http.StatusUnprocessableEntity {
			t.Errorf("%s: got %d %s", request, status, answer)
		}
	}
	if run := s.run("POST", "/graphs/echo/runs?wait=1m", `{"input": {"a": "\u0000"}}`, runtime.Succeeded); !strings.Contains(string(run.Output), `\u0000`) {
		t.Errorf("got %s", run.Output)
	}
}
