package flow

import (
	"context"
	"encoding/json"

	"tenon/graph"
	"tenon/nodes"
)

// Graph runs another graph.
var Graph = nodes.Type{
	Name: "graph", Title: "Graph", Group: "flow",
	Help:   "Runs another graph within this run, as a step or as an agent's tool.",
	Yields: "That graph's output.",
	New:    func() nodes.Node { return &graphNode{} },
}

type graphNode struct {
	Graph string      `json:"graph" required:"true" kind:"graph" help:"The graph's name. On a server it is the latest version when the run starts; for a file it is NAME.yaml beside it."`
	Input graph.Value `json:"input" suggest:"fields" unset:"a model's arguments, or else {}" help:"That graph's input."`
	nodes.AsTool
}

func (n *graphNode) Shape() graph.Shape {
	shape := graph.Shape{Summary: n.Graph, Tool: n.ToolShape()}
	if graph.ValidName(n.Graph) {
		shape.Calls = n.Graph
	} else {
		shape.Invalid("graph", "graph takes a graph's name, such as refund-order, and not a path or a template: %.80q", n.Graph)
	}
	return shape
}

// Offer gives a tool that has no parameters of its own those of the graph's input.
func (n *graphNode) Offer(ctx context.Context, step nodes.Step) ([]nodes.Tool, error) {
	tools, err := n.AsTool.Offer(ctx, step)
	if schema := step.Node().Inner.Entry.Shape.Input; !n.Parameters.IsSet() && !n.Input.IsSet() && schema.IsObject() {
		tools[0].Parameters = schema
	}
	return tools, err
}

func (n *graphNode) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	input, err := n.input(step.Env())
	if err != nil {
		return nodes.Result{}, err
	}
	if err := step.Node().Inner.Entry.Shape.Input.Check(input); err != nil {
		return nodes.Result{}, nodes.Errorf("invalid_input", "the input does not fit the schema of the graph %s: %v", n.Graph, err)
	}
	output, err := step.RunGraph(ctx, input)
	return nodes.Result{Value: output}, err
}

func (n *graphNode) input(env graph.Env) (any, error) {
	if n.Input.IsSet() {
		return n.Input.Render(env)
	}
	if args, isTool := env.Names["args"]; isTool {
		return args, nil
	}
	return map[string]any{}, nil
}

// Observe gives a model the output as it is.
func (*graphNode) Observe(result json.RawMessage) string {
	if string(result) == "null" {
		return "Done. It has no output."
	}
	return string(result)
}
