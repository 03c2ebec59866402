package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

// maxResultSize bounds what one node can put into the journal.
const maxResultSize = 16 << 20

// step implements nodes.Step for one execution of a node, or one call of a tool.
type step struct {
	*scope
	node *graph.Node
	// address is the start of all its steps' addresses.
	address   string
	startedAt time.Time
	names     graph.Env

	// caller and tool are set on a tool's step.
	caller *step
	tool   nodes.Tool
	// args are the call's arguments, and edited says that a person replaced the model's.
	args    json.RawMessage
	edited  bool
	recheck func(json.RawMessage) (json.RawMessage, error)

	budget nodes.Budget
	worked time.Duration
	// owner is the tool that superseded the node.
	owner string
}

// run runs the node. A panic fails it alone.
func (s *step) run(ctx context.Context) (result json.RawMessage, port string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.x.engine.log.Error("a node panicked", "run", s.x.row.ID, "node", s.node.ID, "panic", cause, "stack", string(debug.Stack()))
			err = fatal{nodes.Errorf("internal", "Tenon failed while running this node; the server's log has the details")}
		}
	}()
	if err := s.bind(s.args); err != nil {
		return nil, "", err
	}
	r, err := s.node.Settings.(nodes.Node).Run(ctx, s)
	if s.worked = r.Worked; err != nil {
		return nil, "", err
	}
	if result = graph.JSON(r.Value); len(result) > maxResultSize {
		return nil, "", nodes.Errorf("too_large", "the result is larger than %d MiB", maxResultSize>>20)
	}
	return result, r.Port, nil
}

// bind sets what the node's expressions read. args is nil unless it is a tool.
func (s *step) bind(args json.RawMessage) (err error) {
	if s.names, err = s.env(s.node, s.startedAt); err != nil || args == nil {
		return err
	}
	s.args = args
	s.names.Names["args"], err = graph.ParseJSON(args)
	return err
}

// blame gives an error its code, and this node unless it names another.
func (s *step) blame(err error) *nodes.Error {
	e := nodes.AsError(err)
	if e.Node == "" {
		e.Node = s.node.ID
	}
	return e
}

func (s *step) Node() *graph.Node { return s.node }

func (s *step) Env() graph.Env { return s.names }

func (s *step) Parallel(tasks []func()) { s.x.world.Parallel(tasks) }

func (s *step) Emit(address, eventType string, data any) json.RawMessage {
	return s.record(eventType, s.at(address), data).Data
}

// at makes a node's own address a full one.
func (s *step) at(address string) string { return s.address + "/" + address }

func (s *step) record(eventType, step string, data any) Event {
	return s.x.record(eventType, s.node.ID, step, data)
}

// agent is the path of the agent whose model chose this step, or "".
func (s *step) agent() string {
	if s.caller == nil {
		return ""
	}
	return s.caller.node.ID
}

// agents lists the agents that this step is a call of, the nearest first.
func (s *step) agents() (paths []string) {
	for above := s.caller; above != nil; above = above.caller {
		paths = append(paths, above.node.ID)
	}
	return paths
}

// halted is what a step returns instead of going on: nodes.ErrSuspended if the
// run is being interrupted, or the error of a deadline that the node set.
func (s *step) halted(ctx context.Context) error {
	if s.x.ctx.Err() != nil {
		return nodes.ErrSuspended
	}
	return ctx.Err()
}

// abandon notes how far an attempt had got, if what halted it was the node's deadline. It returns halted.
func (s *step) abandon(at string, halted error, got outcome) error {
	if errors.Is(halted, context.DeadlineExceeded) {
		got.Error, got.Transient = nodes.Errorf("timeout", "the node's time ran out before it was answered"), true
		s.record(eventAbandoned, at, got)
	}
	return halted
}

// flush commits what is recorded. If the run is lost, the node must simply stop.
func (s *step) flush() error {
	if s.x.journal.flush() != nil {
		return nodes.ErrSuspended
	}
	return nil
}

// sleepUntil waits out a retry's delay, of which a resumed run has only the rest to go.
func (s *step) sleepUntil(ctx context.Context, until time.Time) error {
	if left := until.Sub(s.x.world.Now()); left > 0 {
		_ = s.x.world.Sleep(ctx, left) // It fails only as ctx does.
	}
	return s.halted(ctx)
}

// fatal is a failure that ends the agent above it, and is never handed to a model.
type fatal struct{ cause *nodes.Error }

func (f fatal) Error() string { return f.cause.Message }
func (f fatal) Unwrap() error { return f.cause }

// refusal is an action that was stopped before anything was sent.
type refusal struct {
	cause *nodes.Error
	// replied means that a person stopped it.
	replied bool
}

func (r refusal) Error() string { return r.cause.Message }
func (r refusal) Unwrap() error { return r.cause }
