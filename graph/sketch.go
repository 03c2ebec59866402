package graph

import "strings"

// Sketch is a node of a draft, which may have problems. It is for an editor to look at, and cannot run.
type Sketch struct {
	// Chain holds the frames around the node, outermost first, and then the node. Its Settings are nil if its type is unknown.
	Chain []*Node
	// Entry is nil if the draft has no input node.
	Entry *Node
}

// SketchOf finds the node at a path such as each/helper. It reports false if there is none.
func SketchOf(src []byte, types Types, path string) (Sketch, bool) {
	c, _ := (&build{types: types, called: map[string]*callee{}}).attempt(src)
	sketch, plan := Sketch{Entry: c.plan.Entry}, c.plan
	for id := range strings.SplitSeq(path, "/") {
		if plan == nil || plan.Nodes[id] == nil {
			return Sketch{}, false
		}
		sketch.Chain, plan = append(sketch.Chain, plan.Nodes[id]), plan.Nodes[id].Inner
	}
	return sketch, true
}

// Upstream returns the steps beside n that it can read, each after all that is upstream of it.
func (n *Node) Upstream() (steps []*Node) {
	for _, other := range n.Plan.Steps {
		if n.Follows(other) {
			steps = append(steps, other)
		}
	}
	return steps
}

// Seen returns the extra names that any of a form's settings may read, apart from those of a body.
func (f *Form) Seen() (names []string) {
	for _, name := range f.Sees {
		if name != SeesBody {
			names = append(names, name)
		}
	}
	for _, key := range f.Order {
		names = append(names, f.Properties[key].Seen()...)
	}
	if f.Items != nil {
		names = append(names, f.Items.Seen()...)
	}
	return names
}

// Skeleton returns data with the fields that the schema names, and nil for every other value. A list has one item.
func (s Schema) Skeleton() any { return skeleton(s.tree) }

func skeleton(schema *Tree) any {
	if items := schema.Get("items"); items != nil {
		return []any{skeleton(items)}
	}
	properties := schema.Get("properties")
	if properties == nil {
		return nil
	}
	fields := make(map[string]any, len(properties.Keys))
	for name, property := range properties.Fields {
		fields[name] = skeleton(property)
	}
	return fields
}
