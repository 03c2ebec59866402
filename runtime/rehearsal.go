package runtime

import (
	"slices"
	"time"

	"tenon/nodes"
)

// A Rehearsal is a World that must see a run go the same way each time, and that may crash it.
// Its tasks take turns, and its clock is not the real one.
type Rehearsal interface {
	// Alias stands for the run's id in its expressions, and in the names made from that, such as a write's key.
	Alias() string
	// Commit is given each commit of the run's holder to make. To crash the holder, it returns store.ErrFenced.
	Commit(events []Event, commit func() error) error
}

// Interrupted is what a write is left with if its holder crashed before it recorded a reply.
func Interrupted() *nodes.Error { return interrupted() }

func (x *execution) rehearsed() bool { return x.journal.rehearsal != nil }

// watchClock stands in for the alarm, which goes by the real clock.
func (x *execution) watchClock() {
	if !x.rehearsed() || x.ctx.Err() != nil {
		return
	}
	x.journal.read(func(s *state) {
		if due := s.nextDue(); due != nil && !x.world.Now().Before(*due) {
			x.poke()
		}
	})
}

// nap sleeps until the first short wait ends, and reports false if there is none. Had each node
// slept in its turn, the waits of parallel branches would add up, and end in the order that they began.
func (x *execution) nap() bool {
	var ends []time.Time
	x.journal.read(func(s *state) {
		x.naps = slices.DeleteFunc(x.naps, func(at string) bool { return s.waits[at].node == "" })
		for _, at := range x.naps {
			ends = append(ends, s.waits[at].Until)
		}
	})
	if len(ends) == 0 || x.ctx.Err() != nil {
		return false
	}
	_ = x.world.Sleep(x.ctx, slices.MinFunc(ends, time.Time.Compare).Sub(x.world.Now())) // It fails only as ctx does.
	x.ring()
	return true
}

// Seed implements nodes.Step.
func (s *step) Seed() string {
	if !s.x.rehearsed() {
		return ""
	}
	return s.x.name(s.address)
}
