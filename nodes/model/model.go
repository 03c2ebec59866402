// Package model talks to model providers, one attempt a call. It says whether a
// failure can recover, but never retries. It imports nothing else of Tenon.
package model

import "encoding/json"

// Request is one call to a model.
type Request struct {
	Model           string    `json:"model"`
	System          string    `json:"system,omitempty"`
	Messages        []Message `json:"messages"`
	Tools           []Tool    `json:"tools,omitempty"`
	Temperature     *float64  `json:"temperature,omitempty"`
	MaxOutputTokens int       `json:"max_output_tokens,omitempty"`
	// OutputSchema asks for a reply that is JSON of this schema. A server may ignore it.
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
}

// Role says who wrote a message.
type Role string

// The roles.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// Message is one turn. An assistant's may hold calls; a tool's answers the call CallID.
type Message struct {
	Role   Role   `json:"role"`
	Text   string `json:"text,omitempty"`
	Calls  []Call `json:"calls,omitempty"`
	CallID string `json:"call_id,omitempty"`
	// Replay is the Replay of the response that this message repeats.
	Replay json.RawMessage `json:"replay,omitempty"`
}

// Tool is a definition offered to the model.
type Tool struct {
	// Name is what WireNames gave it.
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Call is the model's request to run a tool.
type Call struct {
	// ID is never empty, and is unique in its conversation.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Args is the text that the model wrote, which may not be JSON.
	Args string `json:"args"`
	// Replay is what the provider wants back unchanged with this call.
	Replay json.RawMessage `json:"replay,omitempty"`
}

// Finish says how a response ended. Whether it has calls is not part of it.
type Finish string

// The ways a response ends.
const (
	Complete  Finish = "complete"
	Truncated Finish = "truncated"
	Refused   Finish = "refused"
)

// Response is a stream that reached its end.
type Response struct {
	Text  string `json:"text"`
	Calls []Call `json:"calls,omitempty"`
	// Reasoning is for the trace. It is never the answer.
	Reasoning string `json:"reasoning,omitempty"`
	Finish    Finish `json:"finish"`
	// Usage is nil when the provider reported none.
	Usage *Usage `json:"usage"`
	// Replay is what the provider wants back unchanged with this message.
	Replay json.RawMessage `json:"replay,omitempty"`
}

// Usage counts tokens. A nil *Usage is unknown, which is not zero.
type Usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Plus returns the sum, which is unknown if either part is.
func (u *Usage) Plus(v *Usage) *Usage {
	if u == nil || v == nil {
		return nil
	}
	return &Usage{InputTokens: u.InputTokens + v.InputTokens, OutputTokens: u.OutputTokens + v.OutputTokens}
}
