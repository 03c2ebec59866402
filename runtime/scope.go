package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

// A scope runs the nodes of one plan by the flow rule.
type scope struct {
	x    *execution
	plan *graph.Plan
	flow *flow

	endings chan ending
	running int
	// suspended holds the nodes that wait, in the order that they stopped.
	suspended []ending
	output    json.RawMessage

	// values holds results as expressions read them, each parsed once.
	values sync.Map // *graph.Node to any
	input  func() (any, error)
}

// An ending is a node returning. Unless it was suspended, the journal has its outcome.
type ending struct {
	node      *graph.Node
	suspended bool
	// answers is how many questions had been answered when it began.
	answers int
}

func newScope(x *execution, plan *graph.Plan, input json.RawMessage) *scope {
	return &scope{
		x: x, plan: plan, flow: newFlow(plan.Entry), endings: make(chan ending, len(plan.Steps)),
		input: sync.OnceValues(func() (any, error) { return graph.ParseJSON(input) }),
	}
}

// advance runs nodes until none is running and none can start. It may be called again after an answer arrives.
func (s *scope) advance(ctx context.Context) {
	for {
		// What the journal holds is settled first, so that nothing starts after a recorded failure.
		for _, n := range append(s.due(), s.woken()...) {
			s.start(ctx, n)
		}
		if s.running == 0 {
			return
		}
		select {
		case end := <-s.endings:
			if s.running--; end.suspended {
				s.suspended = append(s.suspended, end)
			} else {
				s.settle(end.node)
			}
		case <-s.x.poked:
			s.x.readInbox()
		}
	}
}

// due returns the nodes that must run. A finished one is not run again.
func (s *scope) due() (due []*graph.Node) {
	for n, live := s.flow.next(); n != nil; n, live = s.flow.next() {
		if !live {
			s.x.record(eventNodeSkipped, n.ID, n.ID, nil)
			s.flow.skip(n)
		} else if !s.settle(n) {
			due = append(due, n)
		}
	}
	return due
}

// woken returns the suspended nodes that have had an answer since they began.
func (s *scope) woken() (woken []*graph.Node) {
	s.x.journal.read(func(st *state) {
		s.suspended = slices.DeleteFunc(s.suspended, func(end ending) bool {
			answered := slices.ContainsFunc(st.answered[end.answers:], func(q *asked) bool { return under(q.step, end.node.ID) })
			if answered {
				woken = append(woken, end.node)
			}
			return answered
		})
	})
	return woken
}

func (s *scope) stateOf(n *graph.Node) (node NodeState) {
	s.x.journal.read(func(st *state) { node = st.nodes[n.ID] })
	return node
}

// settle passes a node's outcome on to its edges. It reports false if the node has none yet.
func (s *scope) settle(n *graph.Node) bool {
	switch node := s.stateOf(n); {
	case node.Status == Succeeded || node.Status == Superseded:
		if s.flow.leave(n, node.Port); n.Shape.Response {
			s.output = node.Result
		}
	case node.Status == Failed && n.Handles():
		s.flow.leave(n, graph.ErrorPort)
	case node.Status == Failed:
		s.x.stop(runEnd{Status: Failed, Error: node.Error})
	default:
		return false
	}
	return true
}

func (s *scope) start(ctx context.Context, n *graph.Node) {
	end := ending{node: n}
	s.x.journal.read(func(st *state) { end.answers = len(st.answered) })
	if ctx.Err() != nil {
		s.suspended = append(s.suspended, end)
		return
	}
	step := &step{scope: s, node: n, address: n.ID, startedAt: s.x.record(eventNodeStarted, n.ID, n.ID, nil).At}
	s.running++
	s.x.world.Go(func() {
		result, port, err := step.run(ctx)
		switch end.suspended = errors.Is(err, nodes.ErrSuspended); {
		case end.suspended:
		case err != nil:
			s.x.record(eventNodeFailed, n.ID, n.ID, nodeEnd{Error: step.blame(err)})
		default:
			s.x.record(eventNodeFinished, n.ID, n.ID, nodeEnd{Result: result, Port: port, Owner: step.owner})
		}
		s.endings <- end
	})
}

// env gathers what a node's expressions can read.
func (s *scope) env(n *graph.Node, now time.Time) (graph.Env, error) {
	input, err := s.input()
	if err != nil {
		return graph.Env{}, err
	}
	results := make(map[string]any, len(n.Reads))
	for _, other := range n.Reads {
		if results[other.ID], err = s.value(other); err != nil {
			return graph.Env{}, nodes.Errorf("too_large", "the result of %s cannot be read: %v", other.ID, err)
		}
	}
	return graph.Env{Now: now, Names: map[string]any{"input": input, "trigger": nil, "nodes": results, "run": s.x.facts()}}, nil
}

// value is nodes.<id>: a result, a handled error, or nil if the node was skipped.
// It comes from the journal's bytes, so a resumed run reads exactly what an undisturbed one does.
func (s *scope) value(n *graph.Node) (any, error) {
	if value, ok := s.values.Load(n); ok {
		return value, nil
	}
	node := s.stateOf(n)
	if e := node.Error; e != nil {
		node.Result = graph.JSON(map[string]any{"code": e.Code, "message": e.Message, "node": e.Node, "details": e.Details})
	}
	if node.Result == nil {
		return nil, nil
	}
	value, err := graph.ParseJSON(node.Result)
	if err == nil {
		s.values.Store(n, value)
	}
	return value, err
}
