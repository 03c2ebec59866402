package flow

import (
	"context"

	"tenon/graph"
	"tenon/nodes"
)

// Transform makes a value from what is upstream.
var Transform = nodes.Type{
	Name: "transform", Title: "Transform", Group: "flow",
	Help:   "Makes a value from the input and from earlier results.",
	Yields: "The rendered `value`.",
	New:    func() nodes.Node { return &transform{} },
}

type transform struct {
	Value graph.Value `json:"value" suggest:"fields" unset:"nil" help:"Text, a template such as {{ input.name }}, or fields and lists of these."`
}

func (n *transform) Shape() graph.Shape { return graph.Shape{} }

func (n *transform) Run(_ context.Context, step nodes.Step) (nodes.Result, error) {
	value, err := n.Value.Render(step.Env())
	return nodes.Result{Value: value}, err
}
