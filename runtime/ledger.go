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
	// These two hold the writes that a model chose.
	byAgent, byDestination map[string][]*entry
}

// An entry is one write.
type entry struct {
	Effect
	address, digest  string
	request, receipt json.RawMessage
}

func newLedger() ledger {
	return ledger{byAddress: map[string]*entry{}, byAgent: map[string][]*entry{}, byDestination: map[string][]*entry{}}
}

const attemptMark = "/attempt/"

// attemptAt is the address of an action's nth attempt, from 1.
func attemptAt(address string, n int) string { return fmt.Sprint(address, attemptMark, n) }

func (l *ledger) apply(e Event, carried bool) {
	address := e.Step
	if at := strings.LastIndex(address, attemptMark); at >= 0 {
		address = address[:at]
	}
	write := l.byAddress[address]
	if write == nil {
		first := dataOf[intent](e)
		write = &entry{
			Effect:  Effect{Node: e.Node, Channel: first.Channel, Owner: first.Owner, Destination: first.Destination, Key: first.Key, Carried: carried},
			address: address, digest: first.Digest, request: first.Request,
		}
		if l.entries, l.byAddress[address] = append(l.entries, write), write; first.Agent != "" {
			l.byAgent[first.Agent] = append(l.byAgent[first.Agent], write)
			l.byDestination[first.Destination] = append(l.byDestination[first.Destination], write)
		}
	}
	switch write.Status = EffectStatus(strings.TrimPrefix(e.Type, "effect.")); write.Status {
	case EffectIntended:
		write.Attempts++
	case EffectSuperseded:
	default:
		end := dataOf[outcome](e)
		write.receipt, write.Error = end.Receipt, end.Error
	}
}

// reached reports whether a write within an address was delivered, or may have been.
func (l *ledger) reached(address string) bool {
	return slices.ContainsFunc(l.entries, func(write *entry) bool { return write.Status != EffectFailed && under(write.address, address) })
}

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
