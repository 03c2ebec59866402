package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/tool/sandbox"
)

// Code runs JavaScript.
var Code = nodes.Type{
	Name: "code", Title: "Code", Group: "tool",
	Help:   "Runs JavaScript, as a step or as an agent's tool, in a sandbox with no files, network or environment.",
	Yields: "What the code returns, or nil if it returns nothing.",
	New:    func() nodes.Node { return &codeNode{} },
}

// eventCodeLogged has a sandbox.Log as its data.
const eventCodeLogged = "code.logged"

// maxCodeTime bounds how long one node can hold one of the few children that all runs share.
const maxCodeTime = 5 * time.Minute

type codeNode struct {
	Code     string         `json:"code" required:"true" kind:"code" help:"The body of an async function, which reads input and returns its result. It takes no templates."`
	Input    graph.Value    `json:"input" suggest:"fields" unset:"a model's arguments, or else the run's input" help:"What the code reads as input."`
	Timeout  graph.Duration `json:"timeout" use:"rare" default:"10s" help:"The limit on the code's time, at most 5m."`
	MemoryMB int            `json:"memory_mb" use:"rare" default:"128" min:"8" max:"2048" title:"Memory" help:"The limit on the code's memory, its input included, in MiB."`
	nodes.AsTool
}

func (n *codeNode) Shape() graph.Shape {
	first, _, _ := strings.Cut(strings.TrimSpace(n.Code), "\n")
	shape := graph.Shape{Summary: fmt.Sprintf("%.80s", strings.TrimSpace(first)), Tool: n.ToolShape()}
	if fault := sandbox.Check(n.Code); fault != nil && strings.Contains(n.Code, "{{") {
		shape.Invalid("code", "code, %v (code takes no templates: put them in the setting input)", fault)
	} else if fault != nil {
		shape.Invalid("code", "code, %v", fault)
	}
	if time.Duration(n.Timeout) > maxCodeTime {
		shape.Invalid("timeout", "timeout must be at most 5m")
	}
	return shape
}

func (n *codeNode) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	input, err := n.input(step.Env())
	if err != nil {
		return nodes.Result{}, err
	}
	result, log, err := sandbox.Run(ctx, sandbox.Job{
		Code: n.Code, Input: graph.JSON(input), Now: step.Env().Now, Seed: step.Seed(),
		Timeout: time.Duration(n.Timeout), MemoryMB: n.MemoryMB, MaxResult: nodes.MaxResultSize,
	})
	if errors.Is(err, context.Canceled) {
		return nodes.Result{}, nodes.ErrSuspended
	}
	if len(log.Lines) > 0 {
		step.Emit("log", eventCodeLogged, log)
	}
	if fault, ok := errors.AsType[*sandbox.Fault](err); ok {
		failure := &nodes.Error{Code: fault.Code, Message: fault.Error()}
		if fault.Line > 0 {
			failure.Details = graph.JSON(map[string]int{"line": fault.Line})
		}
		return nodes.Result{}, failure
	}
	if err != nil {
		return nodes.Result{}, err
	}
	value, err := graph.ParseJSON(result)
	if err != nil {
		return nodes.Result{}, nodes.Errorf(sandbox.BadResult, "the result cannot be read: %v", err)
	}
	return nodes.Result{Value: value}, nil
}

func (n *codeNode) input(env graph.Env) (any, error) {
	if n.Input.IsSet() {
		return n.Input.Render(env)
	}
	if args, isTool := env.Names["args"]; isTool {
		return args, nil
	}
	return env.Names["input"], nil
}

// Observe gives a model text as it is, and other data as JSON.
func (*codeNode) Observe(result json.RawMessage) string {
	var text string
	if json.Unmarshal(result, &text) != nil || text == "" {
		return string(result)
	}
	return text
}
