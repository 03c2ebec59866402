package runtime

import (
	"slices"

	"tenon/graph"
)

// flow is the scheduling rule. Each edge is waiting, live or skipped. A node is
// due once none of its incoming edges is waiting: to run if one is live, or else to be skipped.
type flow struct {
	// settled counts a node's incoming edges that are no longer waiting.
	settled map[*graph.Node]int
	live    map[*graph.Node]bool
	due     []*graph.Node
}

func newFlow(starts ...*graph.Node) *flow {
	// starts is the plan's, which other items and runs share, so an append must not write into it.
	f := &flow{settled: map[*graph.Node]int{}, live: map[*graph.Node]bool{}, due: slices.Clip(starts)}
	for _, n := range starts {
		f.live[n] = true
	}
	return f
}

// next hands out each due node once. It returns nil if there is none now.
func (f *flow) next() (n *graph.Node, live bool) {
	if len(f.due) == 0 {
		return nil, false
	}
	n, f.due = f.due[0], f.due[1:]
	return n, f.live[n]
}

// leave makes the edges from one port live, and skips the node's others.
func (f *flow) leave(n *graph.Node, port string) {
	for _, edge := range n.Out {
		f.settle(edge, edge.Port == port)
	}
}

// skip skips all the node's edges.
func (f *flow) skip(n *graph.Node) {
	for _, edge := range n.Out {
		f.settle(edge, false)
	}
}

func (f *flow) settle(edge *graph.Edge, live bool) {
	to := edge.To
	f.live[to] = f.live[to] || live
	if f.settled[to]++; f.settled[to] == len(to.In) {
		f.due = append(f.due, to)
	}
}
