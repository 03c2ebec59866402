package runtime

import (
	"maps"
	"slices"
	"strings"
	"time"

	"tenon/nodes"
	"tenon/nodes/model"
)

// state is a journal, folded. The worker that holds a run and every reader of it use this one fold.
type state struct {
	started runStarted
	// applied counts the events so far, and size the bytes of their data.
	applied   int
	size      int64
	startedAt *time.Time
	// stop is set once the run is stopping, and end once it has finished.
	stop, end  *runEnd
	summarizer summarizer
	// spoke holds the nodes that have added to the conversation.
	spoke  map[string]bool
	ledger ledger

	// nodes is what the run shows, by path, and usage is what each of them has used.
	nodes map[string]NodeState
	usage map[string]*model.Usage
	// unfinished holds the nodes and tool calls that have begun and not ended, and ends the nodes that have, by address.
	unfinished map[string]*progress
	ends       map[string]nodeEnd

	// recorded is what replay reads.
	recorded map[eventKey]Event
	items    items
	// turns counts each node's attempts. Its keys come from counter.
	turns map[nodes.Site]int

	// open holds the questions with no answer yet, and answered the rest, each in order.
	open, answered []*asked
	// askers holds the path of the node that asked each question, by id.
	askers map[string]string
	// waits holds those that are not over, by address.
	waits map[string]waiting
	// wakes holds the address of each question that has been answered, and each wait that is over, in order.
	wakes []string
	woke  chan struct{}
}

// progress is a node or a call that is under way, and what the model calls within it have used.
type progress struct {
	path string
	// usage is nil if one did not report its own. A budget counts estimated, since unknown is not free.
	usage, estimated *model.Usage
}

type eventKey struct {
	step, eventType string
}

func fold(events []Event) *state {
	s := &state{
		summarizer: summarizer{byNode: map[string][]*AgentSummary{}}, spoke: map[string]bool{}, ledger: newLedger(),
		nodes: map[string]NodeState{}, usage: map[string]*model.Usage{}, unfinished: map[string]*progress{}, ends: map[string]nodeEnd{},
		recorded: map[eventKey]Event{}, items: items{keys: map[string][]eventKey{}}, turns: map[nodes.Site]int{},
		askers: map[string]string{}, waits: map[string]waiting{},
	}
	s.applyAll(events)
	return s
}

func (s *state) applyAll(events []Event) {
	for _, e := range events {
		s.apply(e)
	}
}

func (s *state) apply(e Event) {
	s.recorded[eventKey{e.Step, e.Type}] = e
	s.items.note(eventKey{e.Step, e.Type})
	s.size += int64(len(e.Data))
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
	case "item":
		s.applyItem(e)
	case "wait":
		s.applyWait(e)
	case "tool":
		s.applyTool(e)
	case "approval":
		s.applyQuestion(e)
	case string(nodes.ActModel), string(nodes.ActJudge):
		s.applyModel(nodes.Act(subject), e)
	case "history":
		s.spoke[e.Node] = s.spoke[e.Node] || e.Type == eventHistoryStored
	case "read":
		s.turns[counter(e.Node, nodes.ActRead)]++
		s.spend(e, &s.summarizer.time.Tools)
	case "effect":
		if s.ledger.apply(e, s.carrying()); e.Type == EffectIntended.event() {
			s.turns[counter(e.Node, nodes.ActWrite)]++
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
		clear(s.waits)
	case eventRunFinished:
		s.end = new(dataOf[runEnd](e))
		s.cutShort(func(string) bool { return true })
	}
}

func (s *state) applyNode(e Event) {
	switch e.Type {
	case eventNodeStarted:
		if s.begin(e); s.startedAt == nil {
			s.startedAt = &e.At
		}
	case eventNodeSkipped:
		s.nodes[e.Node] = NodeState{Status: Skipped}
	case eventNodeFinished, eventNodeFailed:
		s.ends[e.Step] = dataOf[nodeEnd](e)
		s.finish(e, s.ends[e.Step])
	}
}

func (s *state) applyTool(e Event) {
	switch e.Type {
	case eventToolStarted:
		s.begin(e)
	case eventToolFinished, eventToolRefused:
		if _, started := s.recorded[eventKey{e.Step, eventToolStarted}]; started {
			call := dataOf[toolCall](e)
			s.finish(e, nodeEnd{Result: call.Result, Error: call.Error})
		}
	}
}

func (s *state) begin(e Event) {
	s.nodes[e.Node] = NodeState{Status: Running}
	s.unfinished[e.Step] = &progress{path: e.Node, usage: model.NoUsage(), estimated: model.NoUsage()}
}

// finish ends a node or a tool's call.
func (s *state) finish(e Event, end nodeEnd) {
	node := NodeState{Status: Succeeded, Result: end.Result, Port: end.Port, Error: end.Error, Owner: end.Owner, Carried: s.carrying()}
	if end.Error != nil {
		node.Status = Failed
	} else if end.Owner != "" {
		node.Status = Superseded
	}
	s.nodes[e.Node] = node
	if delete(s.unfinished, e.Step); end.Error != nil {
		s.cutShort(func(step string) bool { return under(step, e.Step) })
	}
}

// cutShort ends the nodes, questions and waits that a failure around them has left with no use.
func (s *state) cutShort(within func(step string) bool) {
	for address, p := range s.unfinished {
		if within(address) {
			if delete(s.unfinished, address); s.nodes[p.path].Status == Running {
				s.nodes[p.path] = NodeState{Status: Cancelled}
			}
		}
	}
	s.open = slices.DeleteFunc(s.open, func(q *asked) bool { return within(q.step) })
	maps.DeleteFunc(s.waits, func(step string, _ waiting) bool { return within(step) })
}

func (s *state) applyModel(act nodes.Act, e Event) {
	ending := strings.TrimPrefix(e.Type, string(act))
	if ending != callResponded && ending != callRetried && ending != callFailed {
		return
	}
	s.turns[counter(e.Node, act)]++
	part := &s.summarizer.time.Model
	if act == nodes.ActJudge {
		part = &s.summarizer.time.Judge
	}
	if cost := s.spend(e, part); cost.Usage != nil || ending == callResponded {
		s.charge(e, cost)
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

// counter is the key under which a node's attempts are counted. Its reads and writes share one.
func counter(node string, act nodes.Act) nodes.Site {
	if act == nodes.ActWrite {
		act = nodes.ActRead
	}
	return nodes.Site{Node: node, Act: act}
}
