package graph

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/builtin"
)

var (
	everywhere = []string{"input", "trigger", "nodes", "run"}
	runFields  = []string{"id", "user", "conversation", "started_at"}
)

// checkReferences holds each expression to the names that its node can read, and notes the nodes among them.
func (c *compiler) checkReferences() {
	for _, n := range c.nodes {
		for _, ref := range n.references {
			before := len(c.problems)
			c.checkNames(n, ref)
			for i := before; i < len(c.problems); i++ {
				p := &c.problems[i]
				p.Line, p.Field, p.Message = ref.line, ref.expr.field, ref.expr.field+": "+p.Message
			}
		}
		slices.SortFunc(n.Reads, func(a, b *Node) int { return a.index - b.index })
		n.Reads = slices.Compact(n.Reads)
	}
}

func (c *compiler) checkNames(n *Node, ref reference) {
	// A node that could be a tool and has no edges yet is reported as unreachable, and that is enough.
	seesArgs := n.IsTool() || n.Shape.Tool != nil && len(n.In) == 0
	for _, name := range ref.expr.reads.names {
		fields := ref.expr.reads.fields[name]
		switch {
		case name == "nodes":
			c.checkUpstream(n, fields, ref.expr.reads.whole[name])
		case name == "run":
			c.checkFields(n, name, fields, runFields)
		case name == "args" && !seesArgs:
			c.fail(n, "", "unknown_name", "args is a model's arguments, so only a node wired to an agent's tools can read it")
		case name == "args" && n.Shape.Tool != nil && !n.broken:
			// A slip here would pass for an argument that the model left out.
			if declared, all := n.Shape.Tool.Parameters.declared(); all {
				c.checkFields(n, name, fields, declared)
			}
		case name == "args" || slices.Contains(everywhere, name) || slices.Contains(ref.sees, name):
		case c.plan.Nodes[name] != nil:
			c.fail(n, "", "unknown_name", "unknown name %q", name).Nearest = "nodes." + name
		default:
			valid := slices.Concat(everywhere, ref.sees, []string{"args", "raw"}, builtin.Names)
			c.fail(n, "", "unknown_name", "unknown name %.80q", name).Nearest = Nearest(name, valid)
		}
	}
}

func (c *compiler) checkFields(n *Node, name string, fields, valid []string) {
	for _, field := range fields {
		if slices.Contains(valid, field) {
			continue
		}
		if name == "args" {
			c.fail(n, "", "unknown_name", "args.%.80s is not among the tool's parameters", field).Nearest = Nearest(field, valid)
		} else {
			c.fail(n, "", "unknown_name", "%s has %s, and no %.80s", name, strings.Join(valid, ", "), field).Nearest = Nearest(field, valid)
		}
	}
}

func (c *compiler) checkUpstream(n *Node, ids []string, all bool) {
	for _, id := range ids {
		switch other := c.plan.Nodes[id]; {
		case other == nil:
			c.fail(n, "", "unknown_node", "nodes.%.80s is not a node", id).Nearest = Nearest(id, c.ids)
		case other.IsTool():
			c.fail(n, "", "not_upstream", "%s is a tool, whose results go to its agent; read nodes.%s", id, other.Agents[0].ID)
		case !n.Follows(other) && n.IsTool():
			c.fail(n, "", "not_upstream", "%s is not upstream of every agent that has this tool", id)
		case !n.Follows(other):
			c.fail(n, "", "not_upstream", "%s is not upstream, so it may not have run; add an edge from it", id)
		default:
			n.Reads = append(n.Reads, other)
		}
	}
	if all {
		for _, other := range c.plan.Steps {
			if n.Follows(other) {
				n.Reads = append(n.Reads, other)
			}
		}
	}
}
