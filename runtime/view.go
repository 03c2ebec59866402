package runtime

import (
	"maps"
	"slices"

	"tenon/nodes/model"
	"tenon/store"
)

func summarize(row store.Run) RunSummary {
	return RunSummary{
		ID: row.ID, Graph: row.Graph, Version: row.Version, Status: Status(row.Status), Scripted: row.Script != nil, Trial: markOf(row),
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
		run.showWaiting(q.Node, q.Agents)
	}
	if !row.Stopped {
		run.WakesAt = s.nextWaitEnds()
		for _, w := range s.waits {
			run.showWaiting(w.node, w.Agents)
		}
	}
	for path, usage := range s.usage {
		node := run.Nodes[path]
		node.Usage, run.Usage = usage, run.Usage.Plus(usage)
		run.Nodes[path] = node
	}
	s.started.Trial.show(run)
	return run
}

// showWaiting marks a node and the agents that called it. Those around it wait too, once nothing else in them runs.
func (r *Run) showWaiting(path string, agents []string) {
	for _, waits := range append([]string{path}, agents...) {
		r.Nodes[waits] = NodeState{Status: Waiting}
	}
	for outer := range around(path) {
		if r.Status == Waiting && r.Nodes[outer].Status == Running {
			r.Nodes[outer] = NodeState{Status: Waiting}
		}
	}
}
