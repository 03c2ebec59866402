package agent_test

import (
	"fmt"
	"iter"
	"strings"
	"testing"
	"testing/synctest"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

// watched plays an agent with these guards, and returns all that a viewer is sent.
func watched(t *testing.T, guards string) (seen string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		db, err := store.OpenMemory(t.Context())
		must(err)
		defer func() { must(db.Close()) }()
		engine := runtime.New(runtime.Config{Store: db, Types: builtin.Registry(), Scripted: fixtures.PlayWorld})
		start, err := fixtures.Play([]byte(`{graph: g, cases: [{name: a, expect: {status: failed},
			models: {a: [{text: It is hunter2, error: broken_stream}, {text: It is hunter2 today.}]}}]}`), "")
		must(err)
		start.Source = fmt.Appendf(nil, `{version: 1, name: g, edges: [{from: in, to: a}],
			nodes: {in: {type: input}, a: {type: agent, settings: {model: m/x, prompt: Go., guards: [%s]}}}}`, guards)
		id, err := engine.Create(t.Context(), start)
		must(err)
		next, stop := iter.Pull2(engine.Watch(t.Context(), id, 0))
		defer stop()
		_, err, _ = next() // From here on, streamed text is kept for the viewer.
		must(err)
		_, err = engine.Advance(t.Context(), id)
		must(err)
		for update, err, more := next(); more; update, err, more = next() {
			must(err)
			seen += string(graph.JSON(update))
		}
	})
	return seen
}

func TestNoViewerSeesTextBeforeAnAfterModelGuardHas(t *testing.T) {
	if seen := watched(t, ""); !strings.Contains(seen, "text.delta") || !strings.Contains(seen, "text.withdrawn") {
		t.Errorf("with no guard, text must stream and be withdrawn: %s", seen)
	}
	for action, want := range map[string]string{"block": "policy_blocked", "redact": "It is [redacted] today."} {
		seen := watched(t, "{at: after_model, pattern: 'hunter[0-9]', action: "+action+"}")
		if strings.Contains(seen, "hunter2") || strings.Contains(seen, "text.delta") || !strings.Contains(seen, want) {
			t.Errorf("with %s, a viewer saw %s", action, seen)
		}
	}
}
