package runtime

import (
	"encoding/json"
	"fmt"
	"slices"

	"tenon/graph"
)

// supersede passes on the receipt of a paired tool that has delivered. Then this node sends nothing.
func (p *performance) supersede() (receipt json.RawMessage, superseded bool) {
	p.x.journal.read(func(s *state) {
		for _, pair := range p.node.Pairs {
			if write := p.paired(s, pair, p.x.done()); write != nil {
				receipt, superseded, p.owner = write.receipt, true, write.Node
			}
		}
	})
	if superseded {
		p.record(EffectSuperseded.event(), p.id, intent{Channel: p.policy.Write.Channel(), Owner: p.owner})
	}
	return receipt, superseded
}

// paired returns the last write of a pair's tool that has this status, or nil.
func (p *performance) paired(s *state, pair graph.Pair, status EffectStatus) *entry {
	for _, write := range slices.Backward(s.ledger.byAgent[p.prefix+pair.Agent.ID]) {
		if write.Node == p.pathPrefix+pair.Tool.ID && write.Channel == pair.Channel && write.Status == status {
			return write
		}
	}
	return nil
}

// rival says why this write might repeat or overrule a tool's, or returns "".
// It catches at run time what compiling cannot see.
func (p *performance) rival() (reason string) {
	p.x.journal.read(func(s *state) {
		if reason = p.pairedRival(s); reason == "" && p.node.Shape.Output != "" {
			reason = p.renderedRival(s)
		}
	})
	return reason
}

func (p *performance) pairedRival(s *state) string {
	for _, pair := range p.node.Pairs {
		agent, tool := p.prefix+pair.Agent.ID, p.pathPrefix+pair.Tool.ID
		if p.paired(s, pair, EffectInDoubt) != nil {
			return fmt.Sprintf("%s, on the same channel, is in doubt and may already have delivered.", tool)
		}
		for _, q := range slices.Backward(s.answered) {
			paired := q.Node == tool && (q.Member == "" || q.Channel == pair.Channel)
			if paired && under(q.step, agent) && q.answer.Decision.Decision == Reject {
				return fmt.Sprintf("%s, on the same channel, was not approved: %s", tool, q.answer.rejection())
			}
		}
	}
	return ""
}

// renderedRival looks at what models chose upstream: of this node, and of each node that it is inside.
func (p *performance) renderedRival(s *state) string {
	name := p.policy.Write.Name
	for at := p.step; at != nil; at = at.parent {
		for _, upstream := range at.plan.Steps {
			if !upstream.Writes || !at.node.Follows(upstream) {
				continue
			}
			for _, write := range s.ledger.within[at.prefix+upstream.ID] {
				same := name == "" && write.Destination == p.request.Destination || name != "" && write.Channel == name
				if !same || !write.chosen || !write.reached() {
					continue
				}
				did := "has already delivered"
				if write.Status != p.x.done() {
					did = "may already have delivered"
				}
				where, fix := "to the same destination", "a channel name"
				if name != "" {
					where, fix = "on the same channel", "another channel name"
				}
				return fmt.Sprintf("%s%s's tool %s %s %s. If both are meant to send, give %s %s.", at.pathPrefix, upstream.ID, write.Node, did, where, p.path, fix)
			}
		}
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
		found = slices.ContainsFunc(s.ledger.byAgent[p.caller.identity()], func(w *entry) bool {
			return w.digest == digest && w.address != p.id && slices.Contains(statuses, w.Status)
		})
	})
	return found
}
