package web

import (
	"context"
	"strings"
	"testing"
	"time"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes/model/modeltest"
)

func TestStartingARun(t *testing.T) {
	s := newSite(t)
	s.publish("a", echo("a"))
	s.publish("desk", desk)
	const run = "POST /graphs/a/runs?wait=60s"
	huge := "1" + strings.Repeat("0", 400) + "1"
	s.table([]call{
		{name: "as curl -d sends it", route: run, body: `{"input":{"n":1},"user":"u","conversation":"c"}`, status: 200, want: fields{
			"status": `"succeeded"`, "output": `{"n":1}`, "user": `"u"`, "conversation": `"c"`, "effects": "[]", "pending": "[]", "scripted": "false",
		}},
		{name: "no body", route: run, status: 200, want: fields{"output": "{}"}},
		{name: "no content type", route: run, header: headers{"Content-Type": ""}, body: `{"input":1}`, status: 200, want: fields{"output": "1"}},
		{name: "a BOM", route: run, body: "\ufeff" + `{"input":1}`, status: 200, want: fields{"output": "1"}},
		{name: "an integer that no float holds", route: run, body: `{"input":` + huge + `}`, status: 200, want: fields{"output": huge}},
		{name: "text stays text", route: run, body: `{"input":"<b>{{ run.id }}\"\\\n"}`, status: 200, want: fields{"output": `"<b>{{ run.id }}\"\\\n"`}},
		{name: "a large input", route: run, body: `{"input":"` + strings.Repeat("x", largeBody/2) + `"}`, status: 200},

		{name: "too large", route: run, body: `{"input":"` + strings.Repeat("x", largeBody) + `"}`, status: 413, code: "body_too_large"},
		{name: "input without its wrapper", route: run, body: `{"id":7}`, status: 422, code: "invalid_request", detail: "body.id"},
		{name: "a version that is no integer", route: run, body: `{"version":1.5}`, status: 422, code: "invalid_request", detail: "body.version"},
		{name: "a version past 64 bits", route: run, body: `{"version":` + huge[:30] + `}`, status: 422, code: "invalid_request", detail: "version cannot be"},
		{name: "input that fails the schema", route: "POST /graphs/desk/runs", body: `{"input":{"id":"7"}}`, status: 422, code: "invalid_input", detail: "id"},
		{name: "a wait with no unit", route: "POST /graphs/a/runs?wait=30", status: 422, code: "invalid_request", detail: "30s"},
		{name: "a negative wait", route: "POST /graphs/a/runs?wait=-1s", status: 422, code: "invalid_request", detail: "query.wait"},
		{name: "refusals made no run", route: "GET /runs", status: 200, want: fields{"runs.#": "7"}},
	})
}

func TestWaitIsCapped(t *testing.T) {
	var w wait
	if err := w.UnmarshalText([]byte("24h")); err != nil || w.Duration != 5*time.Minute {
		t.Errorf("24h is read as %s: %v", w.Duration, err)
	}
}

func TestARunThatOutlastsTheWaitIsAccepted(t *testing.T) {
	hold := make(chan struct{})
	s := newSite(t, modeltest.Reply{Text: "It shipped.", Hold: hold}, modeltest.Reply{Text: "It shipped.", Hold: hold})
	s.publish("desk", desk)
	var locations []string
	for _, query := range []string{"", "?wait=1ms"} {
		a := s.expect(call{route: "POST /graphs/desk/runs" + query, body: `{"input":{"id":7}}`, status: 202})
		locations = append(locations, a.header.Get("Location"))
	}
	close(hold)
	for _, location := range locations {
		s.expect(call{route: "GET /" + location + "?wait=60s", status: 200, want: fields{"status": `"succeeded"`}})
	}
}

func TestAModelThatRefusesFailsTheRunNotTheRequest(t *testing.T) {
	s := newSite(t, modeltest.Reply{Status: 404, Text: "no such model"})
	s.publish("desk", desk)
	s.expect(call{route: "POST /graphs/desk/runs?wait=60s", body: `{"input":{"id":7}}`, status: 200, want: fields{
		"status": `"failed"`, "error.code": `"provider_error"`, "error.node": `"clerk"`,
	}})
	s.received()
}

