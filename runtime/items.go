package runtime

import (
	"slices"
)

// How much a run shows of the nodes in its finished items. Failed items have as much again. The journal has them all.
const maxShownNodes, maxShownSize = 1000, 8 << 20

// items is what lets a run forget each item and turn once it has ended, so that memory does not grow with what they fetch.
type items struct {
	// keys holds the events of each unfinished item, by its address.
	keys              map[string][]eventKey
	succeeded, failed shown
}

type shown struct{ nodes, size int }

func (i *items) note(key eventKey) {
	if item := itemOf(key.step); item != "" {
		i.keys[item] = append(i.keys[item], key)
	}
}

// applyItem drops what only a replay of the item would have read. Its own event stands for all that.
func (s *state) applyItem(e Event) {
	within := func(step string) bool { return under(step, e.Step) }
	budget := &s.items.succeeded
	if e.Type == eventItemFailed {
		budget = &s.items.failed
		s.cutShort(within)
	}
	show := budget.nodes < maxShownNodes && budget.size < maxShownSize
	for _, key := range s.items.keys[e.Step] {
		if key.eventType == eventNodeStarted || key.eventType == eventNodeSkipped || key.eventType == eventToolStarted {
			if path := s.recorded[key].Node; show {
				budget.nodes, budget.size = budget.nodes+1, budget.size+s.nodes[path].size()
			} else {
				s.hide(path, e.Node)
			}
		}
		delete(s.recorded, key)
		delete(s.ends, key.step)
	}
	delete(s.items.keys, e.Step)
	s.answered = slices.DeleteFunc(s.answered, func(q *asked) bool { return within(q.step) })
	for _, write := range s.ledger.within[e.Step] {
		write.request, write.receipt = nil, nil
	}
}

// hide leaves a node out of the run object. What it used counts as its owner's.
func (s *state) hide(path, owner string) {
	if usage, charged := s.usage[path]; charged {
		s.addUsage(owner, usage)
	}
	delete(s.nodes, path)
	delete(s.usage, path)
}

func (n NodeState) size() int {
	if n.Error != nil {
		return len(n.Error.Message) + len(n.Error.Details)
	}
	return len(n.Result)
}
