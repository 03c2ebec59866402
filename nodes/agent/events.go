package agent

import (
	"encoding/json"

	"tenon/nodes"
)

// The events that the agent emits itself. Its Step emits those of model and tool calls.
const (
	eventStarted   = "agent.started"
	eventPrompted  = "agent.prompted"
	eventTrimmed   = "context.trimmed"
	eventRecalled  = "context.recalled"
	eventBlocked   = "guard.blocked"
	eventRedacted  = "guard.redacted"
	eventSearched  = "tool.searched"
	eventScored    = "judge.scored"
	eventUnusable  = "judge.unusable"
	eventRewriting = "agent.rewriting"
)

// emit journals an event, and returns its data as first journalled, which a replay must go by.
func emit[T any](step nodes.Step, address, eventType string, data T) (first T) {
	_ = json.Unmarshal(step.Emit(address, eventType, data), &first) // It was encoded from a T.
	return first
}

type started struct {
	ContextTokens int    `json:"context_tokens"`
	Limits        limits `json:"limits"`
}

// limits are journalled for viewers, who show the three counters against them.
type limits struct {
	ProviderRetries int `json:"provider_retries"`
	MaxIterations   int `json:"max_iterations"`
	MaxRetries      int `json:"max_retries"`
}

// prompted counts what memory put into the first request.
type prompted struct {
	Lessons int `json:"lessons"`
	Notes   int `json:"notes"`
	Turns   int `json:"turns"`
}

// trimmed counts what gave way.
type trimmed struct {
	Results int `json:"results"`
	Turns   int `json:"turns"`
}

type recalledResult struct {
	ID int `json:"id"`
}

// guarding never holds what the guard found.
type guarding struct {
	At      string `json:"at"`
	Message string `json:"message,omitempty"`
}

type searched struct {
	Query string `json:"query"`
	// Promoted names the tools that the next round defines in full.
	Promoted []string `json:"promoted"`
}

type scored struct {
	Candidate candidate `json:"candidate"`
	verdict
}

type unusable struct {
	Reason string `json:"reason"`
}

type rewriting struct {
	// Rewrite counts from 1.
	Rewrite int `json:"rewrite"`
	// Cause is judge, output_schema, or repeated for a candidate that the judge had already rejected.
	Cause    string `json:"cause"`
	Feedback string `json:"feedback"`
}
