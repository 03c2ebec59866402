package nodes

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"tenon/graph"
	"tenon/nodes/model"
)

// ErrSuspended means that a step cannot go on now: it waits for a person, or its
// run is stopping. A node returns it as it is. It is never a failure.
var ErrSuspended = errors.New("suspended")

// Step is a running node's only way to act.
//
// An address names an act within the node, such as round/2/call/0. An act whose
// address is in the journal returns what it returned then, and emits nothing.
type Step interface {
	// Node is the node in its plan.
	Node() *graph.Node
	// Env is what the node's expressions read, the clock included.
	Env() graph.Env
	// Emit journals an event once, and returns the data that the journal holds for it.
	Emit(address, eventType string, data any) json.RawMessage

	// Perform carries out a read or a write, and returns its receipt. For a write
	// it settles ownership, asks for approval, and keeps the ledger.
	Perform(ctx context.Context, address string, action Action) (json.RawMessage, error)
	// Generate gets one response from a model, recovering from what can be
	// recovered, and streams its text to viewers. A provider's last failure is a *model.Error.
	Generate(ctx context.Context, address string, call ModelCall) (Generated, error)

	// Tools lists what the nodes wired to this one offer.
	Tools(ctx context.Context) ([]Tool, error)
	// Answer renders a terminal tool's answer for these arguments.
	Answer(tool Tool, args json.RawMessage) (string, error)
	// Call runs a tool as a child of this node. A failure that the model may hear
	// of is in the result; an error must end the caller.
	Call(ctx context.Context, address string, tool Tool, args json.RawMessage) (ToolResult, error)
	// Refuse journals that a call was not run. tool.Node is empty if there is no such tool.
	Refuse(address string, tool Tool, why *Error)
	// Parallel runs the tasks at once, and returns when all have.
	Parallel(tasks []func())
}

// ModelCall is a request, and how to make it.
type ModelCall struct {
	// Act is ActModel or ActJudge.
	Act        Act
	Connection string
	Request    model.Request
	// Retries is how many times a failure that can recover is tried again.
	Retries int
}

// Generated is a response, and what getting it cost. The costs are set after a failure too.
type Generated struct {
	model.Response
	Retries int
	// Took covers every attempt and wait, and is the same on a replay.
	Took time.Duration
}
