package output

import (
	"context"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/tool"
)

// Email mails the run's outcome.
var Email = nodes.Type{
	Name: "output.email", Title: "Email", Group: "output",
	Help:   "Sends a mail, once. If an agent's terminal tool has already delivered on its channel, it sends nothing.",
	Yields: "The receipt, as `email` gives it. If superseded, the tool's receipt.",
	New:    func() nodes.Node { return &email{} },
}

type email struct {
	tool.Letter
	nodes.Delivery
}

func (n *email) mailing() tool.Mailing { return tool.Mailing{Letter: n.Letter, Delivery: n.Delivery} }

func (n *email) Shape() graph.Shape {
	shape := n.mailing().Shape()
	shape.Output, shape.Bars = "email", n.Bars(false)
	return shape
}

func (n *email) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	receipt, err := step.Perform(ctx, "mail", n.mailing())
	return nodes.Result{Value: receipt}, err
}
