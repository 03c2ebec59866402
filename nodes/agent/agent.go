// Package agent is the agent node: a loop that calls a model until an end
// condition holds, and fails if none does.
//
// It counts its three reasons for calling again apart: recovering, continuing and
// rewriting. It knows nothing of providers, approval or the ledger, which sit behind its Step.
package agent

import (
	"context"
	"fmt"
	"strings"

	"tenon/graph"
	"tenon/nodes"
)

// Type is the agent node.
var Type = nodes.Type{
	Name: "agent", Title: "Agent", Group: "agent",
	Help:   "Calls a model and its tools until there is an answer. Narration or a spent limit is never one.",
	Yields: "`text`, `data`, `stop_reason`, `verdict`, `counts` and `usage`.",
	New:    func() nodes.Node { return &settings{} },
}

type settings struct {
	Model           modelName      `json:"model" required:"true" kind:"model" help:"A connection and a model's name, such as local/qwen3."`
	System          graph.Template `json:"system" help:"Standing instructions."`
	Prompt          graph.Template `json:"prompt" required:"true" help:"The request, such as {{ input.question }}."`
	DiscoveryFirst  *bool          `json:"discovery_first" kind:"auto" help:"On, the model searches for its tools. Off, it gets them all at once. Unset, it searches from 12 tools on."`
	MaxIterations   int            `json:"max_iterations" default:"10" min:"1" max:"1000" help:"Model responses in all. Rewrites count; judge calls and retries do not."`
	MaxRetries      int            `json:"max_retries" default:"3" min:"0" max:"1000" help:"Rewrites after the judge or output_schema rejects a candidate."`
	ProviderRetries int            `json:"provider_retries" default:"3" min:"0" max:"20" help:"Further attempts at one call after a rate limit, an overload or a broken stream."`
	Judge           *judge         `json:"judge" help:"Scores each candidate before it counts as the answer."`
	OutputSchema    graph.Schema   `json:"output_schema" use:"rare" help:"A JSON Schema that a text answer must pass. The parsed answer is the result's data."`
	Temperature     *float64       `json:"temperature" use:"rare" min:"0" max:"2" help:"Not sent if unset."`
	MaxOutputTokens int            `json:"max_output_tokens" use:"rare" min:"1" help:"The limit on one response. Not sent if unset."`
	Timeout         graph.Duration `json:"timeout" use:"rare" default:"300s" help:"The limit on the agent's work. Waiting for a person does not count."`
}

// modelName is <connection>/<model>.
type modelName string

func (m modelName) split() (connection, model string) {
	connection, model, _ = strings.Cut(string(m), "/")
	return connection, model
}

// addTo notes the connection on a shape, or the problem with the name.
func (m modelName) addTo(shape *graph.Shape, field string) {
	switch connection, model := m.split(); {
	case m == "":
	case connection == "" || model == "" || strings.Contains(string(m), "{{"):
		shape.Problems = append(shape.Problems, invalid(field, "%s must be a connection, a slash and a model, such as local/qwen3, not %.80q", field, m))
	default:
		shape.Connections = append(shape.Connections, graph.Use{Connection: connection, Purpose: string(nodes.ForModel)})
	}
}

func invalid(field, format string, args ...any) graph.Problem {
	return graph.Problem{Code: "invalid_value", Field: field, Message: fmt.Sprintf(format, args...)}
}

func (s *settings) Shape() graph.Shape {
	shape := graph.Shape{Summary: string(s.Model), TakesTools: true}
	s.Model.addTo(&shape, "model")
	if s.Judge != nil {
		s.Judge.addTo(&shape)
	} else if !s.OutputSchema.IsSet() {
		shape.Unused = graph.Problems{{
			Field: "max_retries",
			Message: "max_retries limits rewrites after a judge or output_schema rejects a candidate, and this agent has neither; " +
				"for retries after a provider's error, set provider_retries",
		}}
	}
	return shape
}

func (s *settings) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	l, err := newLoop(ctx, s, step)
	if err != nil {
		return nodes.Result{}, err
	}
	return l.run(ctx)
}
