package modeltest

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// Each API takes a request that is written out here, and refuses each single change to it.
func TestTheServerRefusesWhatProvidersRefuse(t *testing.T) {
	const schema = `{"type":"object","properties":{}}`
	type change struct{ old, new, says string }
	type format struct {
		path, head, tool, call, result string
		changes                        []change
	}

	const anthropicTool = `{"name":"f","input_schema":` + schema + `}`
	const anthropicHead = `{"model":"m","max_tokens":9,"messages":[{"role":"user","content":[{"type":"text","text":"Hi"}]}`
	first, err := messages{}.read([]byte(anthropicHead + `],"tools":[` + anthropicTool + `]}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range []format{{
		path: "/chat/completions", head: `{"model":"gemini-x","messages":[{"role":"user","content":"Hi"}`,
		tool: `{"function":{"name":"f","parameters":` + schema + `}}`,
		call: `,{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"f","arguments":"{}"},` +
			`"extra_content":{"google":{"thought_signature":"` + seal("hm", "gemini-x") + `"}}}]}`,
		result: `,{"role":"tool","tool_call_id":"c","content":"ok"}`,
		changes: []change{
			{`"aG0=.`, `"aG1t.`, "thought_signature"},
			{`extra_content`, `dropped`, "thought_signature"},
			{`"role":"assistant"`, `"role":"user"`, "alternate"},
		},
	}, {
		path: "/responses", head: `{"model":"m","store":false,"input":[{"role":"user","content":"Hi"}`,
		tool: `{"name":"f","strict":false,"parameters":` + schema + `}`,
		call: `,{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"` + seal("hm", "rs_1m") + `"},` +
			`{"type":"function_call","id":"fc_after_rs_1","call_id":"c","name":"f","arguments":"{}"}`,
		result: `,{"type":"function_call_output","call_id":"c","output":"ok"}`,
		changes: []change{
			{`"aG0=.`, `"aG1t.`, "encrypted content"},
			{`"id":"fc_after_rs_1",`, ``, "required following item"},
			{`"type":"reasoning"`, `"type":"message"`, "required reasoning item"},
			{`"store":false,`, ``, "store"},
			{`"strict":false,`, ``, "additionalProperties"},
		},
	}, {
		path: "/messages", head: anthropicHead, tool: anthropicTool,
		call: `,{"role":"assistant","content":[{"type":"thinking","thinking":"hm","signature":"` + seal("hm", first.conversation) + `"},` +
			`{"type":"tool_use","id":"c","name":"f","input":{}}]}`,
		result: `,{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":[{"type":"text","text":"ok"}]}]}`,
		changes: []change{
			{`"thinking":"hm"`, `"thinking":"hmm"`, "signature"},
			{`"Hi"`, `"Hello"`, "signature"},
			{anthropicTool, anthropicTool + `,{"name":"g","input_schema":` + schema + `}`, "signature"},
			{`"max_tokens":9,`, ``, "max_tokens"},
			{`"max_tokens":9,`, `"max_tokens":9,"temperature":1,`, "temperature"},
			{`"Hi"`, `" "`, "non-whitespace"},
			{`{"type":"tool_result"`, `{"type":"text","text":"first"},{"type":"tool_result"`, "no result found"},
			{`"ok"}`, `"ok"},{"type":"tool_reference","tool_name":"f"}`, "cannot be mixed"},
			{`{"type":"text","text":"ok"}`, `{"type":"tool_reference","tool_name":"g"}`, "not found"},
			{`"input_schema"`, `"defer_loading":true,"input_schema"`, "all tools cannot be deferred"},
		},
	}} {
		server := NewFunc(t, func(Request) Reply { return Reply{Text: "ok"} })
		good := f.head + f.call + f.result + `],"tools":[` + f.tool + `]}`
		if status, body := post(t, server.URL+f.path, good); status != http.StatusOK || len(server.Requests()[0].Thoughts) != 1 {
			t.Fatalf("%s refused the good request, or lost its thought: %s", f.path, body)
		}
		for _, c := range append(f.changes,
			change{f.call, "", "no tool call found"},
			change{f.result, "", "no result found"},
			change{f.tool, strings.Replace(f.tool, `"f"`, `"a.b"`, 1), "does not match"},
			change{f.tool, f.tool + strings.Repeat(","+f.tool, maxTools), "too many tools"},
			change{schema, `{"type":"object"}`, "with properties"},
			change{schema, `{"type":"object","properties":{"a":{"$ref":"#"}}}`, "$ref"},
		) {
			if status, body := post(t, server.URL+f.path, strings.Replace(good, c.old, c.new, 1)); status != http.StatusBadRequest || !strings.Contains(body, c.says) {
				t.Errorf("%s with %.80s for %.80s: %d %.200s, want a 400 with %q", f.path, c.new, c.old, status, body, c.says)
			}
		}
	}
}

func post(t *testing.T, url, body string) (int, string) {
	t.Helper()
	reply, err := http.Post(url, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	data, err := io.ReadAll(reply.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply.StatusCode, string(data)
}
