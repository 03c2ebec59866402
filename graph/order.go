package graph

import (
	"slices"
	"strings"
)

// order sorts the steps so that each comes after all that is upstream of it, and
// notes what that is. It reports each cycle, and goes on as if its last edge were not there.
func (c *compiler) order() {
	done := map[*Node]bool{}
	var path []*Node
	var visit func(*Node)
	visit = func(n *Node) {
		path = append(path, n)
		for _, edge := range n.In {
			if !done[edge.From] {
				if at := slices.Index(path, edge.From); at >= 0 {
					c.cycle(edge, path[at:])
					continue
				}
				visit(edge.From)
			}
			n.upstream.Or(&n.upstream, &edge.From.upstream)
			n.upstream.SetBit(&n.upstream, edge.From.index, 1)
		}
		path, done[n] = path[:len(path)-1], true
		if !n.IsTool() {
			c.plan.Steps = append(c.plan.Steps, n)
		}
	}
	for _, n := range c.nodes {
		if !done[n] {
			visit(n)
		}
	}
}

// orderTools lets each tool read what is upstream of all its agents, which may be tools themselves.
func (c *compiler) orderTools() {
	done, open := map[*Node]bool{}, map[*Node]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		open[n] = true
		for i, agent := range n.Agents {
			if open[agent] {
				c.fail(n, "", "cycle", "it is a tool of %s, which it can also reach as a tool, so they could call each other without end", agent.ID)
			} else if !done[agent] {
				visit(agent)
			}
			if i == 0 {
				n.upstream.Set(&agent.upstream)
			}
			n.upstream.And(&n.upstream, &agent.upstream)
		}
		open[n], done[n] = false, true
	}
	for _, n := range c.nodes {
		if !done[n] {
			visit(n)
		}
	}
}

// markWrites comes after the bodies and called graphs are compiled.
func (c *compiler) markWrites() {
	own := func(n *Node) bool { return len(n.Shape.Writes) > 0 || n.Inner != nil && n.Inner.writes }
	for _, n := range c.nodes {
		n.Writes = own(n) || slices.ContainsFunc(n.Beneath(), own)
		c.plan.writes = c.plan.writes || n.Writes
	}
}

// cycle reports a loop. backward lists its nodes against the flow, from the edge's start.
func (c *compiler) cycle(edge *Edge, backward []*Node) {
	const shown = 10
	ids := []string{edge.From.ID}
	for _, n := range slices.Backward(backward) {
		if ids = append(ids, n.ID); len(ids) > shown {
			ids = append(ids, "…")
			break
		}
	}
	c.fail(edge.From, "", "cycle", "the edges form a cycle: %s", strings.Join(ids, " → ")).Line = edge.line
}

func (c *compiler) checkReach() {
	entry := c.plan.Entry
	if entry == nil {
		c.plan.Starts = slices.DeleteFunc(slices.Clone(c.plan.Steps), func(n *Node) bool { return len(n.In) > 0 })
		return
	}
	c.plan.Starts = []*Node{entry}
	reached := downstream(entry.Out)
	for _, n := range c.plan.Steps {
		switch {
		case n.Shape.Entry || reached[n]:
		case n.Shape.Tool != nil:
			c.fail(n, "", "unreachable", "nothing leads here from %s; wire it as a step, or to an agent's tools", entry.ID)
		default:
			c.fail(n, "", "unreachable", "nothing leads here from %s, so it would never run", entry.ID)
		}
	}
}

// downstream returns the nodes that these edges lead to, however far.
func downstream(edges []*Edge) map[*Node]bool {
	reached := map[*Node]bool{}
	for next := slices.Clone(edges); len(next) > 0; next = next[1:] {
		if to := next[0].To; !reached[to] {
			reached[to] = true
			next = append(next, to.Out...)
		}
	}
	return reached
}
