package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"tenon/graph"
	"tenon/nodes/builtin"
)

func TestAGraphHasOnlySoManyNodesAndEdges(t *testing.T) {
	for _, c := range []struct {
		nodes, edges int
		fits         bool
	}{{2000, 10_000, true}, {2001, 2000, false}, {2000, 10_001, false}} {
		var source strings.Builder
		source.WriteString("version: 1\nname: g\nnodes:\n  n0: {type: input}\n")
		for i := 1; i < c.nodes; i++ {
			fmt.Fprintf(&source, "  n%d: {type: transform}\n", i)
		}
		source.WriteString("edges:\n")
		for i, gap, edges := 0, 1, 0; edges < c.edges; edges++ {
			fmt.Fprintf(&source, "  - {from: n%d, to: n%d}\n", i, i+gap)
			if i++; i+gap == c.nodes {
				i, gap = 0, gap+1
			}
		}
		plan, report := graph.Compile([]byte(source.String()), builtin.Registry(), nil)
		if got := report.Problems.In("g"); (plan != nil) != c.fits || !c.fits && !strings.Contains(got, "at most 2000 nodes and 10000 edges") {
			t.Errorf("%+v: %.300s", c, got)
		}
	}
}

func TestDataIsNestedOnlySoDeep(t *testing.T) {
	for depth, fits := range map[int]bool{500: true, 501: false, 1_000_000: false} {
		if _, err := graph.ParseJSON([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth))); (err == nil) != fits {
			t.Errorf("%d deep gave %v", depth, err)
		}
	}
}
