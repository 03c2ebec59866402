package graph

import "maps"

// Body is a setting that holds nodes and edges, which its node repeats.
type Body struct {
	tree  *Tree
	edges []*Tree
}

func (*Body) form() Form { return Form{Type: "object", Kind: "body"} }

func (b *Body) decode(d *decoder, t *Tree) {
	var written struct {
		Nodes map[string]*Tree `json:"nodes"`
		Edges []*Tree          `json:"edges"`
	}
	noun := d.noun
	d.noun = "key"
	d.root(t, &written)
	if d.noun = noun; t.Kind == Object {
		*b = Body{tree: t, edges: written.Edges}
	}
}

// nest compiles each body and called graph, and returns their channels.
func (c *compiler) nest() (channels []Channel) {
	for _, n := range c.nodes {
		var inner []Channel
		switch {
		case n.Shape.Body != nil && n.Shape.Body.tree != nil:
			inner = c.compileBody(n)
		case n.Shape.Calls != "":
			inner = c.compileCallee(n)
		}
		for _, channel := range inner {
			channels = append(channels, channel.within(n.ID))
		}
		if n.Inner != nil {
			maps.Copy(c.plan.Called, n.Inner.Called)
		}
	}
	return channels
}

func (c *compiler) compileBody(owner *Node) []Channel {
	body := c.compiler()
	body.outer, body.owner = c, owner
	body.assemble(owner.Shape.Body.tree, owner.Shape.Body.edges)
	for _, p := range body.problems {
		if p.Node == "" {
			p.Node, p.Field = owner.ID, "body"
		} else {
			p.Node, p.Fixes = owner.ID+"/"+p.Node, fixesWithin(owner.ID, p.Fixes)
		}
		c.problems = append(c.problems, p)
	}
	for path, outline := range body.outlines {
		c.outlines[owner.ID+"/"+path] = outline
	}
	owner.Inner, c.plan.depth = body.plan, max(c.plan.depth, body.plan.depth)
	return body.channels
}

// checkInBody refuses what has no meaning in a body.
func (c *compiler) checkInBody(n *Node) {
	switch {
	case c.owner == nil:
	case n.Shape.Entry:
		c.fail(n, "", "invalid_body", "a body has no input node: it starts at each node that no edge leads to")
	case n.Shape.Response:
		c.fail(n, "", "invalid_body", "a run has one output, so a body cannot set it; give %s a result, and read that after it", c.owner.ID)
	case c.outer.lookUp(n.ID) != nil:
		c.fail(n, "", "duplicate_node", "a node outside the body has this id too, so nodes.%s could mean either", n.ID)
	}
}

// lookUp finds a node here, or around this body.
func (c *compiler) lookUp(id string) *Node {
	for ; c != nil; c = c.outer {
		if n := c.plan.Nodes[id]; n != nil {
			return n
		}
	}
	return nil
}
