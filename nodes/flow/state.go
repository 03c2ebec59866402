package flow

import (
	"context"
	"encoding/json"

	"tenon/graph"
	"tenon/nodes"
)

// State keeps values between runs.
var State = nodes.Type{
	Name: "state", Title: "State", Group: "flow",
	Help:   "Keeps a value between runs, by key. Of all the runs that try add_if_new on one key, on any server, exactly one finds it new.",
	Yields: "`value` (what the key holds now, nil if nothing; after a delete, what it held) and `new` (the key had no value before).",
	Fields: []string{"value", "new"},
	New:    func() nodes.Node { return &state{} },
}

const (
	maxStateKey   = 4 << 10
	maxStateValue = 1 << 20
)

type state struct {
	Op    nodes.StateOp  `json:"op" required:"true" enum:"get,set,add_if_new,delete" title:"Operation" titles:"Get|Set|Add if new|Delete" help:"What to do with the key. Adding stores the value only if the key has none."`
	Key   graph.Template `json:"key" required:"true" help:"Such as seen/{{ item.id }}. All the graph's state nodes share their keys."`
	Value graph.Value    `json:"value" if:"op=set,add_if_new" unset:"true, when adding" help:"What to store."`
	Scope nodes.Scope    `json:"scope" enum:"graph,user,conversation" default:"graph" titles:"The whole graph|Each user|Each conversation" help:"Whose value it is. A run that has no such user or conversation fails."`
}

func (n *state) Shape() graph.Shape {
	shape := graph.Shape{Summary: string(n.Op) + " " + n.Key.String(), Keeps: n.Op != nodes.StateGet}
	switch {
	case n.Op == nodes.StateSet && !n.Value.IsSet():
		shape.Invalid("value", "set needs a value")
	case n.Op == nodes.StateGet || n.Op == nodes.StateDelete:
		shape.Unused = graph.Problems{{Field: "value", Message: "value means nothing to " + string(n.Op) + ", which stores none"}}
	}
	return shape
}

func (n *state) Run(_ context.Context, step nodes.Step) (nodes.Result, error) {
	key, err := n.Key.Render(step.Env())
	if err != nil {
		return nodes.Result{}, err
	}
	if key == "" {
		return nodes.Result{}, &graph.RenderError{Field: "key", Reason: "it is empty"}
	}
	access := nodes.StateAccess{Op: n.Op, Scope: n.Scope, Key: key, Value: json.RawMessage("true")}
	if n.Value.IsSet() {
		value, err := n.Value.Render(step.Env())
		if err != nil {
			return nodes.Result{}, err
		}
		access.Value = graph.JSON(value)
	}
	if len(key) > maxStateKey || len(access.Value) > maxStateValue {
		return nodes.Result{}, nodes.Errorf("too_large", "a key is at most %d KiB, and a value %d MiB", maxStateKey>>10, maxStateValue>>20)
	}
	held, err := step.State("state", access)
	return nodes.Result{Value: held}, err
}
