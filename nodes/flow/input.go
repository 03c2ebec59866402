// Package flow holds the nodes that start a run, shape its data and steer it.
// None of them has a side effect.
package flow

import (
	"context"

	"tenon/graph"
	"tenon/nodes"
)

// Input is where a run starts.
var Input = nodes.Type{
	Name: "input", Title: "Input", Group: "flow",
	Help:   "Where a run starts. A graph has exactly one.",
	Yields: "The run's input.",
	New:    func() nodes.Node { return &input{} },
}

type input struct {
	Schema graph.Schema `json:"schema" help:"A JSON Schema. Input that fails it is refused before a run is made."`
}

func (n *input) Shape() graph.Shape {
	return graph.Shape{Entry: true, Input: n.Schema, Bars: n.Schema.Bars("the input's schema")}
}

func (n *input) Run(_ context.Context, step nodes.Step) (nodes.Result, error) {
	return nodes.Result{Value: step.Env().Names["input"]}, nil
}
