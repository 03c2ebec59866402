package flow

import (
	"context"
	"fmt"

	"tenon/graph"
	"tenon/nodes"
)

// Switch chooses a branch.
var Switch = nodes.Type{
	Name: "switch", Title: "Switch", Group: "flow",
	Help:   "Leaves by the port of the first case that holds, or else by the port default.",
	Yields: "`port`: the port that it left by.",
	Fields: []string{"port"},
	New:    func() nodes.Node { return &switchNode{} },
}

const defaultPort = "default"

type switchNode struct {
	Cases []switchCase `json:"cases" required:"true" help:"Tried in order. If none matches, it leaves by the port default."`
}

type switchCase struct {
	Port string     `json:"port" required:"true" help:"The port's name. Cases may share one."`
	When graph.Expr `json:"when" required:"true" help:"A condition, such as input.total > 100."`
}

func (n *switchNode) Shape() (shape graph.Shape) {
	for i, c := range n.Cases {
		shape.AddPort(fmt.Sprintf("cases[%d].port", i), c.Port)
	}
	shape.AddPort("", defaultPort)
	return shape
}

func (n *switchNode) Run(_ context.Context, step nodes.Step) (nodes.Result, error) {
	port := defaultPort
	for _, c := range n.Cases {
		holds, err := c.When.Bool(step.Env())
		if err != nil {
			return nodes.Result{}, err
		}
		if holds {
			port = c.Port
			break
		}
	}
	return nodes.Result{Value: map[string]string{"port": port}, Port: port}, nil
}
