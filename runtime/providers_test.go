package runtime_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
)

// The server refuses thinking that comes back changed, or after anything that it is bound to has changed.
func TestAnAgentRunsOnEachProviderThroughARestart(t *testing.T) {
	thinks := func(thought string, reply modeltest.Reply) modeltest.Reply {
		reply.Thinking, reply.Text, reply.Cached = thought, "Let me <see>.", 4
		return reply
	}
	// Three calls use 6 fresh, 4 cached and 5 output tokens, and the last 10, 0 and 5.
	for name, test := range map[string]struct {
		conn nodes.Connection
		usd  float64
	}{
		"gemini-2.5-flash": {nodes.Connection{Type: "openai_compatible", Preset: "gemini"}, (28*0.3 + 12*0.03 + 20*2.5) / 1e6},
		"gpt-5":            {nodes.Connection{Type: "openai"}, (28*1.25 + 12*0.125 + 20*10) / 1e6},
		"claude-sonnet-5":  {nodes.Connection{Type: "anthropic"}, (28*2 + 12*0.2 + 20*10) / 1e6},
	} {
		t.Run(name, func(t *testing.T) {
			thoughts := []string{"Search <first> & then.", "환불하자 \u2028", "Check."}
			r := newRig(t,
				thinks(thoughts[0], calls("tool_search", `{"query": "refund"}`)),
				thinks(thoughts[1], calls("refund", `{"order": 9007199254740993}`)),
				thinks(thoughts[2], calls("tool_search", `{"query": "weather"}`)),
				modeltest.Reply{Text: "Refunded."})
			test.conn.BaseURL = r.model.URL
			r.must(r.connections.Save(t.Context(), "p", test.conn))

			run := r.run(document(`
				a: {type: agent, settings: {model: p/`+name+`, system: Be <brief>., prompt: hi, discovery_first: true}}
				forecast: {type: http, settings: {description: Tells the weather, url: $R/forecast}}
				refund: {type: http, settings: {description: Pays <an order> back, method: POST, url: $R/refund, body: {order: '{{ args.order }}'}, `+
				`parameters: {type: object, properties: {order: {$ref: '#/$defs/id'}}, $defs: {id: {type: integer, description: "> 0"}}}}}
				end: {type: output.response, settings: {value: '{{ nodes.a.text }}'}}`,
				"in a", "forecast a.tools", "refund a.tools", "a end"), runtime.Waiting)
			r.restart()
			r.must(r.decide(run, runtime.Approve, ""))
			run = r.rest(run.ID, runtime.Succeeded)
			r.wantRequests(`POST /refund {"order":9007199254740993}`)

			var tools [][]string
			lists := map[string]bool{}
			requests := r.model.Requests()
			for _, request := range requests {
				var wire struct{ Tools json.RawMessage }
				r.must(json.Unmarshal(request.Body, &wire))
				tools, lists[string(wire.Tools)] = append(tools, request.Tools), true
			}
			found := []string{"tool_search", "refund"}
			if diff := cmp.Diff([][]string{{"tool_search"}, found, found, append(found, "forecast")}, tools); diff != "" {
				t.Fatalf("the tools that the model saw (-want +got):\n%s", diff)
			}
			if test.conn.Type == "anthropic" && len(lists) != 1 {
				t.Errorf("the list of tools changed between rounds: %v", lists)
			}
			if diff := cmp.Diff(thoughts, requests[3].Thoughts); diff != "" {
				t.Errorf("the thinking that came back (-want +got):\n%s", diff)
			}
			if u := run.Usage; string(run.Output) != `"Refunded."` || u == nil || u.USD == nil || u.CacheReadTokens != 12 || *u.USD != test.usd {
				usage, _ := json.Marshal(u)
				t.Errorf("output %s and usage %s, want a cost of %v", run.Output, usage, test.usd)
			}
		})
	}
}
