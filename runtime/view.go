package runtime

import (
	"maps"
	"slices"

	"tenon/store"
)

func summarize(row store.Run) RunSummary {
	return RunSummary{
		ID: row.ID, Graph: row.Graph, Version: row.Version, Status: Status(row.Status), Scripted: row.Script != nil,
		User: row.User, Conversation: row.Conversation, CreatedAt: row.CreatedAt, FinishedAt: row.FinishedAt,
	}
}

// view makes the run object. A question is no longer pending once its answer is in
// the inbox, though the run's holder may not have read it yet.
func (s *state) view(row store.Run, inbox []store.Message) *Run {
	run := &Run{
		RunSummary: summarize(row), StartedAt: s.startedAt, Input: s.input,
		Nodes: maps.Clone(s.nodes), Effects: s.ledger.effects(), Pending: []Pending{},
	}
	if s.usage != nil {
		run.Usage = new(*s.usage)
	}
	if s.end != nil {
		run.Output, run.Error = s.end.Output, s.end.Error
	}
	for _, q := range s.open {
		if row.Stopped || slices.ContainsFunc(inbox, func(m store.Message) bool { return m.Key == q.ID }) {
			continue
		}
		run.Pending = append(run.Pending, q.Pending)
		if run.Nodes[q.Node] = (NodeState{Status: Waiting}); q.Agent != "" {
			run.Nodes[q.Agent] = NodeState{Status: Waiting}
		}
	}
	return run
}