func TestTheRunGoesOnWhenTheCallerHangsUp(t *testing.T) {
	s := newSite(t)
	ctx, hangUp := context.WithCancel(t.Context())
	hold := make(chan struct{})
	model := modeltest.NewFunc(t, func(modeltest.Request) modeltest.Reply {
		hangUp()
		return modeltest.Reply{Text: "It shipped.", Hold: hold}
	})
	s.expect(call{route: "PUT /connections/slow", body: `{"type":"openai_compatible","base_url":"` + model.URL + `"}`, status: 200})
	s.publish("desk", strings.Replace(desk, "local/", "slow/", 1))

	if a := s.send(ctx, call{route: "POST /graphs/desk/runs?wait=60s", header: headers{"Test-Notify": "1"}, body: `{"input":{"id":7}}`}); a.status != 0 {
		t.Fatalf("the caller got an answer: %v", a)
	}
	<-s.handled
	close(hold)
	id := s.expect(call{route: "GET /runs", status: 200, want: fields{"runs.#": "1"}}).text("runs.0.id")
	s.expect(call{route: "GET /runs/" + id + "?wait=60s", status: 200, want: fields{"status": `"succeeded"`}})
	s.received(`POST /tickets/7 {"text":"It shipped."}`)
	if log := s.log.String(); strings.Contains(log, "ERROR") {
		t.Errorf("a hang-up was logged as an error: %s", log)
	}
}

func TestIdempotencyKey(t *testing.T) {
	s := newSite(t)
	s.publish("a", echo("a"))
	const run, body = "POST /graphs/a/runs?wait=60s", `{"input":{"a":1,"id":` + bigID + `}}`
	key := headers{"Idempotency-Key": "order-7"}
	first := s.expect(call{route: run, header: key, body: body, status: 200})
	same := fields{"id": first.raw("id"), "version": "1", "output": first.raw("output")}
	s.publish("a", strings.Replace(echo("a"), `"{{ input }}"`, "two", 1))
	mismatch := func(name, body string) call {
		return call{name: name, route: run, header: key, body: body, status: 422, code: "idempotency_mismatch"}
	}
	s.table([]call{
		{name: "after a newer version", route: run, header: key, body: body, status: 200, want: same},
		{name: "quoted", route: run, header: headers{"Idempotency-Key": `"order-7"`}, body: body, status: 200, want: same},
		{name: "written otherwise", route: run, header: key, body: `{ "input": {"id": ` + bigID + `, "a": 1} }`, status: 200, want: same},
		{name: "an empty key", route: run, header: headers{"Idempotency-Key": `""`}, body: body, status: 422, code: "invalid_request", detail: "empty"},
		mismatch("another last digit", `{"input":{"a":1,"id":9007199254740992}}`),
		mismatch("another user", `{"user":"u",`+body[1:]),
		mismatch("another version", `{"version":2,`+body[1:]),
		mismatch("the draft", `{"draft":true,`+body[1:]),
		{name: "delete the graph", route: "DELETE /graphs/a", status: 204},
		{name: "after that too", route: run, header: key, body: body, status: 200, want: same},
		{name: "one run in all", route: "GET /runs", status: 200, want: fields{"runs.#": "1"}},
	})
}

func TestOneIdempotencyKeyFromManyCallersAtOnce(t *testing.T) {
	s := newSite(t, modeltest.Reply{Text: "It shipped."})
	s.publish("desk", desk)
	answers := s.atOnce(8, func(int) call {
		return call{route: "POST /graphs/desk/runs?wait=60s", header: headers{"Idempotency-Key": "k"}, body: `{"input":{"id":7}}`}
	})
	if len(answers[200]) != 8 {
		t.Fatalf("want eight 200: %v", answers)
	}
	for _, a := range answers[200] {
		call{status: 200, want: fields{"id": answers[200][0].raw("id"), "status": `"succeeded"`}}.check(t, a)
	}
	s.received(`POST /tickets/7 {"text":"It shipped."}`)
}

func TestPlayNeedsNoConnection(t *testing.T) {
	s := newSite(t)
	example := fixtures.Examples()[0]
	play := "POST /graphs/" + example.Name + "/play?wait=60s"
	s.expect(call{route: play, body: `{"case":"other"}`, status: 404, code: "not_found", detail: `"other"`})
	s.publish("a", echo("a"))
	s.expect(call{route: "POST /graphs/a/play", status: 404, code: "not_found", detail: "no fixture"})

	run := s.expect(call{route: play, body: `{"case":` + string(graph.JSON(example.Cases[0])) + `}`, status: 200, want: fields{
		"status": `"waiting"`, "scripted": "true", "pending.#.kind": `["approval"]`,
	}})
	s.expect(call{
		route: "POST /runs/" + run.text("id") + "/decisions?wait=60s", body: `{"id":` + run.raw("pending.0.id") + `,"decision":"approve"}`,
		status: 200, want: fields{"status": `"succeeded"`, `effects.#(status=="superseded").owner`: run.raw("pending.0.node")},
	})
	if got := s.model.Requests(); len(got) != 0 {
		t.Errorf("a model was called %d times", len(got))
	}
}
