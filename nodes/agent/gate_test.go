package agent

import (
	"strings"
	"testing"

	"tenon/nodes"
)

// In a story, commas part the batches of calls that run together, and each call is tool=result.
// A result of ! is a failure. A tool that begins with w writes, and poll is repeatable.
func TestGate(t *testing.T) {
	for story, admits := range map[string]bool{
		"b=!":                           true,
		"a=x":                           true,
		"a=!":                           false,
		"a=!, r=x":                      true,
		"r=x, a=!":                      false,
		"r=x, a=!, r=y":                 true,
		"r=x, a=!, copy=x":              false,
		"a=! r=x":                       false,
		"a=!, r=!":                      false,
		"a=!, r=x, a=!":                 false,
		"a=!, r=x, r=y, a=!":            false,
		"a=!, r=x, a=!, r=x":            false,
		"a=!, r=x, a=!, r=y":            true,
		"a=!, r=x, a=x":                 true,
		"a=! b=!, r=x, b=!":             true,
		"w1=ok, a=!, w1=ok":             false,
		"w1=ok, a=!, w2=ok":             true,
		"poll=!, poll=!, a=!, poll=new": true,
	} {
		g := newGate()
		for batch := range strings.SplitSeq(story, ",") {
			var calls []*call
			var results []nodes.ToolResult
			for _, one := range strings.Fields(batch) {
				name, text, _ := strings.Cut(one, "=")
				if stale := g.admit(target(name, nil)); stale != nil {
					t.Fatalf("%s: %s was refused", story, one)
				}
				result := nodes.ToolResult{Ran: true, Text: text}
				if text == "!" {
					result = nodes.ToolResult{Ran: true, Error: nodes.Errorf("broken", "it broke")}
				}
				calls = append(calls, &call{tool: nodes.Tool{Name: name, Writes: name[0] == 'w', Repeatable: name == "poll"}})
				results = append(results, result)
			}
			g.learnFrom(calls, results)
		}
		if stale := g.admit(target("a", nil)); (stale == nil) != admits {
			t.Errorf("after %s, a got %v", story, stale)
		}
	}
}

func TestAdmittingBurnsEvidenceThoughTheCallNeverRuns(t *testing.T) {
	g, a := newGate(), target("a", nil)
	g.fail(a, "it broke")
	g.witness("news")
	if first, second := g.admit(a), g.admit(a); first != nil || second == nil {
		t.Errorf("got %v, and then %v", first, second)
	}
}
