package runtime_test

import (
	"flag"
	"fmt"
	"net/http"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

// Properties are seeded, so a run repeats. -rapid.seed tries others.
func init() { _ = flag.Set("rapid.seed", "1") }

// Random graphs of switches, handled failures and joins, against the rule worked out plainly.
func TestEachNodeRunsOnceIfAnEdgeIntoItIsLive(t *testing.T) {
	s, err := store.OpenMemory(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	engine := runtime.New(runtime.Config{Store: s, Types: builtin.Registry(), World: runtime.Live(nil)})

	type kind struct {
		node, taken string
		ports       []string
		status      runtime.Status
	}
	kinds := []kind{
		{"{type: transform}", "", []string{"", ".error"}, runtime.Succeeded},
		{"{type: switch, settings: {cases: [{port: p, when: true}]}}", ".p", []string{".p", ".default"}, runtime.Succeeded},
		{"{type: switch, settings: {cases: [{port: p, when: false}]}}", ".default", []string{".p", ".default"}, runtime.Succeeded},
		{"{type: transform, settings: {value: '{{ 1 / 0 }}'}}", ".error", []string{"", ".error"}, runtime.Failed},
	}
	rapid.Check(t, func(t *rapid.T) {
		nodes, edges := "sink: {type: transform}\n", []string{"in sink"}
		ids, kindOf, want := []string{"in"}, map[string]kind{"in": kinds[0]}, map[string]runtime.Status{"in": runtime.Succeeded, "sink": runtime.Succeeded}
		for i := range rapid.IntRange(1, 12).Draw(t, "nodes") {
			id, k := fmt.Sprint("n", i), rapid.SampledFrom(kinds).Draw(t, "kind")
			nodes, want[id] = nodes+id+": "+k.node+"\n", runtime.Skipped
			for range rapid.IntRange(1, 3).Draw(t, "edges") {
				from := rapid.SampledFrom(ids).Draw(t, "from")
				port := rapid.SampledFrom(kindOf[from].ports).Draw(t, "port")
				if edges = append(edges, from+port+" "+id); want[from] != runtime.Skipped && port == kindOf[from].taken {
					want[id] = k.status
				}
			}
			ids, kindOf[id], edges = append(ids, id), k, append(edges, id+".error sink")
		}

		id, err := engine.Create(t.Context(), runtime.Start{Source: []byte(document(nodes, edges...))})
		if err != nil {
			t.Fatal(err)
		}
		run, err := engine.Advance(t.Context(), id)
		if err != nil || run.Status != runtime.Succeeded {
			t.Fatal(run, err)
		}
		for id, status := range want {
			if run.Nodes[id].Status != status {
				t.Fatalf("%s is %q, want %s", id, run.Nodes[id].Status, status)
			}
		}
		if events, _ := engine.Events(t.Context(), id, 0); events[len(events)-3].Type != "node.started" || events[len(events)-3].Node != "sink" {
			t.Fatalf("the join of all did not start last: %v", events)
		}
	})
}

// meeting answers only once n requests are waiting together.
func meeting(n int) http.HandlerFunc {
	var all sync.WaitGroup
	all.Add(n)
	return func(http.ResponseWriter, *http.Request) {
		all.Done()
		all.Wait()
	}
}

func TestBranchesRunAtOnceAndTheirJoinRunsOnce(t *testing.T) {
	r := newRig(t)
	r.handle("/r", meeting(2))
	r.run(document(`
		short: {type: http, settings: {url: $R/r}}
		long1: {type: transform}
		long2: {type: http, settings: {url: $R/r}}
		long3: {type: transform, settings: {value: 3}}
		join: {type: output.webhook, settings: {url: $R/w, body: ['{{ nodes.short.status }}', '{{ nodes.long3 }}']}}`,
		"in short", "in long1", "long1 long2", "long2 long3", "short join", "long3 join"), runtime.Succeeded)
	r.wantRequests("GET /r", "GET /r", "POST /w [200,3]")
}

func TestTheReadsOfOneResponseRunAtOnce(t *testing.T) {
	both := calls("look", "{}")
	both.Calls = append(both.Calls, both.Calls...)
	r := newRig(t, both, calls("send", `{"text":"x"}`))
	r.handle("/look", meeting(2))
	r.run(replying("approval: never"), runtime.Succeeded)
	r.wantRequests("GET /look", "GET /look", `POST /reply {"text":"x"}`)
}
