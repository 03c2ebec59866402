package flow

import (
	"context"
	"fmt"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

// Wait pauses its branch.
var Wait = nodes.Type{
	Name: "wait", Title: "Wait", Group: "flow",
	Help:   "Pauses its branch for a time, or until one. It outlasts restarts, and a long wait holds no worker.",
	Yields: "`until`: the time that it waited for.",
	Fields: []string{"until"},
	New:    func() nodes.Node { return &wait{} },
}

const longestWait = 10 * 366 * 24 * time.Hour

type wait struct {
	For graph.Template `json:"for" title:"A length of time" oneof:"Waits for" unset:"none" help:"How long, such as 90s, 2h or 3d."`
	At  graph.Template `json:"at" title:"A moment" oneof:"Waits for" unset:"none" help:"When, with its zone, such as 2030-05-01T09:00:00+02:00. A time that has passed does not wait."`
}

func (n *wait) Shape() (shape graph.Shape) {
	if n.For.IsSet() == n.At.IsSet() {
		shape.Invalid("for", "a wait has either for or at")
		return shape
	}
	field, written := n.setting()
	if shape.Summary = field + " " + written.String(); written.IsLiteral() {
		if _, err := n.read(written.String(), time.Time{}); err != nil {
			shape.Invalid(field, "%s %v", field, err)
		}
	}
	return shape
}

func (n *wait) setting() (field string, written graph.Template) {
	if n.For.IsSet() {
		return "for", n.For
	}
	return "at", n.At
}

func (n *wait) read(text string, now time.Time) (time.Time, error) {
	if n.For.IsSet() {
		length, err := graph.ParseDuration(text)
		return now.Add(length), err
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return at, fmt.Errorf("must be a time with its zone, such as 2030-05-01T09:00:00Z, not %.40q", text)
	}
	return at, nil
}

func (n *wait) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	field, written := n.setting()
	text, err := written.Render(step.Env())
	if err != nil {
		return nodes.Result{}, err
	}
	until, err := n.read(text, step.Env().Now)
	if err != nil {
		return nodes.Result{}, &graph.RenderError{Field: field, Reason: "it " + err.Error()}
	}
	if until.Sub(step.Env().Now) > longestWait {
		return nodes.Result{}, &graph.RenderError{Field: field, Reason: text + " is more than ten years away"}
	}
	return nodes.Result{Value: map[string]time.Time{"until": until.UTC()}}, step.Wait(ctx, "wait", until)
}
