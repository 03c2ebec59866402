package runtime

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

// step implements nodes.Step for one execution of a node, or one call of a tool.
type step struct {
	*scope
	node *graph.Node
	// address is the start of all its steps' addresses.
	address   string
	path      string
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

// run runs the node.
func (s *step) run(ctx context.Context) (result json.RawMessage, port string, err error) {
	if pin, pinned := s.x.trial.pinOf(s.path); pinned {
		return pin.Result, pin.Port, nil
	}
	err = s.contain(func() error {
		if err := s.bind(s.args); err != nil {
			return err
		}
		r, err := s.node.Settings.(nodes.Node).Run(ctx, s)
		if s.worked, port = r.Worked, r.Port; err == nil {
			result, err = encodeResult(r.Value)
		}
		return err
	})
	return result, port, err
}

// contain makes a panic this node's failure alone.
func (s *step) contain(fn func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.x.engine.log.Error("a node panicked", "run", s.x.row.ID, "node", s.path, "panic", cause, "stack", string(debug.Stack()))
			err = fatal{nodes.Errorf("internal", "Tenon failed while running this node; the server's log has the details")}
		}
	}()
	return fn()
}

func encodeResult(value any) (json.RawMessage, error) {
	result := graph.JSON(value)
	if len(result) > nodes.MaxResultSize {
		return nil, nodes.Errorf("too_large", "the result is larger than %d MiB", nodes.MaxResultSize>>20)
	}
	return result, nil
}

// bind sets what the node's expressions read. args is nil unless it is a tool.
func (s *step) bind(args json.RawMessage) (err error) {
	if s.names, err = s.env(s.node.Reads, s.startedAt); err != nil || args == nil {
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
		e.Node = s.path
	}
	return e
}

func (s *step) Node() *graph.Node { return s.node }

func (s *step) Tool() nodes.Tool { return s.tool }

func (s *step) Env() graph.Env { return s.names }

func (s *step) Parallel(tasks []func()) { s.x.world.Parallel(tasks) }

func (s *step) Emit(address, eventType string, data any) json.RawMessage {
	return s.record(eventType, s.at(address), data).Data
}

// at makes a node's own address a full one.
func (s *step) at(address string) string { return s.address + "/" + address }

func (s *step) record(eventType, step string, data any) Event {
	return s.x.record(eventType, s.path, step, data)
}

// above returns the agent that called this step, or else the node that it is inside, or nil.
func (s *step) above() *step { return cmp.Or(s.caller, s.parent) }

// calls yields the calls of tools that this step is or is inside, the nearest first.
func (s *step) calls(yield func(*step) bool) {
	for ; s != nil; s = s.above() {
		if s.caller != nil && !yield(s) {
			return
		}
	}
}

// chooser returns the nearest agent whose model chose this step, or nil.
func (s *step) chooser() *step {
	for call := range s.calls {
		return call.caller
	}
	return nil
}

// agents lists the paths of the agents that this step is a call of, the nearest first.
func (s *step) agents() (paths []string) {
	for call := range s.calls {
		paths = append(paths, call.caller.path)
	}
	return paths
}

// identity tells this node apart from itself in another scope, and is the same in all its calls within one.
func (s *step) identity() string { return s.prefix + s.node.ID }

// halted is what a step returns instead of going on: nodes.ErrSuspended if the run
// or its scope is being interrupted, or the error of a deadline that a node set.
func (s *step) halted(ctx context.Context) error {
	if s.x.ctx.Err() != nil || errors.Is(ctx.Err(), context.Canceled) {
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
