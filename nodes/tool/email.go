package tool

import (
	"context"
	"encoding/json"

	"tenon/graph"
	"tenon/nodes"
)

// Email sends a mail.
var Email = nodes.Type{
	Name: "email", Title: "Email", Group: "tool",
	Help:   "Sends a mail over SMTP, as a step or as an agent's tool. If the server refuses one recipient, nobody gets it.",
	Yields: "`message_id`, `recipients` (every address, bcc too) and `response` (the server's last words). A model sees only that it was sent, and its id.",
	Fields: []string{"message_id", "recipients", "response"},
	New:    func() nodes.Node { return &emailNode{} },
}

type emailNode struct {
	Letter
	nodes.AsTool
	nodes.Delivery
}

func (n *emailNode) mailing() Mailing {
	return Mailing{Letter: n.Letter, Delivery: n.Delivery, Repeatable: n.Repeatable}
}

func (n *emailNode) Shape() graph.Shape {
	shape := n.mailing().Shape()
	shape.Tool, shape.Bars = n.ToolShape(), n.Bars(n.Description != "")
	return shape
}

func (n *emailNode) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	receipt, err := step.Perform(ctx, "mail", n.mailing())
	return nodes.Result{Value: receipt}, err
}

// Observe leaves the recipients out: the author's bcc is not the model's to tell.
func (n *emailNode) Observe(result json.RawMessage) string {
	var receipt mailReceipt
	if json.Unmarshal(result, &receipt) != nil || receipt.MessageID == "" {
		return "Sent."
	}
	return "Sent: the mail server took it, with the Message-ID " + receipt.MessageID + "."
}
