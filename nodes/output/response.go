// Package output holds the nodes that deliver a run's outcome. They belong to the
// runtime, which sends each once: no agent can call them. It must not know the protocols,
// which it takes from the package tool.
package output

import (
	"context"

	"tenon/graph"
	"tenon/nodes"
)

// Response gives the run its output.
var Response = nodes.Type{
	Name: "output.response", Title: "Response", Group: "output",
	Help:   "Sets the run's output, which its caller gets. At most one can be live in a run.",
	Yields: "The rendered `value`.",
	New:    func() nodes.Node { return &response{} },
}

type response struct {
	Value graph.Value `json:"value" suggest:"fields" unset:"nil" help:"The run's output: text, a template such as {{ input.name }}, or fields and lists of these."`
}

func (n *response) Shape() graph.Shape {
	return graph.Shape{Output: "response", Response: true, Yields: n.Value}
}

func (n *response) Run(_ context.Context, step nodes.Step) (nodes.Result, error) {
	value, err := n.Value.Render(step.Env())
	return nodes.Result{Value: value}, err
}
