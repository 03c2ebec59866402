package output

import (
	"context"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/tool"
)

// Slack posts the run's outcome as a message.
var Slack = nodes.Type{
	Name: "output.slack", Title: "Slack message", Group: "output",
	Help:   "Posts a Slack message, once. If an agent's terminal tool has already delivered on its channel, it sends nothing.",
	Yields: "The receipt, as `slack` gives it. If superseded, the tool's receipt.",
	New:    func() nodes.Node { return &slack{} },
}

type slack struct {
	tool.SlackMessage
	nodes.Delivery
}

func (n *slack) post() tool.SlackPost {
	return tool.SlackPost{SlackMessage: n.SlackMessage, Delivery: n.Delivery}
}

func (n *slack) Shape() graph.Shape {
	shape := n.post().Shape()
	shape.Output, shape.Bars = "Slack message", n.Bars(false)
	return shape
}

func (n *slack) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	receipt, err := step.Perform(ctx, "message", n.post())
	return nodes.Result{Value: receipt}, err
}
