package graph

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/builtin"
)

// SeesBody is the name in a sees tag that lets a setting read the nodes of its node's body.
const SeesBody = "body"

var everywhere = []string{"input", "trigger", "nodes", "run"}

// RunFields are those of the name run.
var RunFields = []string{"id", "user", "conversation", "started_at"}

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
		n.Reads, n.BodyReads = distinct(n.Reads), distinct(n.BodyReads)
	}
}

func distinct(nodes []*Node) []*Node {
	slices.SortFunc(nodes, func(a, b *Node) int { return strings.Compare(a.ID, b.ID) })
	return slices.Compact(nodes)
}

func (c *compiler) checkNames(n *Node, ref reference) {
	// A node that could be a tool and has no edges yet is reported as unreachable, and that is enough.
	seesArgs := n.IsTool() || n.Shape.Tool != nil && len(n.In) == 0
	sees := slices.Concat(everywhere, ref.sees)
	afterBody := slices.Contains(sees, SeesBody)
	if afterBody {
		sees = append(slices.DeleteFunc(sees, func(name string) bool { return name == SeesBody }), n.Shape.BodyNames...)
	}
	for body := c; body.owner != nil; body = body.outer {
		sees = append(sees, body.owner.Shape.BodyNames...)
	}
	for _, name := range ref.expr.reads.names {
		fields := ref.expr.reads.fields[name]
		switch {
		case name == "nodes":
			if afterBody && n.Inner != nil {
				fields = n.readBody(fields, ref.expr.reads.whole[name])
			}
			c.checkUpstream(n, fields, ref.expr.reads.whole[name])
		case name == "run":
			c.checkFields(n, name, fields, RunFields)
		case name == "args" && !seesArgs:
			c.fail(n, "", "unknown_name", "args is a model's arguments, so only a node wired to an agent's tools can read it")
		case name == "args" && n.Shape.Tool != nil && !n.broken:
			// A slip here would pass for an argument that the model left out.
			if declared, all := n.Shape.Tool.Parameters.declared(); all {
				c.checkFields(n, name, fields, declared)
			}
		case name == "args" || slices.Contains(sees, name):
		case name == "item" || name == "index" || name == "previous":
			c.fail(n, "", "unknown_name", "%s is not known here: the body of a for_each has item and index, and that of a loop has previous and index", name)
		case c.lookUp(name) != nil:
			c.fail(n, "", "unknown_name", "unknown name %q", name).Nearest = "nodes." + name
		default:
			valid := slices.Concat(sees, []string{"args", "raw"}, builtin.Names)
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

// readBody notes the steps of a node's body among these ids, and returns the other ids.
func (n *Node) readBody(ids []string, all bool) []string {
	if all {
		n.BodyReads = append(n.BodyReads, n.Inner.Steps...)
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		inner := n.Inner.Nodes[id]
		if inner != nil && !inner.IsTool() {
			n.BodyReads = append(n.BodyReads, inner)
		}
		return inner != nil && !inner.IsTool()
	})
}

func (c *compiler) checkUpstream(n *Node, ids []string, all bool) {
	for _, id := range ids {
		switch other := c.lookUp(id); {
		case other == nil:
			c.unknownNode(n, id)
		case other.IsTool():
			c.fail(n, "", "not_upstream", "%s is a tool, whose results go to its agent; read nodes.%s", id, other.Agents[0].ID)
		case c.standIn(n, other.Plan).Follows(other):
			n.Reads = append(n.Reads, other)
		case other.Plan != c.plan:
			c.fail(n, "", "not_upstream", "%s is not upstream of %s, so it may not have run; add an edge from it", id, c.standIn(n, other.Plan).ID)
		case n.IsTool():
			c.fail(n, "", "not_upstream", "%s is not upstream of every agent that has this tool", id)
		default:
			c.fail(n, "", "not_upstream", "%s is not upstream, so it may not have run; add an edge from it", id)
		}
	}
	for around := c; all && around != nil; around = around.outer {
		for _, other := range around.plan.Steps {
			if c.standIn(n, around.plan).Follows(other) {
				n.Reads = append(n.Reads, other)
			}
		}
	}
}

// standIn returns the node of a plan that n is, or is in the body of.
func (c *compiler) standIn(n *Node, plan *Plan) *Node {
	for ; c.plan != plan; c = c.outer {
		n = c.owner
	}
	return n
}

func (c *compiler) unknownNode(n *Node, id string) {
	var ids []string
	for around := c; around != nil; around = around.outer {
		ids = append(ids, around.ids...)
	}
	for _, owner := range c.nodes {
		if owner.Shape.Body != nil && owner.Inner != nil && owner.Inner.Nodes[id] != nil {
			c.fail(n, "", "not_upstream", "%s is in the body of %s; yield it as that node's result, and read nodes.%s", id, owner.ID, owner.ID)
			return
		}
	}
	c.fail(n, "", "unknown_node", "nodes.%.80s is not a node", id).Nearest = Nearest(id, ids)
}
