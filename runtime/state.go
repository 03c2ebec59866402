package runtime

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"tenon/nodes"
	"tenon/nodes/model"
)

// state is a journal, folded. The worker that holds a run and every reader of it use this one fold.
type state struct {
	input     json.RawMessage
	startedAt *time.Time
	// stop is set once the run is stopping, and end once it has finished.
	stop, end *runEnd
	usage     *model.Usage
	nodes     map[string]NodeState
	ledger    ledger

	// recorded is what replay reads.
	recorded map[eventKey]Event
	// open holds the questions with no answer yet, and answered the rest, each in order.
	open, answered []*asked
	// turns counts each node's attempts. Its keys have no Turn.
	turns map[nodes.Site]int
}

type eventKey struct {
	step, eventType string
}

type asked struct {
	question
	step   string
	answer answer
}

func fold(events []Event) *state {
	s := &state{
		usage: &model.Usage{}, nodes: map[string]NodeState{}, ledger: newLedger(),
		recorded: map[eventKey]Event{}, turns: map[nodes.Site]int{},
	}
	for _, e := range events {
		s.apply(e)
	}
	return s
}

func (s *state) apply(e Event) {
	s.recorded[eventKey{e.Step, e.Type}] = e
	switch subject, _, _ := strings.Cut(e.Type, "."); subject {
	case "run":
		s.applyRun(e)
	case "node":
		s.applyNode(e)
	case "tool":
		s.applyTool(e)
	case "approval":
		s.applyQuestion(e)
	case string(nodes.ActModel), string(nodes.ActJudge):
		s.applyModel(nodes.Act(subject), e)
	case "read":
		s.turns[nodes.Site{Node: e.Node, Act: nodes.ActRead}]++
	case "effect":
		if s.ledger.apply(e); e.Type == EffectIntended.event() {
			s.turns[nodes.Site{Node: e.Node, Act: nodes.ActWrite}]++
		}
	}
}

func (s *state) applyRun(e Event) {
	switch e.Type {
	case eventRunStarted:
		s.input = dataOf[runStarted](e).Input
	case eventRunStopping:
		s.stop, s.open = new(dataOf[runEnd](e)), nil
	case eventRunFinished:
		s.end = new(dataOf[runEnd](e))
		for path, node := range s.nodes {
			if node.Status == Running {
				s.nodes[path] = NodeState{Status: Cancelled}
			}
		}
	}
}

func (s *state) applyNode(e Event) {
	switch e.Type {
	case eventNodeStarted:
		if s.nodes[e.Node] = (NodeState{Status: Running}); s.startedAt == nil {
			s.startedAt = &e.At
		}
	case eventNodeSkipped:
		s.nodes[e.Node] = NodeState{Status: Skipped}
	case eventNodeFinished, eventNodeFailed:
		s.finish(e, dataOf[nodeEnd](e))
	}
}

func (s *state) applyTool(e Event) {
	switch e.Type {
	case eventToolStarted:
		s.nodes[e.Node] = NodeState{Status: Running}
	case eventToolFinished, eventToolRefused:
		if _, started := s.recorded[eventKey{e.Step, eventToolStarted}]; started {
			call := dataOf[toolCall](e)
			s.finish(e, nodeEnd{Result: call.Result, Error: call.Error})
		}
	}
}

// finish ends a node or a tool's call, and with it any question that it left open.
func (s *state) finish(e Event, end nodeEnd) {
	node := NodeState{Status: Succeeded, Result: end.Result, Port: end.Port, Error: end.Error, Owner: end.Owner}
	if end.Error != nil {
		node.Status = Failed
	} else if end.Owner != "" {
		node.Status = Superseded
	}
	s.nodes[e.Node] = node
	s.open = slices.DeleteFunc(s.open, func(q *asked) bool { return under(q.step, e.Step) })
}

func (s *state) applyQuestion(e Event) {
	if e.Type == eventAsked {
		if s.stop == nil {
			s.open = append(s.open, &asked{question: dataOf[question](e), step: e.Step})
		}
		return
	}
	if i := slices.IndexFunc(s.open, func(q *asked) bool { return q.step == e.Step }); i >= 0 {
		s.open[i].answer = dataOf[answer](e)
		s.answered = append(s.answered, s.open[i])
		s.open = slices.Delete(s.open, i, i+1)
	}
}

func (s *state) applyModel(act nodes.Act, e Event) {
	ending := strings.TrimPrefix(e.Type, string(act))
	if ending != callResponded && ending != callRetried && ending != callFailed {
		return
	}
	s.turns[nodes.Site{Node: e.Node, Act: act}]++
	cost := dataOf[struct {
		Usage *model.Usage `json:"usage"`
	}](e)
	if cost.Usage != nil || ending == callResponded {
		s.usage = s.usage.Plus(cost.Usage)
	}
}

// question returns the open question with this id, or nil.
func (s *state) question(id string) *asked {
	for _, q := range s.open {
		if q.ID == id {
			return q
		}
	}
	return nil
}

// under reports whether a step lies within an address.
func under(step, address string) bool {
	return strings.HasPrefix(step, address) && strings.HasPrefix(step[len(address):], "/")
}
