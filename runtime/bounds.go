package runtime

import "tenon/nodes"

// defaultMaxEvents has room for 10,000 items of twenty nodes each, or 100,000 of two.
const defaultMaxEvents = 1_000_000

// attend runs a node or an item in a goroutine of its own. If the run has too many events, or the task panics outside its node's own
// code, it stops the run as a cancel does, so that the writes in flight are still recorded. The task then counts as suspended.
func (x *execution) attend(t *task, events int) {
	t.finished = false
	err := x.engine.guard(x.row.ID, func() error {
		if limit := x.engine.maxEvents; events >= limit {
			x.stop(runEnd{Status: Failed, Error: nodes.Errorf("too_many_events", "the run has reached %d events, the most that one may have; split the work over several runs", limit)})
		} else {
			t.finished = t.run()
		}
		return nil
	})
	if err == nil {
		return
	}
	if x.engine.guard(x.row.ID, func() error { x.stop(condemned()); return nil }) != nil {
		x.journal.abandon(err) // Its state in memory is past use, so it is failed from what is stored.
	}
}

func condemned() runEnd {
	return runEnd{Status: Failed, Error: nodes.Errorf("internal", "Tenon cannot go on with this run; its log has the cause")}
}
