package runtime

import (
	"slices"
	"strings"

	"tenon/graph"
)

// carry chooses the events of a failed run that its retry, on the same input, starts from.
// A node that is unchanged, with all that is upstream, keeps its result and effects. One that failed
// on an outside call keeps what came before that call. To replay, either is just a journal cut short.
func carry(events []Event, st *state, old, plan *graph.Plan) (carried []Event) {
	// until holds, for each step that keeps anything, the seq before which it does.
	until, settled := map[string]int{}, map[*graph.Node]bool{}
	for _, n := range plan.Steps {
		if !n.SameAs(old.Nodes[n.ID]) || slices.ContainsFunc(n.In, func(e *graph.Edge) bool { return !settled[e.From] }) {
			continue
		}
		switch status := st.nodes[n.ID].Status; {
		case status == Skipped:
			settled[n] = true
		case status == Succeeded || status == Superseded || status == Failed && n.Handles() && actedOn(st, old, old.Nodes[n.ID]):
			settled[n], until[n.ID] = true, len(events)+1
		case status == Failed:
			if m := lastMishap(events, st.nodes[n.ID].Error); m != nil {
				until[n.ID] = events[slices.IndexFunc(events, func(e Event) bool { return under(e.Step, m.call) })].Seq
			}
		}
	}
	for _, e := range events {
		step, _, _ := strings.Cut(e.Step, "/")
		// The retry is a turn of its own, so a node that converses is replayed, and says its part again.
		saysAgain := e.Type == eventHistoryStored || e.Type == eventNodeFinished && st.spoke[e.Node]
		if e.Seq < until[step] && !saysAgain {
			e.Seq = 0
			carried = append(carried, e)
		}
	}
	return carried
}

// actedOn reports whether a write went out after a node. Its failure, though handled, then stands.
func actedOn(st *state, plan *graph.Plan, n *graph.Node) bool {
	return slices.ContainsFunc(plan.Steps, func(later *graph.Node) bool { return later.Follows(n) && st.ledger.reached(later.ID) })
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
