package runtime

import "tenon/nodes"

const (
	// defaultMaxEvents has room for 10,000 items of twenty nodes each, or 100,000 of two.
	defaultMaxEvents = 1_000_000
	// defaultMaxJournalMiB is what a server can be asked to load, as it does to diagnose or retry a run.
	defaultMaxJournalMiB = 2048
)

// An extent is how long a journal is, or may be.
type extent struct {
	events int
	bytes  int64
}

// reached is the error of a run whose journal has reached a limit, or nil.
func (journal extent) reached(limit extent) *nodes.Error {
	const advice = "the most that one may have; split the work over several runs"
	switch {
	case journal.events >= limit.events:
		return nodes.Errorf("too_many_events", "the run has reached %d events, %s", limit.events, advice)
	case journal.bytes >= limit.bytes:
		return nodes.Errorf("journal_too_large", "the run has recorded %d MiB, %s", limit.bytes>>20, advice)
	}
	return nil
}

// attend runs a node or an item in a goroutine of its own. If the run's journal is full, or the task panics outside its node's own
// code, it stops the run as a cancel does, so that the writes in flight are still recorded. The task then counts as suspended.
func (x *execution) attend(t *task, journal extent) {
	t.finished = false
	err := x.engine.guard(x.row.ID, func() error {
		if full := journal.reached(x.engine.maxJournal); full != nil {
			x.stop(runEnd{Status: Failed, Error: full})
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
