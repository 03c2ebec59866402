package graph

import (
	"slices"
	"time"
)

// Webhook says how a delivery becomes a run. Its expressions read input and trigger.
type Webhook struct {
	// Signature names the sender whose signature a delivery must have, or is none.
	Signature string
	// When, if it is set, holds for the deliveries that make a run.
	When Expr
	// Wait is how long the answer waits for the run's output. With 0, it comes at once.
	Wait                           time.Duration
	User, Conversation, DeliveryID Template
}

// Problems reports the expressions that read run, which a delivery does not have yet.
func (w *Webhook) Problems() (problems Problems) {
	for _, p := range slices.Concat([]part{{expr: w.When}}, w.User.parts, w.Conversation.parts, w.DeliveryID.parts) {
		if slices.Contains(p.expr.reads.names, "run") {
			problems = append(problems, Problem{
				Code: "unknown_name", Field: p.expr.field, Message: p.expr.field + " is read before there is a run, so it has only input and trigger",
			})
		}
	}
	return problems
}

// Schedule says when a published graph starts by itself.
type Schedule struct {
	Cron, Timezone string
	Input          Value
}

// Tick returns the input and the trigger of the run for a time. Its error is a *RenderError.
func (s *Schedule) Tick(at time.Time) (input, trigger any, err error) {
	trigger = map[string]any{"scheduled_at": at.Format(time.RFC3339)}
	if !s.Input.IsSet() {
		return map[string]any{}, trigger, nil
	}
	input, err = s.Input.Render(Env{Names: map[string]any{"trigger": trigger}, Now: at})
	return input, trigger, err
}

// EntryOf returns the shape of the node that a stored document's runs start at, whatever problems the document has.
// Without such a node, the shape is empty.
func EntryOf(source []byte, types Types) Shape {
	document, _ := ParseStored(source)
	nodes := document.Get("nodes")
	if nodes == nil {
		return Shape{}
	}
	for _, id := range nodes.Keys {
		node := nodes.Fields[id]
		if node.Get("type") == nil {
			continue
		}
		settings := types.New(AsText(node.Get("type").Scalar))
		if settings == nil || !settings.Shape().Entry {
			continue
		}
		if written := node.Get("settings"); written != nil {
			Decode(written, settings)
		}
		return settings.Shape()
	}
	return Shape{}
}
