package output

import (
	"context"
	"net/http"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/tool"
)

// Webhook posts the run's outcome.
var Webhook = nodes.Type{
	Name: "output.webhook", Title: "Webhook", Group: "output",
	Help:   "POSTs a body, once. If an agent's terminal tool has already delivered on its channel, it sends nothing.",
	Yields: "The receipt, as `http` gives it. If superseded, the tool's receipt.",
	New:    func() nodes.Node { return &webhook{} },
}

type webhook struct {
	tool.Message
	nodes.Delivery
}

func (n *webhook) exchange() tool.Exchange {
	return tool.Exchange{Method: http.MethodPost, Message: n.Message, Delivery: n.Delivery, Write: true}
}

func (n *webhook) Shape() graph.Shape {
	shape := n.exchange().Shape()
	shape.Output, shape.Bars = "webhook", n.Bars(false)
	return shape
}

func (n *webhook) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	receipt, err := step.Perform(ctx, "request", n.exchange())
	return nodes.Result{Value: receipt}, err
}
