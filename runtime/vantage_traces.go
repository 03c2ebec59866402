package runtime

import (
	"context"
	"fmt"
	"time"

	"tenon/nodes"
)

// traces is what a run left of each node, in every item, for an editor to show. The zero value stands for no run.
type traces struct {
	// names holds input, trigger and run.
	names map[string]any
	// ends and calls hold a node's last outcome and a tool's last start, by path. kept holds each finished item.
	ends, calls, kept map[string]Event
	// items counts each frame's items or turns that have ended.
	items map[string]int
}

func (e *Engine) tracesOf(ctx context.Context, id string) (_ traces, err error) {
	if id == "" {
		return traces{}, nil
	}
	row, rows, _, err := e.store.Journal(ctx, id, 0)
	if err != nil {
		return traces{}, orNotFound(err, id)
	}
	facts := runFacts(id, row)
	t := traces{names: map[string]any{"run": facts}, ends: map[string]Event{}, calls: map[string]Event{}, kept: map[string]Event{}, items: map[string]int{}}
	for _, event := range fromStore(rows) {
		switch event.Type {
		case eventRunStarted:
			started := dataOf[runStarted](event)
			if t.names["input"], err = parsed(started.Input); err != nil {
				return traces{}, err
			}
			if t.names["trigger"], err = parsed(started.Trigger); err != nil {
				return traces{}, err
			}
		case eventNodeStarted:
			if facts["started_at"] == nil {
				facts["started_at"] = event.At.Format(time.RFC3339Nano)
			}
		case eventNodeFinished, eventNodeFailed, eventNodeSkipped, eventToolFinished:
			t.ends[event.Node] = event
		case eventToolStarted:
			t.calls[event.Node] = event
		case eventItemFinished, eventItemFailed:
			index := dataOf[struct{ Index int }](event).Index
			t.kept[itemPath(event.Node, index)], t.items[event.Node] = event, max(t.items[event.Node], index+1)
		}
	}
	return t, nil
}

func itemPath(frame string, index int) string { return fmt.Sprint(frame, "[", index, "]") }

// outcome returns what nodes.<id> would be: a result, an error, or nil for a node that was skipped.
func (t traces) outcome(path string) (value any, from string) {
	event, ended := t.ends[path]
	if !ended {
		return nil, fromNothing
	}
	end := dataOf[nodeEnd](event)
	value, err := parsed(end.readable())
	switch {
	case err != nil:
		return nil, fromNothing
	case end.Error != nil:
		return value, fromFailure
	case event.Type == eventNodeSkipped:
		return nil, fromSkip
	}
	return value, fromRun
}

// args returns the arguments of a tool's last call.
func (t traces) args(path string) (args any, called bool) {
	event, called := t.calls[path]
	if !called {
		return nil, false
	}
	args, err := parsed(dataOf[toolCall](event).Args)
	return args, err == nil
}

func (t traces) past(path string, result any, index int) nodes.Past {
	past := nodes.Past{Result: result, Index: index}
	if before, ok := t.kept[itemPath(path, index-1)]; ok {
		past.Before = dataOf[itemEnd](before).Result
	}
	return past
}
