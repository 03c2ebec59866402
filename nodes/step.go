package nodes

import (
	"context"
	"encoding/json"
	"errors"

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

	// Limit holds this node's model calls, and those of the nodes that it calls, to a budget.
	// Past it, Generate fails with BudgetExceeded.
	Limit(budget Budget)
	// Usage is what those calls have used so far.
	Usage() *model.Usage
	// Facts says what is known of a model now. Journal what a later choice depends on.
	Facts(ctx context.Context, name ModelName) model.Facts

	// Recall returns memories, newest first. A run that lacks the scope's id has none.
	Recall(ctx context.Context, address string, recall Recall) ([]Memory, error)
	// Remember stores a memory with the run's next commit. It reports false if the run may not write to the scope.
	Remember(address string, scope Scope, memory Memory) bool
	// History returns this node's newest turns of the run's conversation, oldest first.
	History(ctx context.Context, address string, turns int) ([]Turn, error)
	// Say adds to this node's turn, if the run has a conversation. The runtime marks a turn that is interrupted.
	Say(address string, speech Speech)

	// Tools lists what the nodes wired to this one offer.
	Tools(ctx context.Context) ([]Tool, error)
	// Answer renders a terminal tool's answer for these arguments.
	Answer(tool Tool, args json.RawMessage) (string, error)
	// Call runs a tool as a child of this node. A failure that the model may hear
	// of is in the result; an error must end the caller.
	Call(ctx context.Context, address string, call ToolCall) (ToolResult, error)
	// Refuse journals that a call was not run. tool.Node is empty if there is no such tool.
	Refuse(address string, tool Tool, why *Error)
	// Parallel runs the tasks at once, and returns when all have.
	Parallel(tasks []func())
}
