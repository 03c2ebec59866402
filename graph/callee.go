package graph

import (
	"maps"
	"slices"
	"strings"
)

const (
	// maxCallDepth is how deep graphs can call graphs.
	maxCallDepth = 10
	// maxCalledNodes bounds what a few small graphs that call each other many times would multiply to.
	maxCalledNodes = 20_000
)

// Library hands compiling the document of a graph that another calls. Its error says why there is none.
type Library func(name string) (source []byte, err error)

// FileEndings are those of a graph's file, in the order that a folder is searched for one.
var FileEndings = []string{".yaml", ".yml", ".json"}

// CalledGraph is the Library of the documents that the plan was compiled with.
func (p *Plan) CalledGraph(name string) ([]byte, error) { return p.Called[name], nil }

// A build is what the compilers of one document share.
type build struct {
	types  Types
	graphs Library
	stored bool
	// calling holds the graphs that are being compiled, the outermost first.
	calling []string
	// called holds each graph that has been compiled, so that it is only once.
	called               map[string]*callee
	nodeCount, edgeCount int
	// calledNodes counts the nodes of the graphs that it calls, however deep, once for each call.
	calledNodes int
}

type callee struct {
	source []byte
	plan   *Plan
	report Report
	// nodes counts its own, and those that it calls.
	nodes int
}

func (c *compiler) compileCallee(n *Node) []Channel {
	name := n.Shape.Calls
	if at := slices.Index(c.calling, name); at >= 0 {
		c.fail(n, "graph", "cycle", "the graphs call each other without end: %s → %s", strings.Join(c.calling[at:], " → "), name)
		return nil
	}
	if c.called[name] == nil && len(c.calling) <= maxCallDepth {
		if c.graphs == nil {
			c.fail(n, "graph", "unknown_graph", "there is no graph %q", name)
			return nil
		}
		source, err := c.graphs(name)
		if err != nil {
			c.fail(n, "graph", "unknown_graph", "%v", err)
			return nil
		}
		inner := &build{types: c.types, graphs: c.graphs, stored: c.stored, called: c.called, calling: append(slices.Clip(c.calling), name)}
		plan, report := inner.compile(source)
		c.called[name] = &callee{source, plan, report, inner.nodeCount + inner.calledNodes}
	}
	switch called := c.called[name]; {
	case called != nil && called.plan == nil:
		first := called.report.Problems.First()
		c.fail(n, "graph", first.Code, "in the graph %s, line %d: %s", name, first.Line, first.sentence())
	case called == nil || called.plan.depth >= maxCallDepth:
		c.fail(n, "graph", "too_large", "graphs call graphs at most %d deep", maxCallDepth)
	case c.calledNodes+called.nodes > maxCalledNodes:
		c.fail(n, "graph", "too_large", "the graphs that a graph calls have at most %d nodes together, counted once for each call; to repeat one, use for_each", maxCalledNodes)
	default:
		c.calledNodes += called.nodes
		n.Inner, c.plan.Called[name], c.plan.depth = called.plan, called.source, max(c.plan.depth, called.plan.depth+1)
		return called.report.Channels
	}
	return nil
}

// calledDigests names the graphs that a node calls, itself or in its body, since they decide what it does as much as its settings.
func (n *Node) calledDigests() []any {
	switch {
	case n.Inner == nil:
		return nil
	case n.Shape.Calls != "":
		return []any{n.Inner.Digest}
	}
	return n.Inner.calledDigests()
}

func (p *Plan) calledDigests() (digests []any) {
	for _, id := range slices.Sorted(maps.Keys(p.Nodes)) {
		digests = append(digests, p.Nodes[id].calledDigests()...)
	}
	return digests
}
