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
	// Deferred holds every tool that a search can find, the same on each call. Those that are
	// promoted are in Tools too. Only a provider that can load tools late looks at it.
	Deferred []Tool `json:"-"`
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
	// Attachments are a user's.
	Attachments []Attachment `json:"attachments,omitempty"`
	// Replay is the Replay of the response that this message repeats. A client ignores one that another client made.
	Replay json.RawMessage `json:"replay,omitempty"`
	// Detached says that what came before this message has changed since the model wrote it.
	Detached bool `json:"detached,omitempty"`
	// IsError marks a tool's message that reports a failure.
	IsError bool `json:"is_error,omitempty"`
	// Promotes names the deferred tools that a tool's message has made known.
	Promotes []string `json:"promotes,omitempty"`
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
	InputTokens      int      `json:"input_tokens" doc:"Cached ones included."`
	OutputTokens     int      `json:"output_tokens" doc:"Reasoning included."`
	CacheReadTokens  int      `json:"cache_read_tokens,omitempty"`
	CacheWriteTokens int      `json:"cache_write_tokens,omitempty"`
	USD              *float64 `json:"usd,omitempty" doc:"Absent if a model's price is not known."`
}

// NoUsage is the sum of no calls.
func NoUsage() *Usage { return &Usage{USD: new(0.0)} }

// Plus returns the sum, which is unknown if either part is.
func (u *Usage) Plus(v *Usage) *Usage {
	if u == nil || v == nil {
		return nil
	}
	sum := &Usage{
		InputTokens: u.InputTokens + v.InputTokens, OutputTokens: u.OutputTokens + v.OutputTokens,
		CacheReadTokens: u.CacheReadTokens + v.CacheReadTokens, CacheWriteTokens: u.CacheWriteTokens + v.CacheWriteTokens,
	}
	if u.USD != nil && v.USD != nil {
		sum.USD = new(roundUSD(*u.USD + *v.USD))
	}
	return sum
}
