package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

// Approval asks a person.
var Approval = nodes.Type{
	Name: "approval", Title: "Approval", Group: "flow",
	Help:   "Waits for a person, and leaves by the port approved, rejected or timeout.",
	Yields: "`decision` (the port's name), `approved`, `fields` (by name; nil for one that was left empty, and for all unless it was approved), `reason` and `by`.",
	Fields: []string{"decision", "approved", "fields", "reason", "by"},
	New:    func() nodes.Node { return &approval{} },
}

const approvedPort, rejectedPort, timeoutPort = "approved", "rejected", "timeout"

type approval struct {
	Message graph.Template `json:"message" required:"true" help:"What the person reads."`
	Fields  []formField    `json:"fields" title:"Form fields" unset:"no form" help:"What the person fills in, or corrects, when approving."`
	Timeout graph.Duration `json:"timeout" default:"7d" help:"After this, it leaves by the port timeout."`
}

type formField struct {
	Name     string      `json:"name" required:"true" short:"true" help:"Its key in the result's fields."`
	Label    string      `json:"label" use:"rare" unset:"its name" help:"What the person sees in place of the name."`
	Type     string      `json:"type" enum:"text,number,integer,boolean" default:"text" titles:"Text|Number|Whole number|Yes or no" help:"What it holds."`
	Options  []string    `json:"options" title:"Choices" if:"type=text" use:"rare" unset:"any text" help:"For text: the only choices."`
	Required bool        `json:"required" default:"false" help:"It cannot be left empty."`
	Value    graph.Value `json:"value" title:"Starts as" unset:"empty" help:"What it holds to begin with."`
}

type decision struct {
	Decision string                     `json:"decision"`
	Approved bool                       `json:"approved"`
	Fields   map[string]json.RawMessage `json:"fields"`
	Reason   string                     `json:"reason"`
	By       string                     `json:"by"`
}

func (n *approval) Shape() graph.Shape {
	shape := graph.Shape{Ports: []string{approvedPort, rejectedPort, timeoutPort}, Bars: []graph.Bar{{Name: "the approval"}}}
	for i, f := range n.Fields {
		switch field := fmt.Sprintf("fields[%d]", i); {
		case slices.ContainsFunc(n.Fields[:i], func(other formField) bool { return other.Name == f.Name }):
			shape.Invalid(field+".name", "two fields are named %q", f.Name)
		case f.Options != nil && f.Type != "text":
			shape.Invalid(field+".options", "only a field of type text has options")
		}
	}
	return shape
}

func (n *approval) Run(_ context.Context, step nodes.Step) (nodes.Result, error) {
	form, err := n.form(step.Env())
	if err != nil {
		return nodes.Result{}, err
	}
	verdict, err := step.Ask("form", form)
	if err != nil {
		return nodes.Result{}, err
	}
	d := decision{Decision: rejectedPort, Approved: verdict.Approved, Fields: map[string]json.RawMessage{}, Reason: verdict.Reason, By: verdict.By}
	for _, f := range n.Fields {
		d.Fields[f.Name] = nil
	}
	if verdict.Expired {
		d.Decision = timeoutPort
	}
	if verdict.Approved {
		d.Decision = approvedPort
	}
	if verdict.Values != nil {
		err = json.Unmarshal(verdict.Values, &d.Fields)
	}
	return nodes.Result{Value: d, Port: d.Decision}, err
}

func (n *approval) form(env graph.Env) (form nodes.Form, err error) {
	form.Timeout = time.Duration(n.Timeout)
	if form.Message, err = n.Message.Render(env); err != nil || len(n.Fields) == 0 {
		return form, err
	}
	values, required := map[string]any{}, []string{}
	var properties []string // As text, which keeps the author's order.
	for _, f := range n.Fields {
		value, err := f.Value.Render(env)
		if err != nil {
			return form, err
		}
		if value != nil {
			values[f.Name] = value
		}
		if f.Required {
			required = append(required, f.Name)
		}
		properties = append(properties, fmt.Sprintf("%s:%s", graph.JSON(f.Name), f.schema()))
	}
	form.Values = graph.JSON(values)
	form.Fields, err = graph.ParseSchema(fmt.Appendf(nil,
		`{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}`, strings.Join(properties, ","), graph.JSON(required)))
	return form, err
}

func (f formField) schema() json.RawMessage {
	schema := struct {
		Type      string   `json:"type"`
		Title     string   `json:"title,omitempty"`
		Enum      []string `json:"enum,omitempty"`
		MinLength int      `json:"minLength,omitempty"`
	}{Type: f.Type, Title: f.Label, Enum: f.Options}
	if f.Type == "text" {
		if schema.Type = "string"; f.Required {
			schema.MinLength = 1
		}
	}
	return graph.JSON(schema)
}
