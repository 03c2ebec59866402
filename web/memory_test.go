package web

import (
	"testing"

	"tenon/nodes/model/modeltest"
)

const remembering = `version: 1
name: g
nodes:
  start: {type: input}
  host:
    type: agent
    settings:
      model: local/x
      prompt: "{{ input }}"
      memory: {scope: user, notes: true}
      judge: {criteria: [{name: full, description: Is a sentence., rule: len(candidate.text) > 3}]}
edges: [{from: start, to: host}]
`

func TestMemoryIsReadAndDeleted(t *testing.T) {
	hello := modeltest.Reply{Text: "Hello."}
	s := newSite(t, modeltest.Reply{Calls: []modeltest.Call{{Name: "remember", Args: `{"text":"Takes tea."}`}}}, modeltest.Reply{Text: "K."}, hello, hello, hello)
	s.publish("g", remembering)
	turn := func(user, memory string) {
		s.expect(call{
			route: "POST /graphs/g/runs?wait=60s", body: `{"input":"Hi","user":"` + user + `","conversation":"c"}`,
			status: 200, want: fields{"status": `"succeeded"`, "summary.agents.0.stages.0.text": memory},
		})
	}
	turn("u1", `"0 recalled"`)
	turn("u2", `"0 recalled"`)

	const memory = " /graphs/g/memory"
	note := s.expect(call{route: "GET" + memory + "?kind=note", status: 200, want: fields{"memories.#.memory.text": `["Takes tea."]`, "memories.0.user": `"u1"`}})
	s.table([]call{
		{name: "lessons", route: "GET" + memory + "?kind=lesson&user=u1", status: 200, want: fields{"memories.#.memory.text": `["full: Is a sentence."]`}},
		{name: "a conversation", route: "GET" + memory + "?user=u2&conversation=c", status: 200, want: fields{"memories.#.speech.text": `["Hello.","Hi"]`}},
		{name: "a conversation of no user", route: "DELETE" + memory + "?conversation=c", status: 200, want: fields{"deleted": "0"}},
		{name: "no filter", route: "DELETE" + memory, status: 422, code: "invalid_request", detail: "all=true"},
		{name: "an unset variable", route: "DELETE" + memory + "?kind=turn&user=", status: 422, code: "invalid_request", detail: "user is empty"},
		{name: "another graph's", route: "DELETE /graphs/other/memory/" + note.text("memories.0.id"), status: 404, code: "not_found"},
		{name: "one", route: "DELETE" + memory + "/" + note.text("memories.0.id"), status: 204},
		{name: "a user's", route: "DELETE" + memory + "?user=u1", status: 200, want: fields{"deleted": "3"}},
		{name: "the rest stays", route: "GET" + memory, status: 200, want: fields{"memories.#.user": `["u2","u2"]`}},
	})
	turn("u1", `"0 recalled"`)
	s.expect(call{route: "DELETE" + memory + "?all=true", status: 200, want: fields{"deleted": "4"}})
}
