package flow

import (
	"context"
	"encoding/json"

	"tenon/graph"
	"tenon/nodes"
)

// Loop repeats a body until a condition holds.
var Loop = nodes.Type{
	Name: "loop", Title: "Loop", Group: "flow",
	Help:   "Runs its body again and again, until a condition holds. At its limit it fails with max_iterations.",
	Yields: "The last turn's `result`.",
	New:    func() nodes.Node { return &loop{} },
}

type loop struct {
	Body          graph.Body  `json:"body" required:"true" help:"The nodes and edges to repeat. They read previous (the last turn's result, nil at first), index, and all that is upstream of this node."`
	Result        graph.Value `json:"result" suggest:"fields" sees:"body" unset:"nil" help:"What each turn yields. It can read the body's nodes, previous and index."`
	Until         graph.Expr  `json:"until" required:"true" sees:"body result" help:"A condition, checked after each turn. It reads the body's nodes, and this turn's result as result."`
	MaxIterations int         `json:"max_iterations" default:"10" min:"1" max:"10000" title:"Most turns" help:"If the condition still does not hold after these, the node fails."`
}

// turn is what is kept of one, so that a replay need not check until again.
type turn struct {
	Result json.RawMessage `json:"result"`
	Done   bool            `json:"done"`
}

func (n *loop) Shape() graph.Shape {
	return graph.Shape{
		Summary: "until " + n.Until.String(), Body: &n.Body, BodyNames: []string{"previous", "index"},
		Bars: []graph.Bar{{Name: "until", Terms: n.Until.String()}},
	}
}

func (n *loop) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	last := turn{Result: json.RawMessage("null")}
	for i := range n.MaxIterations {
		previous, err := graph.ParseJSON(last.Result)
		if err != nil {
			return nodes.Result{}, nodes.Errorf("too_large", "the last turn's result cannot be read: %v", err)
		}
		kept, err := step.RunBody(ctx, i, map[string]any{"previous": previous, "index": i}, n.end)
		if err != nil {
			return nodes.Result{}, err
		}
		if err := json.Unmarshal(kept, &last); err != nil || last.Done {
			return nodes.Result{Value: last.Result}, err
		}
	}
	failure := nodes.Errorf("max_iterations", "%s still did not hold after %d turns; raise max_iterations, or wire the error port", n.Until, n.MaxIterations)
	failure.Details = graph.JSON(map[string]json.RawMessage{"result": last.Result})
	return nodes.Result{}, failure
}

func (n *loop) end(env graph.Env) (any, error) {
	result, err := n.Result.Render(env)
	if err != nil {
		return nil, err
	}
	done, err := n.Until.Bool(env.With("result", result))
	return turn{Result: graph.JSON(result), Done: done}, err
}

// Sample implements nodes.Sampler.
func (n *loop) Sample(env graph.Env, past nodes.Past) (map[string]any, bool) {
	var before turn
	var previous any
	if json.Unmarshal(past.Before, &before) == nil {
		previous, _ = graph.ParseJSON(before.Result) // The turn after it has read it too.
	} else if past.Index > 0 {
		return nil, false
	}
	names := map[string]any{"previous": previous, "index": past.Index}
	if result, err := n.Result.Render(env.With("previous", previous).With("index", past.Index)); err == nil {
		names["result"] = result
	}
	return names, true
}
