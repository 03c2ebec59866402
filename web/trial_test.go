package web

import (
	"strings"
	"testing"

	"tenon/nodes/model/modeltest"
)

func TestOnlyADraftIsTried(t *testing.T) {
	s := newSite(t, sendAnswer, modeltest.Reply{Text: "It shipped."})
	s.publish("desk", desk)
	const start = "POST /graphs/desk/runs?wait=60s"
	for _, unreal := range []string{`"trial":{}`, `"version":1,"trial":{"pins":{"clerk":{}}}`, `"trigger":{}`} {
		s.expect(call{route: start, body: `{"input":{"id":7},` + unreal + `}`, status: 422, code: "invalid_trial", detail: "only with draft"})
	}

	run := s.expect(call{route: start, body: `{"input":{"id":7},"draft":true,"trial":{}}`, status: 200, want: fields{"trial": `{"writes":"preview","pinned":[]}`}})
	path := "/runs/" + run.text("id")
	s.expect(call{
		route: "POST " + path + "/decisions?wait=60s", body: `{"id":` + run.raw("pending.0.id") + `,"decision":"approve"}`,
		status: 200, want: fields{"status": `"succeeded"`, "effects.#.status": `["previewed","superseded"]`},
	})
	s.expect(call{route: "GET /runs", status: 200, want: fields{"runs.#.trial.writes": `["preview"]`}})
	fixture := s.expect(call{route: "GET " + path + "/fixture", status: 200}).text("fixture")
	replayRecorded(t, strings.ReplaceAll(desk, "RECEIVER", s.receiver.url), []string{fixture})

	run = s.expect(call{
		route: start, body: `{"input":{"id":7},"draft":true,"trial":{"pins":{"clerk":{"result":{"text":"pinned","id":` + bigID + `}}}}}`,
		status: 200, want: fields{"nodes.clerk.pinned": "true", "nodes.clerk.result.id": bigID, "effects.#.status": `["previewed"]`},
	})
	s.expect(call{route: "GET /runs/" + run.text("id") + "/fixture", status: 422, code: "not_recordable", detail: "no pins"})
	s.received()
}

func TestForgettingReachesWhatTrialsKept(t *testing.T) {
	s := newSite(t)
	s.publish("once", `{version: 1, name: once, edges: [{from: start, to: claim}],
  nodes: {start: {type: input}, claim: {type: state, settings: {op: add_if_new, key: k, scope: user}}}}`)
	try := func(fresh string) {
		s.expect(call{
			route: "POST /graphs/once/runs?wait=60s", body: `{"draft":true,"trial":{},"user":"u","conversation":"c"}`,
			status: 200, want: fields{"nodes.claim.result.new": fresh},
		})
	}
	try("true")
	try("false")
	s.expect(call{route: "DELETE /graphs/once/memory?user=u", status: 200})
	try("true")
}
