package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tenon/graph"
	"tenon/nodes/builtin"
)

// Each fix that is offered must leave a graph that compiles, and that sends as its title says.
func TestOwnerFixes(t *testing.T) {
	const (
		once = "each/t delivers; each/o only if each/a answers in text"
		both = "each/t delivers when each/a calls it"
		same = "url: 'https://h.example'"
	)
	for name, c := range map[string]struct {
		tool, output, more, edges string
		want                      []string
	}{
		"not terminal":          {want: []string{once, both}},
		"one name":              {tool: "channel: t", output: "channel: t", want: []string{once, both}},
		"requests differ":       {tool: "terminal: true", output: "body: 1", want: []string{once, both}},
		"both faults":           {output: "body: 1", want: []string{once, both}},
		"several outputs":       {tool: "terminal: true", more: "o2: {type: output.webhook, settings: {" + same + "}}", edges: "{from: a, to: o2}", want: []string{once, both}},
		"another tool's output": {tool: "body: 1", more: "u: {type: http, settings: {description: d, method: POST, terminal: true, " + same + "}}", edges: "{from: u, to: a.tools}", want: []string{both}},
	} {
		source := fmt.Sprintf(`{version: 1, name: g, edges: [{from: in, to: each}], nodes: {in: {type: input}, each: {type: for_each, settings: {items: [], body: {
  edges: [{from: t, to: a.tools}, {from: a, to: o}, %s],
  nodes: {a: {type: agent, settings: {model: m/x, prompt: hi}},
    t: {type: http, settings: {description: d, method: POST, %s, %s}},
    o: {type: output.webhook, settings: {%[2]s, %[4]s}}, %s}}}}}}`, c.edges, same, c.tool, c.output, c.more)
		_, report := graph.Compile([]byte(source), builtin.Registry(), nil)
		var got []string
		for _, fix := range report.Problems.First().Fixes {
			tree := parsed(t, source)
			for _, change := range fix.Changes {
				settings := tree.Get("nodes").Get("each").Get("settings").Get("body").Get("nodes").Get(strings.TrimPrefix(change.Node, "each/")).Get("settings")
				if settings.Get(change.Setting) == nil {
					settings.Keys = append(settings.Keys, change.Setting)
				}
				settings.Fields[change.Setting] = &graph.Tree{Scalar: change.Value}
			}
			plan, fixed := graph.Compile(tree.JSON(), builtin.Registry(), nil)
			if plan == nil || c.want[0] == both && fixed.Channels[1].Fallback == "" {
				t.Fatalf("%s: after %q: %v %v", name, fix.Title, fixed.Problems, fixed.Channels)
			}
			got = append(got, fixed.Channels[0].String())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q; %v", name, got, c.want, report.Problems)
		}
	}
}
