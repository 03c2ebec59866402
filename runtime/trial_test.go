package runtime_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
	"tenon/store"
)

func (r *rig) try(document string, s runtime.Start, want runtime.Status) *runtime.Run {
	r.t.Helper()
	s.Source = r.source(document)
	run, err := r.Start(r.t.Context(), s, patience)
	r.must(err)
	return r.wantStatus(run, want)
}

func (r *rig) wantOutput(run *runtime.Run, want string) {
	r.t.Helper()
	if string(run.Output) != want {
		r.t.Errorf("the output is %s, want %s", run.Output, want)
	}
}

func preview() runtime.Start { return runtime.Start{Trial: &runtime.TrialRequest{}} }

func pinned(result string) runtime.Pin { return runtime.Pin{Result: json.RawMessage(result)} }

func TestAPreviewTakesARealRunsCourseAndSendsNothing(t *testing.T) {
	r := newRig(t, calls("look", "{}"), calls("send", `{"text":"hello"}`))
	run := r.try(replying(""), preview(), runtime.Waiting)
	r.restart()
	r.must(r.decide(run, runtime.Approve, `{"text":"edited"}`))
	run = r.rest(run.ID, runtime.Succeeded)

	r.wantRequests("GET /look")
	r.wantEffects(run, "send previewed", "out superseded")
	if got := string(run.Effects[0].Preview); !strings.Contains(got, `"body":{"text":"edited"}`) || run.Trial.Writes != runtime.PreviewWrites {
		t.Errorf("the preview is %s, and the mark %v", got, run.Trial)
	}
}

func TestAPreviewReachesEveryKindOfWriteAndNeedsNoneOfTheirConnections(t *testing.T) {
	r := newRig(t)
	start := preview()
	start.Graphs = func(string) ([]byte, error) { return r.source(posting("")), nil }
	run := r.try(document(`
		sub: {type: graph, settings: {graph: other}}
		each: {type: for_each, settings: {items: [1], result: '{{ nodes.w.status }}', body: {nodes: {w: {type: http, settings: {method: PUT, url: $R/each, connection: shop}}}}}}
		row: {type: sql, settings: {connection: db, effect: write, query: delete from t}}
		call: {type: mcp, settings: {connection: server, tool: erase}}
		mail: {type: output.email, settings: {connection: post, to: a@example.com, subject: s, text: t}}
		end: {type: output.response, settings: {value: '{{ [nodes.each[0], nodes.row.count, nodes.mail.recipients] }}'}}`,
		"in sub", "sub each", "each row", "row call", "call mail", "mail end"), start, runtime.Succeeded)
	r.wantRequests()
	r.wantEffects(run, "sub/w previewed", "each[0]/w previewed", "row previewed", "call previewed", "mail previewed")
	r.wantOutput(run, `[200,1,["a@example.com"]]`)
}

var sendingOnce = document(`
	claim: {type: state, settings: {op: add_if_new, key: k}}
	fresh: {type: switch, settings: {cases: [{port: new, when: nodes.claim.new}]}}
	w: {type: http, settings: {method: POST, url: $R/w}}`, "in claim", "claim fresh", "fresh.new w")

func TestATrialMakesNoRealRunSkipOrRepeatAWrite(t *testing.T) {
	r := newRig(t)
	r.wantEffects(r.try(sendingOnce, preview(), runtime.Succeeded), "w previewed")
	r.wantEffects(r.try(sendingOnce, preview(), runtime.Succeeded), "w previewed")
	r.try(sendingOnce, runtime.Start{Trial: &runtime.TrialRequest{Writes: runtime.RealWrites, Pins: map[string]runtime.Pin{"w": {}}}}, runtime.Succeeded)
	_, err := r.Start(t.Context(), runtime.Start{Source: r.source(sendingOnce), Trial: &runtime.TrialRequest{Writes: runtime.RealWrites, Node: "w"}}, 0)
	r.wantCode(err, "invalid_trial")

	r.wantEffects(r.run(sendingOnce, runtime.Succeeded), "w delivered")
	r.wantEffects(r.try(sendingOnce, preview(), runtime.Succeeded)) // It reads what real runs have kept.

	r.wantOutput(r.try(document(`
		drop: {type: state, settings: {op: delete, key: k}}
		get: {type: state, settings: {op: get, key: k}}
		end: {type: output.response, settings: {value: '{{ [nodes.drop.value, nodes.get.value] }}'}}`,
		"in drop", "drop get", "get end"), preview(), runtime.Succeeded), "[true,null]")
	r.wantEffects(r.run(sendingOnce, runtime.Succeeded))
	r.wantRequests("POST /w")
}

