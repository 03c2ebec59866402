package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"tenon/graph"
	"tenon/nodes/builtin"
)

func each(nodes, edges string) string {
	return fmt.Sprintf("e: {type: for_each, settings: {items: [1], body: {nodes: {%s}, edges: [%s]}}}\n", nodes, edges)
}

func reading(id, expression string) string {
	return id + ": {type: transform, settings: {value: '{{ " + expression + " }}'}}"
}

func TestProblemsOfBodies(t *testing.T) {
	for want, c := range map[string]struct {
		nodes string
		edges []string
	}{
		`g:5: e/y: unknown type "nope"`:                    {each("y: {type: nope}", ""), []string{"in e"}},
		`e/y: a body has no input node`:                    {each("y: {type: input}", ""), []string{"in e"}},
		`e/y: a run has one output, so a body cannot`:      {each("y: {type: output.response}", ""), []string{"in e"}},
		`e/x: a node outside the body has this id too`:     {aMapping + each("x: {type: transform}", ""), []string{"in x", "x e"}},
		`e/y: value: x is not upstream of e`:               {aMapping + each(reading("y", "nodes.x"), ""), []string{"in x", "in e"}},
		`x: value: y is in the body of e`:                  {each("y: {type: transform}", "") + reading("x", "nodes.y"), []string{"in e", "e x"}},
		`e/y: value: previous is not known here`:           {each(reading("y", "previous"), ""), []string{"in e"}},
		`x: value: item is not known here`:                 {reading("x", "item"), []string{"in x"}},
		`the edges form a cycle`:                           {each("y: {type: transform}, z: {type: transform}", "{from: y, to: z}, {from: z, to: y}"), []string{"in e"}},
		`an edge names "in"`:                               {each("y: {type: transform}", "{from: in, to: y}"), []string{"in e"}},
		`w: a wait has either for or at`:                   {"w: {type: wait}", []string{"in w"}},
		`w: at must be a time with its zone`:               {"w: {type: wait, settings: {at: '2030-01-01 09:00'}}", []string{"in w"}},
		`s: set needs a value`:                             {"s: {type: state, settings: {op: set, key: k}}", []string{"in s"}},
		`q: two fields are named "n"`:                      {"q: {type: approval, settings: {message: m, fields: [n, n]}}", []string{"in q"}},
		`c: there is no graph "other" [unknown_graph]`:     {"c: {type: graph, settings: {graph: other}}", []string{"in c"}},
		`c: graph takes a graph's name, such as`:           {"c: {type: graph, settings: {graph: ../other.yaml}}", []string{"in c"}},
		`c: the graphs call each other without end: g → g`: {"c: {type: graph, settings: {graph: g}}", []string{"in c"}},
	} {
		if plan, report := compile(c.nodes, c.edges...); plan != nil || !strings.Contains(report.Problems.In("g"), want) {
			t.Errorf("\n got %s\nwant %s", report.Problems.In("g"), want)
		}
	}
}

// calling is a graph whose nodes each call one of these.
func calling(name string, callees ...string) []byte {
	nodes, edges := "in: {type: input}", ""
	for i, callee := range callees {
		nodes += fmt.Sprintf(", c%d: {type: graph, settings: {graph: %s}}", i, callee)
		edges += fmt.Sprintf("{from: in, to: c%d},", i)
	}
	return fmt.Appendf(nil, "{version: 1, name: %s, nodes: {%s}, edges: [%s]}", name, nodes, edges)
}

func TestACalledGraphIsPartOfTheDigest(t *testing.T) {
	digest := func(leaf string) string {
		library := map[string][]byte{"b": calling("b", "c"), "c": []byte(leaf)}
		plan, report := graph.Compile(calling("a", "b"), builtin.Registry(), func(name string) ([]byte, error) { return library[name], nil })
		if plan == nil || len(plan.Called) != 2 {
			t.Fatal(report.Problems)
		}
		return plan.Digest
	}
	if digest(string(calling("c"))) == digest("{version: 1, name: c, nodes: {other: {type: input}}}") {
		t.Error("a change two calls down left the digest as it was")
	}
}

// Each graph calls the next one several times, and is read once.
func TestGraphsCallGraphsOnlySoDeepAndSoOften(t *testing.T) {
	for _, c := range []struct {
		depth, calls int
		want         string
	}{{10, 2, ""}, {11, 2, "graphs call graphs at most 10 deep"}, {10, 20, "at most 20000 nodes"}} {
		reads := 0
		library := func(name string) ([]byte, error) {
			reads++
			if len(name) > c.depth {
				return calling(name), nil
			}
			return calling(name, strings.Fields(strings.Repeat(name+"g ", c.calls))...), nil
		}
		source, _ := library("g")
		plan, report := graph.Compile(source, builtin.Registry(), library)
		if got := report.Problems.In("g"); (plan == nil) != (c.want != "") || !strings.Contains(got, c.want) || reads > 11 {
			t.Errorf("%+v, after %d reads: %.300s", c, reads, got)
		}
	}
}
