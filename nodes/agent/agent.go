// Package agent is the agent node: a loop that calls a model until an end
// condition holds, and fails if none does.
//
// It counts its three reasons for calling again apart: recovering, continuing and
// rewriting. It knows nothing of providers, approval or the ledger, which sit behind its Step.
package agent

import (
	"context"
	"encoding/json"
	"fmt"

	"tenon/graph"
	"tenon/nodes"
)

// Type is the agent node.
var Type = nodes.Type{
	Name: "agent", Title: "Agent", Group: "agent",
	Help:   "Calls a model and its tools until the model answers. If it reaches a limit first, it fails. It can be another agent's tool.",
	Yields: "`text`, `data`, `stop_reason`, `verdict`, `counts` and `usage`. A model that called it sees `text`.",
	Fields: []string{"text", "data", "stop_reason", "verdict", "counts", "usage"},
	New:    func() nodes.Node { return &settings{} },
}

type settings struct {
	Model          nodes.ModelName `json:"model" required:"true" kind:"model" help:"A connection and a model's name, such as local/qwen3."`
	System         graph.Template  `json:"system" title:"Instructions" unset:"none" help:"The system prompt: who the agent is, and how it should work."`
	Prompt         graph.Template  `json:"prompt" required:"true" help:"The request, such as {{ input.question }}."`
	OutputSchema   graph.Schema    `json:"output_schema" title:"Answer fields" unset:"free text" help:"Makes a text answer JSON that fits this schema. It is then the result's data."`
	Attachments    graph.Value     `json:"attachments" use:"rare" unset:"none" help:"Files that go with the prompt, such as {{ input.invoice }}, or a list of them: images, PDFs and text."`
	DiscoveryFirst *bool           `json:"discovery_first" kind:"auto" title:"Search for tools first" use:"rare" unset:"on from 12 tools" help:"On, the model searches for its tools. Off, it gets them all at once."`
	MaxIterations  int             `json:"max_iterations" default:"10" min:"1" max:"1000" title:"Most responses" use:"rare" help:"Model responses in all. Rewrites count; judge calls and retries do not."`
	MaxRetries     int             `json:"max_retries" default:"3" min:"0" max:"1000" title:"Most rewrites" use:"rare" help:"Rewrites after the judge or output_schema rejects a candidate."`
	nodes.Recovery
	Guards []guard       `json:"guards" unset:"none" help:"Block or redact what passes between the model, its tools and its viewers."`
	Judge  *judge        `json:"judge" unset:"off" help:"Scores each candidate before it counts as the answer."`
	Budget *nodes.Budget `json:"budget" unset:"no limit" help:"Checked before each model call, the judge's and those of agents that it calls too."`
	Memory *memory       `json:"memory" unset:"off" help:"What it keeps between runs."`
	Stream bool          `json:"stream" default:"false" title:"Stream its text" use:"rare" help:"Shows its text to the run's end user as it is written. Text that turns out not to be the answer is withdrawn."`

	History         int            `json:"history" use:"rare" default:"20" min:"0" max:"1000" title:"Turns of history" help:"How many earlier turns of the run's conversation it sees. 0 keeps and shows none."`
	Temperature     *float64       `json:"temperature" use:"rare" min:"0" max:"2" unset:"not sent" help:"Higher is more varied. Never sent to Anthropic or to OpenAI's reasoning models, which refuse it."`
	MaxOutputTokens int            `json:"max_output_tokens" use:"rare" min:"1" title:"Most output tokens" unset:"the provider's, or 32000 on Anthropic" help:"The limit on one response."`
	ContextTokens   int            `json:"context_tokens" use:"rare" min:"256" unset:"the model's context" help:"How much a request may hold before old tool results give way."`
	Timeout         graph.Duration `json:"timeout" use:"rare" default:"300s" help:"The limit on the agent's work. Waiting for a person does not count."`
	nodes.AsTool
}

func (s *settings) Shape() graph.Shape {
	shape := graph.Shape{Summary: string(s.Model), TakesTools: true, Tool: s.ToolShape(), Converses: s.History > 0}
	shape.Bars = s.OutputSchema.Bars("output_schema")
	shape.Streams, shape.Revises = s.Stream, s.Judge != nil || s.OutputSchema.IsSet() || len(s.Guards) > 0 || s.Memory != nil
	shape.Screens, shape.Remembers = s.guarded(afterModel) || s.guarded(roundEnd), s.Memory != nil
	s.Model.AddTo(&shape, "model")
	s.Fallback.AddTo(&shape, "fallback")
	for i, g := range s.Guards {
		g.addTo(&shape, fmt.Sprintf("guards[%d]", i))
	}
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
	l := &loop{settings: s, step: step, model: s.Model, recovery: s.Recovery, rejected: map[string]*verdict{}, gate: newGate(), round: "start"}
	reason, err := "", l.open(ctx)
	for err == nil && reason == "" {
		reason, err = l.turn(ctx)
	}
	return l.close(reason, err)
}

// Observe gives the agent that called this one its answer.
func (s *settings) Observe(encoded json.RawMessage) string {
	var r result
	_ = json.Unmarshal(encoded, &r) // Run wrote it.
	return r.Text
}

// Sample implements nodes.Sampler: rules and guards are tried on the last answer.
func (s *settings) Sample(_ graph.Env, past nodes.Past) (map[string]any, bool) {
	answer, answered := past.Result.(map[string]any)
	tally, counted := answer["counts"]
	if !counted {
		tally, _ = graph.ParseJSON(graph.JSON(counts{}))
	}
	return map[string]any{
		"candidate": map[string]any{"text": answer["text"], "data": answer["data"]}, "text": answer["text"], "counts": tally,
	}, answered
}