func TestOnlyTrialsRecallWhatATrialSaid(t *testing.T) {
	r := newRig(t, modeltest.Reply{Text: "real"}, calls("remember", `{"text":"made-up note"}`), modeltest.Reply{Text: "made-up answer"}, modeltest.Reply{Text: "c"}, modeltest.Reply{Text: "d"})
	source := document("a: {type: agent, settings: {model: m/x, prompt: hi, memory: {scope: user, notes: true}}}", "in a")
	for _, trial := range []*runtime.TrialRequest{nil, {}, {}, nil} {
		r.try(source, runtime.Start{User: "u", Conversation: "c", Trial: trial}, runtime.Succeeded)
	}
	inTrial, forReal := r.model.Requests()[3].Body, r.model.Requests()[4].Body
	for _, text := range []string{`"real"`, "made-up answer", "made-up note"} {
		if !strings.Contains(string(inTrial), text) {
			t.Errorf("the next trial does not recall %s: %s", text, inTrial)
		}
	}
	if strings.Contains(string(forReal), "made-up") {
		t.Errorf("a real run recalls a trial: %s", forReal)
	}
	if kept, _, _ := r.Memories(t.Context(), store.MemoryFilter{Graph: "g", Kind: string(nodes.Note)}); len(kept) > 0 {
		t.Errorf("the graph has the notes %v", kept)
	}
}

var branching = document(`
	get: {type: http, settings: {url: $R/get}}
	a: {type: agent, settings: {model: absent/x, prompt: hi}}
	pick: {type: switch, settings: {cases: [{port: left, when: 'true'}]}}
	w: {type: http, settings: {method: POST, url: $R/w, body: '{{ [input, nodes.get.id, nodes.a.text] }}'}}`,
	"in get", "get a", "a pick", "pick.default w")

func TestPinsStandInForNodes(t *testing.T) {
	r := newRig(t)
	pins := map[string]runtime.Pin{"get": pinned(`{"id": 9007199254740993}`), "a": pinned(`{"text":"t"}`), "pick": {Port: "default"}}
	run := r.try(branching, runtime.Start{Trial: &runtime.TrialRequest{Writes: runtime.RealWrites, Pins: pins}}, runtime.Succeeded)
	r.wantRequests(`POST /w [{},9007199254740993,"t"]`)
	if !run.Nodes["get"].Pinned || run.Nodes["w"].Pinned || strings.Join(run.Trial.Pinned, " ") != "a get pick" {
		t.Errorf("the nodes are %v, and the mark %v", run.Nodes, run.Trial)
	}

	delete(pins, "pick")
	run = r.try(branching, runtime.Start{Trial: &runtime.TrialRequest{Node: "w", Pins: pins}}, runtime.Succeeded)
	if _, shown := run.Nodes["pick"]; shown {
		t.Errorf("a node that was not asked for is %v", run.Nodes["pick"])
	}
	r.wantEffects(run, "w previewed")
}

func TestAPinStandsInForEveryCallAndItem(t *testing.T) {
	r := newRig(t, calls("look", "{}"), modeltest.Reply{Text: "done"})
	r.try(replying(""), runtime.Start{Trial: &runtime.TrialRequest{Pins: map[string]runtime.Pin{"look": pinned(`{"status":200,"body":"from the pin"}`)}}}, runtime.Succeeded)
	if asked := string(r.model.Requests()[1].Body); !strings.Contains(asked, "from the pin") {
		t.Errorf("the model was sent %s", asked)
	}
	source := forEach("items: [1, 2], result: '{{ nodes.get }}'", "get: {type: http, settings: {url: $R/get}}")
	r.wantOutput(r.try(source, runtime.Start{Trial: &runtime.TrialRequest{Pins: map[string]runtime.Pin{"e/get": pinned("7")}}}, runtime.Succeeded), "[7,7]")
	r.wantRequests()
}

func TestATrialThatCannotBeIsRefused(t *testing.T) {
	r := newRig(t)
	for want, s := range map[string]runtime.Start{
		"no result yet of a, get, which w reads": {Trial: &runtime.TrialRequest{Node: "w"}},
		`no node "gone" to run`:                  {Trial: &runtime.TrialRequest{Node: "gone"}},
		`no node "gone" to pin`:                  {Trial: &runtime.TrialRequest{Pins: map[string]runtime.Pin{"gone": {}}}},
		"its result is the run's input":          {Trial: &runtime.TrialRequest{Pins: map[string]runtime.Pin{"in": {}}}},
		"one of the ports left, default":         {Trial: &runtime.TrialRequest{Pins: map[string]runtime.Pin{"pick": {}}}},
		`unknown connection "absent"`:            preview(),
		"only a draft":                           {Trial: &runtime.TrialRequest{}, Version: 1},
		"no Idempotency-Key":                     {Trial: &runtime.TrialRequest{}, IdempotencyKey: "k"},
	} {
		s.Source = r.source(branching)
		if _, err := r.Start(t.Context(), s, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	failed := r.try(document("x: {type: transform, settings: {value: '{{ input.absent }}'}}", "in x"), preview(), runtime.Failed)
	_, err := r.Retry(t.Context(), failed.ID, runtime.Retry{Evidence: []string{"new"}}, 0)
	r.wantCode(err, "invalid_trial")
}
