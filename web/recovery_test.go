package web

import (
	goruntime "runtime"
	"strconv"
	"strings"
	"testing"
)

const refusedRead = `version: 1
name: g
nodes:
  start: {type: input}
  tell: {type: output.webhook, settings: {url: RECEIVER/tell}}
  ask: {type: http, settings: {url: RECEIVER/refuse}}
edges:
  - {from: start, to: tell}
  - {from: tell, to: ask}
`

func TestAFailedRunIsDiagnosedAndRetried(t *testing.T) {
	s := newSite(t)
	close(s.receiver.refuse)
	s.publish("g", refusedRead)
	id := s.expect(call{route: "POST /graphs/g/runs?wait=60s", status: 200, want: fields{"status": `"failed"`, "retry_of": "null"}}).text("id")
	old, before := "/runs/"+id, s.expect(call{route: "GET /runs/" + id, status: 200}).body
	s.publish("g", strings.Replace(refusedRead, "/refuse", "/mended", 1))

	s.table([]call{
		{name: "the diagnosis", route: "GET " + old + "/diagnosis", status: 200, want: fields{"node": `"ask"`, "phase": `"reply"`, "transient": "false"}},
		{name: "nothing has changed", route: "POST " + old + "/retry", status: 409, code: "stale_evidence", detail: "diagnosis"},
		{name: "no such version", route: "POST " + old + "/retry", body: `{"version":9}`, status: 404, code: "not_found"},
		{name: "two documents", route: "POST " + old + "/retry", body: `{"version":2,"draft":true}`, status: 422, code: "invalid_request"},
		{name: "no such run", route: "POST /runs/none/retry", status: 404, code: "not_found"},
	})
	clicks := s.atOnce(2, func(int) call { return call{route: "POST " + old + "/retry?wait=60s", body: `{"version":2}`} })[200]
	if len(clicks) != 2 || clicks[0].text("id") != clicks[1].text("id") {
		t.Fatalf("two clicks should get one run: %v", clicks)
	}
	retry := call{status: 200, want: fields{
		"status": `"succeeded"`, "version": "2", "retry_of": `"` + id + `"`, "handoff.strategy": `"new_version"`, "effects.0.carried": "true",
	}}.check(t, clicks[0])
	s.received("POST /tell", "GET /mended")

	s.expect(call{route: "POST " + old + "/retry", body: `{"evidence":["x"]}`, status: 409, code: "already_retried"})
	s.expect(call{route: "POST /runs/" + retry.text("id") + "/retry", status: 409, code: "not_failed"})
	if after := s.expect(call{route: "GET " + old, status: 200}).body; after != before {
		t.Errorf("the old run changed:\n%s\n%s", before, after)
	}
}

func TestDoubtIsDecidedThroughTheAPI(t *testing.T) {
	s := newSite(t)
	// The receiver never answers this write.
	s.publish("g", strings.NewReplacer("/tell", "/refuse, timeout: 1s", "/refuse", "/next").Replace(refusedRead))
	for decision, want := range map[string]fields{
		"delivered": {"status": `"succeeded"`, "effects.0.status": `"delivered"`, "effects.0.attempts": "1"},
		"resend":    {"status": `"waiting"`, "effects.0.status": `"in_doubt"`, "effects.0.attempts": "2"},
		"fail":      {"error.code": `"in_doubt"`, "effects.0.status": `"in_doubt"`, "effects.0.attempts": "1"},
	} {
		run := s.expect(call{route: "POST /graphs/g/runs?wait=60s", status: 200, want: fields{"pending.0.kind": `"in_doubt"`}})
		s.expect(call{
			route: "POST /runs/" + run.text("id") + "/decisions?wait=60s", body: `{"id":` + run.raw("pending.0.id") + `,"decision":"` + decision + `"}`,
			status: 200, want: want,
		})
	}
}

func TestAStartThatIsWaitingGetsItsRunWhenTheServerStops(t *testing.T) {
	s := newSite(t)
	s.publish("g", refusedRead) // Its read is held, so the first turn runs on and the second queues.
	answers := make(chan answer)
	for turn := range 2 {
		go func() {
			answers <- s.send(t.Context(), call{route: "POST /graphs/g/runs?wait=5m", body: `{"conversation":"c"}`})
		}()
		for s.expect(call{route: "GET /runs", status: 200}).raw("runs.#") != strconv.Itoa(turn+1) {
			goruntime.Gosched()
		}
	}
	s.shutDown()
	for range 2 {
		call{status: 202, want: fields{"graph": `"g"`}}.check(t, <-answers)
	}
}
