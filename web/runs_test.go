package web

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tenon/nodes/model/modeltest"
)

func TestATicketIsAnsweredOnceWithEveryDigit(t *testing.T) {
	s := newSite(t,
		modeltest.Reply{Text: "Let me look.", Calls: []modeltest.Call{{Name: "lookup", Args: `{"order":` + bigID + `}`}}},
		modeltest.Reply{Calls: []modeltest.Call{{Name: "send", Args: `{"text":"It shipped.","order":` + bigID + `}`}}},
	)
	key := s.expect(call{route: "POST /keys", header: s.setUp(), body: `{"name":"helpdesk"}`, status: 201}).text("key")
	withKey := headers{"Authorization": "Bearer " + key}
	s.publish("desk", desk)

	run := s.expect(call{route: "POST /graphs/desk/runs?wait=60s", header: withKey, body: `{"input":{"id":` + bigID + `}}`, status: 200, want: fields{
		"status": `"waiting"`, "input.id": bigID, "nodes.copy.result.id": bigID, "effects": "[]",
		"pending.0.kind": `"approval"`, "pending.0.args.order": bigID, "pending.0.preview.body.order": bigID,
	}})
	s.received("GET /orders/" + bigID)

	const edited = "9007199254740995"
	path := "/runs/" + run.text("id")
	s.expect(call{
		route: "POST " + path + "/decisions?wait=60s", header: withKey,
		body:   `{"id":` + run.raw("pending.0.id") + `,"decision":"approve","args":{"text":"It left.","order":` + edited + `}}`,
		status: 200, want: fields{
			"status": `"succeeded"`, "output.id": bigID, "output.text": `"It left."`, "pending": "[]", "nodes.fallback.status": `"superseded"`,
			"effects.#.status": `["delivered","superseded"]`, "effects.#.owner": `["send","send"]`,
		},
	})
	s.received("GET /orders/"+bigID, "POST /tickets/"+bigID+` {"order":`+edited+`,"text":"It left."}`)
	s.expect(call{route: "GET " + path + "/events", header: withKey, status: 200, want: fields{`events.#(type=="approval.decided").data.by`: `"key:helpdesk"`}})
}

func TestTwoPeopleDecideAtOnce(t *testing.T) {
	s := newSite(t, sendAnswer)
	path, decision := s.waitingRun()
	answers := s.atOnce(2, func(int) call {
		return call{route: "POST " + path + "/decisions?wait=60s", body: decision + `,"decision":"approve","args":null}`}
	})
	if len(answers[200]) != 1 || len(answers[409]) != 1 {
		t.Fatalf("want one 200 and one 409: %v", answers)
	}
	call{status: 409, code: "already_decided"}.check(t, answers[409][0])
	call{status: 200, want: fields{"status": `"succeeded"`}}.check(t, answers[200][0])
	s.received(`POST /tickets/7 {"text":"It shipped."}`)
}

func TestOnlyAValidPostDecides(t *testing.T) {
	s := newSite(t, sendAnswer)
	path, decision := s.waitingRun()
	decide, approve := "POST "+path+"/decisions", decision+`,"decision":"approve"}`
	s.table([]call{
		{name: "a mail scanner", route: "GET " + path + "/decisions?decision=approve", body: approve, status: 405, code: "method_not_allowed"},
		{name: "a link preview", route: "HEAD " + path + "/decisions", status: 405},
		{name: "a GET of cancel", route: "GET " + path + "/cancel", status: 405, code: "method_not_allowed"},
		{name: "no key", route: decide, header: anonymous, body: approve, status: 401, code: "unauthorized"},
		{name: "unknown run", route: "POST /runs/none/decisions", body: approve, status: 404, code: "not_found"},
		{name: "unknown entry", route: decide, body: `{"id":"none","decision":"approve"}`, status: 422, code: "invalid_decision", detail: `"none"`},
		{name: "unknown decision", route: decide, body: decision + `,"decision":"yes"}`, status: 422, code: "invalid_request", detail: "approve"},
		{name: "a decision of the other kind", route: decide, body: decision + `,"decision":"resend"}`, status: 422, code: "invalid_decision"},
		{name: "arguments that fail the schema", route: decide, body: decision + `,"decision":"approve","args":{}}`, status: 422, code: "invalid_decision", detail: "text"},
		{name: "it still waits", route: "GET " + path, status: 200, want: fields{"status": `"waiting"`, "pending.#": "1"}},
	})
	s.received()
}

