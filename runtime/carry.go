package runtime

import (
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
)

// carry chooses the events of a failed run that its retry, on the same input, starts from.
// A node that is unchanged, with all that is upstream, keeps its result and effects. One that failed
// on an outside call keeps what came before that call. To replay, either is just a journal cut short.
func carry(events []Event, st *state, old, plan *graph.Plan) (carried []Event) {
	c := carrier{st: st, kept: map[int]bool{}}
	c.scope("", events, old, plan)
	for _, e := range events {
		// The retry is a turn of its own, so a node that converses is replayed, and says its part again.
		saysAgain := e.Type == eventHistoryStored || e.Type == eventNodeFinished && st.spoke[e.Node]
		if c.kept[e.Seq] && !saysAgain {
			e.Seq = 0
			carried = append(carried, e)
		}
	}
	return carried
}

type carrier struct {
	st *state
	// kept holds the seq of each event that is carried.
	kept map[int]bool
}

func (c carrier) keep(events []Event) {
	for _, e := range events {
		c.kept[e.Seq] = true
	}
}

// scope chooses among the events of one scope, whose addresses start with prefix.
func (c carrier) scope(prefix string, events []Event, old, plan *graph.Plan) {
	byNode, settled := group(events, prefix, "/["), map[*graph.Node]bool{}
	for _, n := range plan.Steps {
		address, before := prefix+n.ID, old.Nodes[n.ID]
		own := byNode[address]
		if own == nil || !n.SameAs(before) || slices.ContainsFunc(n.In, func(e *graph.Edge) bool { return !settled[e.From] }) {
			continue
		}
		end, failure := endIn(own, address)
		switch {
		case end == eventNodeSkipped:
			settled[n] = true
		case end == eventNodeFinished || failure != nil && n.Handles() && c.actedOn(prefix, before):
			settled[n] = true
			c.keep(own)
		case n.Inner != nil && (failure == nil || failure.Node != address): // It did not end, or failed for a node within.
			c.inner(address, own, before, n)
		case failure != nil:
			if m := lastMishap(own, failure); m != nil {
				c.keep(own[:slices.IndexFunc(own, func(e Event) bool { return under(e.Step, m.call) })])
			}
		}
	}
}

// inner keeps the start of a node that has a body or calls a graph, and what had gone well within it.
func (c carrier) inner(address string, own []Event, old, n *graph.Node) {
	if c.keep(own[:1]); n.Shape.Calls != "" {
		c.scope(address+"/", own, old.Inner, n.Inner)
		return
	}
	for item, events := range group(own, address, "/") {
		if end, _ := endIn(events, item); end == eventItemFinished {
			c.keep(events)
		} else if item != address {
			c.scope(item+"/", events, old.Inner, n.Inner)
		}
	}
}

// group sorts the events whose steps start with prefix by their step up to the next separator.
func group(events []Event, prefix, separators string) map[string][]Event {
	groups := map[string][]Event{}
	for _, e := range events {
		if rest, ok := strings.CutPrefix(e.Step, prefix); ok {
			address := e.Step
			if i := strings.IndexAny(rest, separators); i >= 0 {
				address = e.Step[:len(prefix)+i]
			}
			groups[address] = append(groups[address], e)
		}
	}
	return groups
}

// endIn returns the type of the last event at a node's or an item's own address, and its error if it is a node's failure.
func endIn(events []Event, address string) (eventType string, failure *nodes.Error) {
	for _, e := range slices.Backward(events) {
		if e.Step == address && e.Type == eventNodeFailed {
			return e.Type, dataOf[nodeEnd](e).Error
		}
		if e.Step == address {
			return e.Type, nil
		}
	}
	return "", nil
}

// actedOn reports whether a write went out after a node. Its failure, though handled, then stands.
func (c carrier) actedOn(prefix string, n *graph.Node) bool {
	return slices.ContainsFunc(n.Plan.Steps, func(later *graph.Node) bool { return later.Follows(n) && c.st.ledger.reached(prefix+later.ID) })
}

// leftBehind lists the chain's writes that a retry's own could repeat: those in doubt, and those delivered and not carried.
func leftBehind(runID string, st, carried *state) []EarlierEffect {
	earlier := []EarlierEffect{}
	if st.started.Handoff != nil {
		earlier = append(earlier, st.started.Handoff.Earlier...)
	}
	for _, write := range st.ledger.entries {
		kept := carried.ledger.byAddress[write.address] != nil
		effect := EarlierEffect{Effect: write.Effect, Run: runID, Step: write.address, Digest: write.digest}
		listed := write.Carried && slices.ContainsFunc(earlier, func(other EarlierEffect) bool { return other.Key == write.Key })
		if !listed && (write.Status == EffectInDoubt || write.Status == EffectDelivered && !kept) {
			earlier = append(earlier, effect)
		}
	}
	return earlier
}
