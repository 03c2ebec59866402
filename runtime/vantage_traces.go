package runtime

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"tenon/nodes"
)

// traces is what a run left of each node, for an editor to show. The zero value stands for no run.
type traces struct {
	// names holds input, trigger and run.
	names map[string]any
	// ends and calls hold a node's last outcome and a tool's last start, by path. kept holds the item before the one that is shown.
	ends, calls, kept map[string]Event
	// items counts each frame's items or turns that have ended.
	items map[string]int
}

// tracesOf keeps of each frame only its first item and the one that is shown, so that memory does not grow with the rest.
func (e *Engine) tracesOf(ctx context.Context, id string, item int) (traces, error) {
	if id == "" {
		return traces{}, nil
	}
	t := traces{ends: map[string]Event{}, calls: map[string]Event{}, kept: map[string]Event{}, items: map[string]int{}}
	shown := strings.NewReplacer(itemPath("", 0), "", itemPath("", item), "")
	var started runStarted
	var startedAt any
	row, _, err := e.walk(ctx, id, func(events []Event) {
		for _, event := range events {
			switch {
			case event.Type == eventRunStarted:
				started = dataOf[runStarted](event)
			case event.Type == eventNodeStarted && startedAt == nil:
				startedAt = event.At.Format(time.RFC3339Nano)
			case !strings.Contains(shown.Replace(event.Node), "["):
				t.note(event, item)
			}
		}
	})
	if err != nil {
		return traces{}, err
	}
	facts := runFacts(id, row)
	facts["started_at"] = startedAt
	input, badInput := parsed(started.Input)
	trigger, badTrigger := parsed(started.Trigger)
	t.names = map[string]any{"run": facts, "input": input, "trigger": trigger}
	return t, cmp.Or(badInput, badTrigger)
}

func (t traces) note(event Event, item int) {
	switch event.Type {
	case eventNodeFinished, eventNodeFailed, eventNodeSkipped, eventToolFinished:
		t.ends[event.Node] = event
	case eventToolStarted:
		t.calls[event.Node] = event
	case eventItemFinished, eventItemFailed:
		index := dataOf[struct{ Index int }](event).Index
		if t.items[event.Node] = max(t.items[event.Node], index+1); index == item-1 {
			t.kept[itemPath(event.Node, index)] = event
		}
	}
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
