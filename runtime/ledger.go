package runtime

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// ledger is the part of a run's state that its effect events make.
type ledger struct {
	entries   []*entry
	byAddress map[string]*entry
	// within holds the writes under each address.
	within map[string][]*entry
	// These two hold the writes that a model chose.
	byAgent, byCall map[string][]*entry
}

// An entry is one write.
type entry struct {
	Effect
	address, digest string
	// chosen says that a model chose it.
	chosen bool
	// judged says that a person has answered the question that its last attempt raised.
	judged           bool
	request, receipt json.RawMessage
}

func newLedger() ledger {
	return ledger{byAddress: map[string]*entry{}, byAgent: map[string][]*entry{}, byCall: map[string][]*entry{}, within: map[string][]*entry{}}
}

const attemptMark = "/attempt/"

// attemptAt is the address of an action's nth attempt, from 1.
func attemptAt(address string, n int) string { return fmt.Sprint(address, attemptMark, n) }

// actionOf returns the address of the action whose attempt a step is, or is under. Any other step is its own.
func actionOf(step string) string {
	if at := strings.LastIndex(step, attemptMark); at >= 0 {
		return step[:at]
	}
	return step
}

func (l *ledger) apply(e Event, carried bool) {
	address := actionOf(e.Step)
	write := l.byAddress[address]
	if write == nil {
		first := dataOf[intent](e)
		write = &entry{
			Effect:  Effect{Node: e.Node, Channel: first.Channel, Owner: first.Owner, Destination: first.Destination, Key: first.Key, Carried: carried},
			address: address, digest: first.Digest, request: first.Request, chosen: first.Agent != "",
		}
		if l.entries, l.byAddress[address] = append(l.entries, write), write; first.Agent != "" {
			l.byAgent[first.Agent] = append(l.byAgent[first.Agent], write)
		}
		for _, call := range first.Calls {
			l.byCall[call] = append(l.byCall[call], write)
		}
		for outer := range around(address) {
			l.within[outer] = append(l.within[outer], write)
		}
	}
	switch write.Status = EffectStatus(strings.TrimPrefix(e.Type, "effect.")); write.Status {
	case EffectIntended:
		write.Attempts, write.judged = write.Attempts+1, false
	case EffectSuperseded:
	case EffectPreviewed:
		write.receipt, write.Preview = dataOf[outcome](e).Receipt, write.request
	default:
		end := dataOf[outcome](e)
		write.receipt, write.Error = end.Receipt, end.Error
	}
}

// reached reports whether a write within an address was delivered, or may have been.
func (l *ledger) reached(address string) bool {
	return slices.ContainsFunc(l.within[address], (*entry).reached)
}

func (w *entry) reached() bool { return w.Status != EffectFailed }

// effects returns the ledger as a run shows it. A failed write frees its channel,
// so its owner is whichever node then delivered there.
func (l *ledger) effects() []Effect {
	effects, next := make([]Effect, len(l.entries)), map[string]string{}
	for i := len(effects) - 1; i >= 0; i-- {
		effect := l.entries[i].Effect
		if effect.Status == EffectDelivered {
			next[effect.Channel] = effect.Node
		} else if effect.Status == EffectFailed && next[effect.Channel] != "" {
			effect.Owner = next[effect.Channel]
		}
		effects[i] = effect
	}
	return effects
}