func TestARejectionsReasonReachesTheModel(t *testing.T) {
	s := newSite(t, sendAnswer, modeltest.Reply{Text: "It shipped."})
	path, decision := s.waitingRun()
	s.expect(call{
		route: "POST " + path + "/decisions?wait=60s", body: decision + `,"decision":"reject","reason":"Name the carrier."}`,
		status: 200, want: fields{"status": `"waiting"`, "pending.#.node": `["fallback"]`},
	})
	if body := s.model.Requests()[1].Body; !strings.Contains(string(body), "Name the carrier.") {
		t.Errorf("the model was sent %s", body)
	}
	s.received()
}

func TestCancel(t *testing.T) {
	s := newSite(t, sendAnswer)
	path, decision := s.waitingRun()
	s.table([]call{
		{name: "cancel", route: "POST " + path + "/cancel?wait=60s", status: 200, want: fields{"status": `"cancelled"`, "pending": "[]"}},
		{name: "approve", route: "POST " + path + "/decisions", body: decision + `,"decision":"approve"}`, status: 409, code: "run_ended"},
		{name: "unknown run", route: "POST /runs/none/cancel", status: 404, code: "not_found"},
	})
	s.received()

	s.publish("a", echo("a"))
	ended := "/runs/" + s.expect(call{route: "POST /graphs/a/runs?wait=60s", status: 200}).text("id")
	s.expect(call{route: "POST " + ended + "/cancel", status: 409, code: "run_ended"})
	s.expect(call{route: "GET " + ended, status: 200, want: fields{"status": `"succeeded"`}})
}

func TestAnApprovalIsClosedWhenAnotherBranchFails(t *testing.T) {
	s := newSite(t, sendAnswer)
	s.publish("desk", strings.Replace(desk, "\nedges:\n", "  other: {type: http, settings: {url: RECEIVER/refuse}}\nedges:\n  - {from: ticket, to: other}\n", 1))
	path := "/runs/" + s.expect(call{route: "POST /graphs/desk/runs", body: `{"input":{"id":7}}`, status: 202}).text("id")
	socket := s.dial(path+"/watch", nil)
	var pending string
	for pending == "" {
		if run := socket.next().Run; run != nil && len(run.Pending) > 0 {
			pending = run.Pending[0].ID
		}
	}
	close(s.receiver.refuse)
	s.expect(call{route: "GET " + path + "?wait=60s", status: 200, want: fields{"status": `"failed"`, "error.node": `"other"`, "pending": "[]"}})
	s.expect(call{route: "POST " + path + "/decisions", body: fmt.Sprintf(`{"id":%q,"decision":"approve"}`, pending), status: 409, code: "run_ended"})
	s.received()
}

func TestListingRuns(t *testing.T) {
	s := newSite(t, sendAnswer)
	s.expect(call{route: "GET /runs", status: 200, want: fields{"runs": "[]", "next_cursor": ""}})
	s.waitingRun()
	s.publish("a", echo("a"))
	var want []string
	for i := range 5 {
		run := s.expect(call{route: "POST /graphs/a/runs?wait=60s", body: fmt.Sprintf(`{"user":"u%d","conversation":"c%d"}`, i%2, i), status: 200})
		want = slices.Insert(want, 0, run.text("id"))
	}
	s.table([]call{
		{name: "by status", route: "GET /runs?status=waiting", status: 200, want: fields{"runs.#.graph": `["desk"]`}},
		{name: "by user", route: "GET /runs?user=u1", status: 200, want: fields{"runs.#.conversation": `["c3","c1"]`}},
		{name: "by conversation", route: "GET /runs?conversation=c2", status: 200, want: fields{"runs.#.user": `["u0"]`}},
		{name: "a bad cursor", route: "GET /runs?cursor=2", status: 422, code: "invalid_request", detail: "query.cursor"},
		{name: "too many", route: "GET /runs?limit=201", status: 422, code: "invalid_request", detail: "query.limit"},
	})

	var got []string
	for cursor, more := "", true; more; more = cursor != "" {
		page := s.expect(call{route: "GET /runs?graph=a&limit=2&cursor=" + cursor, status: 200})
		got = append(got, strings.Fields(page.text("runs.0.id")+" "+page.text("runs.1.id"))...)
		cursor = page.text("next_cursor")
	}
	if !slices.Equal(got, want) {
		t.Errorf("the pages hold %q, want %q", got, want)
	}
}

func TestShuttingDownCutsAWaitShort(t *testing.T) {
	s := newSite(t, modeltest.Reply{Hold: make(chan struct{})})
	s.publish("desk", desk)
	s.shutDown()
	run := s.expect(call{route: "POST /graphs/desk/runs?wait=5m", body: `{"input":{"id":7}}`, status: 202})
	s.expect(call{route: "GET /runs/" + run.text("id") + "?wait=5m", status: 200, want: fields{"id": run.raw("id"), "finished_at": ""}})
}
