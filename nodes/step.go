package nodes

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"tenon/graph"
	"tenon/nodes/model"
)

// ErrSuspended means that a step cannot go on now: it waits for a person or a time,
// or its run is stopping. A node returns it as it is. It is never a failure.
var ErrSuspended = errors.New("suspended")

// Step is a running node's only way to act.
//
// An address names an act within the node, such as round/2/call/0. An act whose
// address is in the journal returns what it returned then, and emits nothing.
type Step interface {
	// Node is the node in its plan.
	Node() *graph.Node
	// Tool is the one that a model called. It is zero if the node runs as a step.
	Tool() Tool
	// Env is what the node's expressions read, the clock included.
	Env() graph.Env
	// Seed is for random numbers: the same each time that a fixture's case comes to this step, and "" in any other run.
	Seed() string
	// Emit journals an event once, and returns the data that the journal holds for it.
	Emit(address, eventType string, data any) json.RawMessage

	// Perform carries out a read or a write, and returns its receipt. For a write
	// it settles ownership, asks for approval, and keeps the ledger.
	Perform(ctx context.Context, address string, action Action) (json.RawMessage, error)
	// Ask puts a form to a person.
	Ask(address string, form Form) (Verdict, error)
	// Wait returns once the time has come. A long wait holds no worker.
	Wait(ctx context.Context, address string, until time.Time) error

	Generator
	Rememberer
	Caller
	Nester
	FileReader
}

// Generator is how a Step reaches models.
type Generator interface {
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
}

// Rememberer is how a Step reaches what outlasts its run.
type Rememberer interface {
	// Recall returns memories, newest first. A run that lacks the scope's id has none.
	Recall(ctx context.Context, address string, recall Recall) ([]Memory, error)
	// Remember stores a memory with the run's next commit. It reports false if the run may not write to the scope.
	Remember(address string, scope Scope, memory Memory) bool
	// State reads or changes one value, atomically across runs.
	State(address string, access StateAccess) (StateValue, error)

	// Converses reports whether the node has turns: it is a step of the run's own graph, and not in a body.
	Converses() bool
	// History returns this node's newest turns of the run's conversation, oldest first.
	History(ctx context.Context, address string, turns int) ([]Turn, error)
	// Say adds to this node's turn, if the run has a conversation. The runtime marks a turn that is interrupted.
	Say(address string, speech Speech)
}

// Caller is how a Step reaches its node's tools.
type Caller interface {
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

// Nester is how a Step reaches its node's body, or the graph that it calls. An inner node's failure is an *Error that names it.
type Nester interface {
	// RunGraph runs the called graph, and returns its output.
	RunGraph(ctx context.Context, input any) (json.RawMessage, error)
	// RunBody runs the body as one item or turn, whose nodes can read these names. yield is then given
	// an Env that has the body's nodes too, and what it returns is all that is kept of the item.
	RunBody(ctx context.Context, index int, names map[string]any, yield func(graph.Env) (any, error)) (json.RawMessage, error)
	// Each calls item for each index up to count, in order, with at most concurrency unfinished at once. item runs the
	// body at its index. It is called again after ErrSuspended, once it can go on. Any other error starts no more.
	Each(ctx context.Context, count, concurrency int, item func(index int) error) error
}
