package runtime

import (
	"maps"
	"slices"

	"tenon/nodes"
)

// A claim is a key that add_if_new found new. A retry that runs the node anew must find it new again,
// or it would skip the work that the key stands for, and succeed.
type claim struct {
	// Token names the add that stored the value. It is stored with it, so it is gone once the key is set or deleted.
	Token string `json:"claim,omitempty"`
}

// stateChanged is the data of state.changed. It has a claim if an add found the key new.
type stateChanged struct {
	stateUsed
	claim
}

// storedState is the memory that holds a key's value.
type storedState struct {
	nodes.Memory
	claim
}

// claimTaken is the data of the state.read with which one step of a retry gets a claim.
type claimTaken struct {
	stateChanged
	By string `json:"by"`
}

// claimAt is where a retry's journal has the state.changed that made a claim. No node's id has a colon.
func claimAt(scope nodes.Scope, key string) string { return "claim:" + digest(string(scope), key)[:32] }

// keptClaims returns the event of each claim of a run's chain that its retry can take again. That leaves out those
// that are carried over, and those of an item that went well and made a write, whose work is done.
func keptClaims(events []Event, st *state, carried []Event) (kept []Event) {
	finished, held := map[string]bool{}, map[string]bool{}
	for _, e := range events {
		if e.Type == eventItemFinished {
			finished[e.Step] = true
		}
	}
	for _, e := range carried {
		if e.Type == eventStateChanged {
			held[e.Step] = true
		}
	}
	claims := map[string]Event{}
	for _, e := range events {
		if e.Type != eventStateChanged {
			continue
		}
		change, item := dataOf[stateChanged](e), itemOf(e.Step)
		switch at := claimAt(change.Scope, change.Key); {
		case change.Token == "":
		case held[e.Step] || finished[item] && st.ledger.reached(item):
			delete(claims, at)
		default:
			e.Seq, e.Step = 0, at
			claims[at] = e
		}
	}
	for _, at := range slices.Sorted(maps.Keys(claims)) {
		kept = append(kept, claims[at])
	}
	return kept
}

// takeClaim returns the claim that this retry was handed for a key, if the step at this address is the first to ask.
func (s *step) takeClaim(address string, access nodes.StateAccess) claim {
	at := claimAt(access.Scope, access.Key)
	kept, ok := s.x.journal.find(at, eventStateChanged)
	if !ok {
		return claim{}
	}
	taken := dataOf[claimTaken](s.record(eventStateRead, at, claimTaken{dataOf[stateChanged](kept), address}))
	if taken.By != address {
		return claim{}
	}
	return taken.claim
}
