package runtime

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// supersede passes on the receipt of a paired tool that has delivered. Then this node sends nothing.
func (p *performance) supersede() (receipt json.RawMessage, superseded bool) {
	p.x.journal.read(func(s *state) {
		for _, pair := range p.node.Pairs {
			for _, write := range s.ledger.byAgent[pair.Agent.ID] {
				if write.Node == pair.Tool.ID && write.Status == EffectDelivered {
					receipt, superseded, p.owner = write.receipt, true, write.Node
				}
			}
		}
	})
	if superseded {
		p.record(EffectSuperseded.event(), p.id, intent{Channel: p.node.Shape.Write.Channel(), Owner: p.owner})
	}
	return receipt, superseded
}

// rival says why this write might repeat or overrule a tool's, or returns "".
// It catches at run time what compiling cannot see.
func (p *performance) rival() (reason string) {
	p.x.journal.read(func(s *state) {
		if reason = p.pairedRival(s); reason == "" && p.node.Shape.Output != "" && p.node.Shape.Write.Name == "" {
			reason = p.renderedRival(s)
		}
	})
	return reason
}

func (p *performance) pairedRival(s *state) string {
	for _, pair := range p.node.Pairs {
		agent, tool := pair.Agent.ID, pair.Tool.ID
		if slices.ContainsFunc(s.ledger.byAgent[agent], func(w *entry) bool { return w.Node == tool && w.Status == EffectInDoubt }) {
			return fmt.Sprintf("%s, on the same channel, is in doubt and may already have delivered.", tool)
		}
		for _, q := range slices.Backward(s.answered) {
			if q.Node == tool && slices.Contains(q.Agents, agent) && q.answer.Decision.Decision == Reject {
				return fmt.Sprintf("%s, on the same channel, was not approved: %s", tool, q.answer.rejection())
			}
		}
	}
	return ""
}

func (p *performance) renderedRival(s *state) string {
	for _, write := range s.ledger.byDestination[p.request.Destination] {
		// The first part of a write's address is the step that it happened under, however deep.
		agent, _, _ := strings.Cut(write.address, "/")
		if write.Status == EffectFailed || p.plan.Nodes[agent] == nil || !p.node.Follows(p.plan.Nodes[agent]) {
			continue
		}
		did := "has already delivered"
		if write.Status != EffectDelivered {
			did = "may already have delivered"
		}
		return fmt.Sprintf("%s's tool %s %s to the same destination. If both are meant to send, give %s a channel name.", agent, write.Node, did, p.node.ID)
	}
	return ""
}

// repeats reports whether this agent has made this very request before, and it has one of these statuses.
func (p *performance) repeats(statuses ...EffectStatus) (found bool) {
	if !p.chosenOnce() {
		return false
	}
	digest := p.digest()
	p.x.journal.read(func(s *state) {
		found = slices.ContainsFunc(s.ledger.byAgent[p.agent()], func(w *entry) bool {
			return w.digest == digest && w.address != p.id && slices.Contains(statuses, w.Status)
		})
	})
	return found
}
