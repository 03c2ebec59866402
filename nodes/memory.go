package nodes

import "encoding/json"

// Scope says whose memory it is.
type Scope string

// The scopes.
const (
	ConversationScope Scope = "conversation"
	UserScope         Scope = "user"
	GraphScope        Scope = "graph"
)

// MemoryKind is the kind of a Memory.
type MemoryKind string

// The kinds. A lesson belongs to one agent, and a note to all the agents of its graph.
const (
	Lesson MemoryKind = "lesson"
	Note   MemoryKind = "note"
	// State is a value that the state node keeps.
	State MemoryKind = "state"
)

// Memory is a lesson, a note, or a value of state.
type Memory struct {
	Kind MemoryKind `json:"kind" enum:"lesson,note,state"`
	// Text is a note, or a judge's feedback.
	Text    string `json:"text,omitempty" doc:"The note, or the judge's feedback."`
	Request string `json:"request,omitempty" doc:"What the rejected answer was for."`
	Answer  string `json:"answer,omitempty" doc:"The rejected answer, kept only if there was no feedback."`

	Key   string          `json:"key,omitempty" doc:"Of a value of state."`
	Value json.RawMessage `json:"value,omitempty"`
}

// Recall asks for the newest memories of a scope.
type Recall struct {
	Scope          Scope
	Lessons, Notes int
}

// Speech is one piece of a conversation's turn: the request, a tool's call with its result, or the answer.
type Speech struct {
	Role string `json:"role" enum:"user,assistant,tool"`
	Text string `json:"text" doc:"For a tool, its result."`

	Tool   string          `json:"tool,omitempty"`
	Args   json.RawMessage `json:"args,omitempty"`
	Failed bool            `json:"failed,omitempty" doc:"The call failed, or the turn was interrupted."`
}

// Turn is one earlier run of a conversation, as one agent had it.
type Turn struct {
	Speeches []Speech `json:"speeches"`
	// Pending means that its run has not ended.
	Pending bool `json:"pending,omitempty"`
}
