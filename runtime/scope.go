package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"sync"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

// A scope runs the nodes of one plan by the flow rule: the run's own graph, a body's item or turn, or a called graph.
type scope struct {
	x    *execution
	plan *graph.Plan
	// parent is the step whose body or called graph this is, or nil.
	parent *step
	// prefix starts its nodes' addresses, and pathPrefix their paths.
	prefix, pathPrefix string
	// given holds what a body's nodes read of their item or turn, and of those around it.
	given map[string]any
	input func() (any, error)

	flow *flow
	crew *crew
	// onFailure is called when a node has failed, and its error port is not wired.
	onFailure func(*nodes.Error)
	output    json.RawMessage

	// values holds results as expressions read them, each parsed once.
	values sync.Map // *graph.Node to any
	// writing holds a *sync.Mutex for each agent that has chosen a write.
	writing sync.Map
}

func newScope(x *execution, plan *graph.Plan, input func() (any, error)) *scope {
	return &scope{x: x, plan: plan, input: input, flow: newFlow(plan.Starts...), crew: newCrew(x, len(plan.Steps))}
}

// advance runs nodes until none is running and none can start. It may be called again after an answer arrives.
func (s *scope) advance(ctx context.Context) {
	s.crew.work(func() {
		// What the journal holds is settled first, so that nothing starts after a recorded failure.
		for _, n := range s.due() {
			s.crew.start(&task{address: s.prefix + n.ID, run: func() bool { return s.runNode(ctx, n) }, finish: func() { s.settle(n) }})
		}
	})
}

// due returns the nodes that must run. A finished one is not run again.
func (s *scope) due() (due []*graph.Node) {
	for n, live := s.flow.next(); n != nil; n, live = s.flow.next() {
		if !s.x.trial.runs(s, n, live) {
			s.x.record(eventNodeSkipped, s.pathPrefix+n.ID, s.prefix+n.ID, nil)
			s.flow.skip(n)
		} else if !s.settle(n) {
			due = append(due, n)
		}
	}
	return due
}

// endOf returns how a node ended, if it has.
func (s *scope) endOf(n *graph.Node) (end nodeEnd, ended bool) {
	s.x.journal.read(func(st *state) { end, ended = st.ends[s.prefix+n.ID] })
	return end, ended
}

// settle passes a node's outcome on to its edges. It reports false if the node has none yet.
func (s *scope) settle(n *graph.Node) bool {
	end, ended := s.endOf(n)
	switch {
	case !ended:
	case end.Error == nil:
		if s.flow.leave(n, end.Port); n.Shape.Response {
			s.output = end.Result
		}
	case n.Handles():
		s.flow.leave(n, graph.ErrorPort)
	default:
		s.onFailure(end.Error)
	}
	return ended
}

// runNode reports whether the journal now has the node's outcome.
func (s *scope) runNode(ctx context.Context, n *graph.Node) (ended bool) {
	if ctx.Err() != nil {
		return false
	}
	step := &step{scope: s, node: n, address: s.prefix + n.ID, path: s.pathPrefix + n.ID}
	step.startedAt = step.record(eventNodeStarted, step.address, nil).At
	result, port, err := step.run(ctx)
	switch {
	// A deadline that ends the scope is that of an agent above it, and no failure for an error port in here.
	case errors.Is(err, nodes.ErrSuspended) || err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return false
	case err != nil:
		step.record(eventNodeFailed, step.address, nodeEnd{Error: step.blame(err)})
	default:
		step.record(eventNodeFinished, step.address, nodeEnd{Result: result, Port: port, Owner: step.owner})
	}
	return true
}

// env gathers what expressions can read, with the results of these nodes.
func (s *scope) env(reads []*graph.Node, now time.Time) (graph.Env, error) {
	input, err := s.input()
	if err != nil {
		return graph.Env{}, err
	}
	trigger, err := s.x.trigger()
	if err != nil {
		return graph.Env{}, err
	}
	results := make(map[string]any, len(reads))
	for _, other := range reads {
		home := s
		for home.plan != other.Plan {
			home = home.parent.scope
		}
		if results[other.ID], err = home.value(other); err != nil {
			return graph.Env{}, nodes.Errorf("too_large", "the result of %s cannot be read: %v", other.ID, err)
		}
	}
	names := map[string]any{"input": input, "trigger": trigger, "nodes": results, "run": s.x.facts()}
	maps.Copy(names, s.given)
	return graph.Env{Now: now, Names: names}, nil
}

// value is nodes.<id>: a result, a handled error, or nil if the node was skipped.
// It comes from the journal's bytes, so a resumed run reads exactly what an undisturbed one does.
func (s *scope) value(n *graph.Node) (any, error) {
	if value, ok := s.values.Load(n); ok {
		return value, nil
	}
	end, _ := s.endOf(n)
	value, err := parsed(end.readable())
	if err == nil {
		s.values.Store(n, value)
	}
	return value, err
}

// parsed gives journalled data as expressions read it, and nil for none.
func parsed(data json.RawMessage) (any, error) {
	if data == nil {
		return nil, nil
	}
	return graph.ParseJSON(data)
}

func parsedOnce(data json.RawMessage) func() (any, error) {
	return sync.OnceValues(func() (any, error) { return parsed(data) })
}
