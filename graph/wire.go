package graph

import (
	"slices"
	"strings"
)

type writtenEdge struct {
	From string `json:"from" required:"true" help:"A node's id, or id.port."`
	To   string `json:"to" required:"true" help:"A node's id, or id.tools to offer a tool to that agent."`
}

// wire joins the nodes by the document's edges.
func (c *compiler) wire(edges []*Tree) {
	seen := map[writtenEdge]bool{}
	for _, written := range edges {
		var edge writtenEdge
		if problems := Decode(written, &edge); problems != nil {
			for _, p := range problems {
				c.problems.Add(p.Line, p.Code, "in an edge, %s", p.Message).Nearest = p.Nearest
			}
			continue
		}
		if seen[edge] {
			c.problems.Add(written.Line, "duplicate_edge", "the edge from %s to %s is written twice", edge.From, edge.To).Warning = true
			continue
		}
		seen[edge] = true
		from, fromPort := c.end(edge.From, written.lineOf("from"))
		to, toPort := c.end(edge.To, written.lineOf("to"))
		if from != nil && to != nil {
			c.join(&Edge{From: from, Port: fromPort, To: to, line: written.Line}, toPort)
		}
	}
}

func (c *compiler) end(text string, line int) (*Node, string) {
	id, port, _ := strings.Cut(text, ".")
	n := c.plan.Nodes[id]
	if n == nil {
		where := ""
		if c.owner != nil {
			where = " of the body of " + c.owner.ID + "; an edge cannot enter or leave a body"
		}
		c.problems.Add(line, "unknown_node", "an edge names %.80q, which is not a node%s", id, where).Nearest = Nearest(id, c.ids)
	}
	return n, port
}

// join adds an edge even if its port is wrong, so that one slip does not make all that follows unreachable.
func (c *compiler) join(edge *Edge, toPort string) {
	from, to := edge.From, edge.To
	fail := func(n *Node, code, format string, args ...any) *Problem {
		p := c.fail(n, "", code, format, args...)
		p.Line = edge.line
		return p
	}
	if toPort != "" && to.Settings != nil && (toPort != ToolsPort || !to.Shape.TakesTools) {
		if p := fail(to, "unknown_port", "it has no incoming port %.80q", toPort); to.Shape.TakesTools {
			p.Nearest = ToolsPort
		}
	}
	if toPort != "" && (to.Shape.TakesTools || to.Settings == nil) {
		if edge.Port != NormalPort {
			fail(from, "unknown_port", "a tool is offered whole: write from: %s, with no port", from.ID)
		}
		from.Agents, to.Tools = append(from.Agents, to), append(to.Tools, from)
		return
	}
	if ports := from.ports(); from.Settings != nil && !slices.Contains(ports, edge.Port) {
		named := slices.DeleteFunc(ports, func(port string) bool { return port == NormalPort })
		if edge.Port == NormalPort {
			fail(from, "unknown_port", "an edge must leave by one of its ports, such as %s.%s", from.ID, named[0])
		} else {
			fail(from, "unknown_port", "it has no port %.80q; it has %s", edge.Port, strings.Join(named, ", ")).Nearest = Nearest(edge.Port, named)
		}
	}
	if to.Shape.Entry {
		fail(to, "invalid_edge", "a run starts here, so nothing can flow in from %s", from.ID)
		return
	}
	from.Out, to.In = append(from.Out, edge), append(to.In, edge)
}

// findEntry finds a graph's input node. A body has none, and starts at each step that nothing leads to.
func (c *compiler) findEntry(line int) {
	if c.owner != nil {
		return
	}
	unknown := false
	for _, n := range c.nodes {
		switch {
		case n.Shape.Entry && c.plan.Entry != nil:
			c.fail(n, "", "many_inputs", "a graph has one input node, and %s is already that", c.plan.Entry.ID)
		case n.Shape.Entry:
			c.plan.Entry = n
		}
		unknown = unknown || n.Settings == nil
	}
	if c.plan.Entry == nil && !unknown {
		c.problems.Add(line, "no_input", "the graph needs an input node, where its runs start")
	}
}

// checkTools holds each node that is offered to an agent to what a tool must be.
func (c *compiler) checkTools() {
	for _, n := range c.nodes {
		tool := n.Shape.Tool
		switch {
		case n.Settings == nil:
		case !n.IsTool():
			if tool != nil && tool.Several && !n.broken && (len(n.In) > 0 || c.owner != nil) {
				c.fail(n, "tool", "missing_setting", "a step calls one tool, so it needs tool; to offer several, wire it to an agent's tools")
			}
			if n.terminal() && len(n.In) > 0 {
				c.fail(n, "terminal", "unused_setting", "terminal means nothing on a step; it is for a node wired to an agent's tools").Warning = true
			}
		case n.Shape.Output != "":
			c.fail(n, "", "not_a_tool", "an output belongs to the runtime, which sends it once; it cannot be a tool of %s", n.Agents[0].ID)
		case tool == nil:
			c.fail(n, "", "not_a_tool", "a node of type %s cannot be a tool of %s", n.Type, n.Agents[0].ID)
		default:
			if len(n.In)+len(n.Out) > 0 {
				c.fail(n, "", "invalid_edge", "it is a tool of %s, so it can have no flow edges; use a second node for the step", n.Agents[0].ID)
			}
			if tool.Description == "" && !tool.Several {
				c.fail(n, "description", "missing_setting", "a tool needs a description, which tells the model when to call it")
			}
			if tool.Parameters.IsSet() && !tool.Parameters.IsObject() {
				c.fail(n, "parameters", "invalid_schema", "parameters must have type: object")
			}
		}
	}
}
