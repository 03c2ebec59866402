package runtime

import (
	"slices"
	"strings"
	"time"

	"tenon/nodes"
	"tenon/nodes/model"
)

// state is a journal, folded. The worker that holds a run and every reader of it use this one fold.
type state struct {
	started runStarted
	// applied counts the events so far.
	applied   int
	startedAt *time.Time
	// stop is set once the run is stopping, and end once it has finished.
	stop, end  *runEnd
	charges    []charge
	summarizer summarizer
	// spoke holds the nodes that have added to the conversation.
	spoke  map[string]bool
	nodes  map[string]NodeState
	ledger ledger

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
	at     time.Time
	answer answer
}

func fold(events []Event) *state {
	s := &state{
		summarizer: summarizer{byNode: map[string][]*AgentSummary{}}, spoke: map[string]bool{},
		nodes: map[string]NodeState{}, ledger: newLedger(),
		recorded: map[eventKey]Event{}, turns: map[nodes.Site]int{},
	}
	for _, e := range events {
		s.apply(e)
	}
	return s
}

func (s *state) apply(e Event) {
	s.recorded[eventKey{e.Step, e.Type}] = e
	if s.applied++; s.carrying() {
		// The time that the run before spent is not this one's.
		defer func(spent TimeSplit) { s.summarizer.time = spent }(s.summarizer.time)
	}
	s.summarizer.apply(e)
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
	case "history":
		s.spoke[e.Node] = s.spoke[e.Node] || e.Type == eventHistoryStored
	case "read":
		s.turns[nodes.Site{Node: e.Node, Act: nodes.ActRead}]++
		s.spend(e, &s.summarizer.time.Tools)
	case "effect":
		if s.ledger.apply(e, s.carrying()); e.Type == EffectIntended.event() {
			s.turns[nodes.Site{Node: e.Node, Act: nodes.ActWrite}]++
		}
		s.spend(e, &s.summarizer.time.Tools)
	}
}

// carried reports whether the event with this seq was copied from the run that this one retries.
func (s *state) carried(seq int) bool { return seq > 1 && seq <= 1+s.started.Carried }

// carrying is carried, for the event being applied.
func (s *state) carrying() bool { return s.carried(s.applied) }

func (s *state) applyRun(e Event) {
	switch e.Type {
	case eventRunStarted:
		if s.started = dataOf[runStarted](e); s.started.Carried > 0 {
			s.startedAt = &e.At
		}
	case eventRunStopping:
		for _, q := range s.open {
			s.summarizer.time.People += inMillis(e.At.Sub(q.at))
		}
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
	node := NodeState{Status: Succeeded, Result: end.Result, Port: end.Port, Error: end.Error, Owner: end.Owner, Carried: s.carrying()}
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
			s.open = append(s.open, &asked{question: dataOf[question](e), step: e.Step, at: e.At})
		}
		return
	}
	if i := slices.IndexFunc(s.open, func(q *asked) bool { return q.step == e.Step }); i >= 0 {
		s.open[i].answer = dataOf[answer](e)
		s.summarizer.time.People += inMillis(e.At.Sub(s.open[i].at))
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
	part := &s.summarizer.time.Model
	if act == nodes.ActJudge {
		part = &s.summarizer.time.Judge
	}
	if cost := s.spend(e, part); cost.Usage != nil || ending == callResponded {
		s.charges = append(s.charges, charge{node: e.Node, step: e.Step, usage: cost.Usage, estimate: cost.Estimate, carried: s.carrying()})
	}
}

// cost is what the end of any attempt says that it took.
type cost struct {
	Took            millis `json:"took_ms"`
	Wait            millis `json:"wait_ms"`
	Usage, Estimate *model.Usage
}

// spend adds an attempt's time to its part of the run's.
func (s *state) spend(e Event, part *millis) cost {
	c := dataOf[cost](e)
	*part += c.Took
	s.summarizer.time.RetryWait += c.Wait
	return c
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
