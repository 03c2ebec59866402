package runtime

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tenon/graph"
	"tenon/nodes"
)

// nest makes the scope of this node's body or called graph. index is "" for a graph.
func (s *step) nest(index string, input func() (any, error)) *scope {
	inner := newScope(s.x, s.node.Inner, input)
	inner.parent, inner.prefix, inner.pathPrefix = s, s.address+index+"/", s.path+index+"/"
	return inner
}

// complete runs an inner scope. A failure ends it as one ends a run: nothing new starts, and writes in flight are seen through.
func (s *scope) complete(ctx context.Context) error {
	within, cancel := context.WithCancel(ctx)
	defer cancel()
	var failure *nodes.Error
	s.onFailure = func(e *nodes.Error) {
		failure = cmp.Or(failure, e)
		cancel()
	}
	s.advance(within)
	switch {
	case failure != nil:
		s.x.doubtAbandoned(s.prefix)
		return new(*failure)
	case s.crew.unfinished() == 0:
		return nil
	}
	return cmp.Or(s.parent.halted(ctx), nodes.ErrSuspended)
}

func (s *step) RunGraph(ctx context.Context, input any) (json.RawMessage, error) {
	inner := s.nest("", parsedOnce(graph.JSON(input)))
	err := inner.complete(ctx)
	return inner.output, err
}

func (s *step) RunBody(ctx context.Context, index int, names map[string]any, yield func(graph.Env) (any, error)) (json.RawMessage, error) {
	suffix := fmt.Sprint("[", index, "]")
	end, ok := s.findAny(s.address+suffix, eventItemFinished, eventItemFailed)
	if !ok {
		inner := s.nest(suffix, s.input)
		inner.given = map[string]any{}
		maps.Copy(inner.given, s.given)
		maps.Copy(inner.given, names)
		result, err := inner.yield(ctx, yield)
		switch {
		case errors.Is(err, nodes.ErrSuspended) || errors.Is(err, context.DeadlineExceeded):
			return nil, err
		case err != nil:
			end = s.record(eventItemFailed, s.address+suffix, itemEnd{Index: index, Error: s.blame(err)})
		default:
			end = s.record(eventItemFinished, s.address+suffix, itemEnd{Index: index, Result: result})
		}
		if s.x.journal.full() && s.flush() != nil {
			return nil, nodes.ErrSuspended
		}
	}
	item := dataOf[itemEnd](end)
	if item.Error != nil {
		return nil, item.Error
	}
	return item.Result, nil
}

// yield runs a body, and returns what its owner keeps of it.
func (s *scope) yield(ctx context.Context, keep func(graph.Env) (any, error)) (json.RawMessage, error) {
	if err := s.complete(ctx); err != nil {
		return nil, err
	}
	env, err := s.env(slices.Concat(s.parent.node.Reads, s.parent.node.BodyReads), s.x.world.Now().UTC())
	if err != nil {
		return nil, err
	}
	value, err := keep(env)
	if err != nil {
		return nil, err
	}
	return encodeResult(value)
}

func (s *step) Each(ctx context.Context, count, concurrency int, item func(index int) error) error {
	var failure error
	items, next := newCrew(s.x, concurrency), 0
	items.work(func() {
		for ; next < count && items.unfinished() < concurrency && failure == nil && ctx.Err() == nil; next++ {
			var err error
			index := next
			items.start(&task{
				address: fmt.Sprint(s.address, "[", index, "]"),
				run: func() bool {
					err = s.contain(func() error { return item(index) })
					return !errors.Is(err, nodes.ErrSuspended)
				},
				finish: func() { failure = cmp.Or(failure, err) },
			})
		}
	})
	if failure != nil || next == count && items.unfinished() == 0 {
		return failure
	}
	return cmp.Or(s.halted(ctx), nodes.ErrSuspended)
}
