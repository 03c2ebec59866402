package runtime

import "time"

const (
	// A viewer is sent viewRate bytes of run objects a second, after a burst of viewBurst's worth. Each update has the
	// whole run, which grows with its items: one for every change would cost the square of their number.
	viewRate, viewBurst = 4 << 20, 4 * time.Second
	// entrySize is roughly that of an effect, or of a node without its result, and agentSize that of an agent's summary.
	entrySize, agentSize = 250, 750
)

// pace says when a viewer may have its next update.
type pace struct{ next time.Time }

// charge counts a run object that is being sent.
func (p *pace) charge(run *Run) {
	size := len(run.Input) + entrySize*(len(run.Nodes)+len(run.Effects)) + agentSize*len(run.Summary.Agents)
	for _, node := range run.Nodes {
		size += node.size()
	}
	if rested := time.Now().Add(-viewBurst); p.next.Before(rested) {
		p.next = rested
	}
	p.next = p.next.Add(time.Duration(size) * time.Second / viewRate)
}
