package runtime

import (
	"maps"
	"slices"

	"tenon/nodes/model"
	"tenon/store"
)

func summarize(row store.Run) RunSummary {
	return RunSummary{
		ID: row.ID, Graph: row.Graph, Version: row.Version, Status: Status(row.Status), Scripted: row.Script != nil,
		User: row.User, Conversation: row.Conversation, RetryOf: row.RetryOf, CreatedAt: row.CreatedAt, FinishedAt: row.FinishedAt,
	}
}

// view makes the run object. A question is no longer pending once its answer is in
// the inbox, though the run's holder may not have read it yet.
func (s *state) view(row store.Run, inbox []store.Message) *Run {
	run := &Run{
		RunSummary: summarize(row), StartedAt: s.startedAt, Input: s.started.Input, Handoff: s.started.Handoff, Usage: model.NoUsage(),
		Nodes: maps.Clone(s.nodes), Effects: s.ledger.effects(), Pending: []Pending{},
	}
	run.Summary = s.summarizer.summary(s.end != nil)
	if s.end != nil {
		run.Output, run.Error = s.end.Output, s.end.Error
	}
	for _, q := range s.open {
		if row.Stopped || slices.ContainsFunc(inbox, func(m store.Message) bool { return m.Key == q.ID }) {
			continue
		}
		run.Pending = append(run.Pending, q.Pending)
		for _, path := range append([]string{q.Node}, q.Agents...) {
			run.Nodes[path] = NodeState{Status: Waiting}
		}
	}
	charged := map[string]bool{}
	for _, c := range s.charges {
		if c.carried {
			continue
		}
		node := run.Nodes[c.node]
		if !charged[c.node] {
			charged[c.node], node.Usage = true, model.NoUsage()
		}
		node.Usage, run.Usage = node.Usage.Plus(c.usage), run.Usage.Plus(c.usage)
		run.Nodes[c.node] = node
	}
	return run
}
