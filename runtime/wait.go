package runtime

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

const (
	// shortWait is slept through, since giving a run up and taking it back would make it much longer.
	shortWait = 5 * time.Second
	// alarmPause keeps an alarm whose work failed from ringing without a break.
	alarmPause = 100 * time.Millisecond
)

func (s *step) Wait(ctx context.Context, address string, until time.Time) error {
	at := s.at(address)
	if _, over := s.x.journal.find(at, eventWaitFinished); over {
		return nil
	}
	until = dataOf[waitStarted](s.record(eventWaitStarted, at, waitStarted{Until: until.UTC().Truncate(time.Microsecond), Agents: s.agents()})).Until
	if until.Sub(s.x.world.Now()) > shortWait {
		return s.suspend()
	}
	if s.x.rehearsed() && s.chooser() == nil && until.After(s.x.world.Now()) { // In a tool, it counts towards the agent's time.
		s.x.naps = append(s.x.naps, at)
		return nodes.ErrSuspended
	}
	if err := s.sleepUntil(ctx, until); err != nil {
		return err
	}
	s.record(eventWaitFinished, at, nil)
	return nil
}

// suspend leaves a node until its question is answered, or its time has come.
func (s *step) suspend() error {
	s.x.setAlarm()
	_ = s.flush() // So that people see it while other branches run. The node is suspended either way.
	return nodes.ErrSuspended
}

// nextDue returns when the first wait ends or approval expires, or nil.
func (s *state) nextDue() *time.Time {
	first := s.nextWaitEnds()
	for _, q := range s.open {
		if q.ExpiresAt != nil && (first == nil || q.ExpiresAt.Before(*first)) {
			first = q.ExpiresAt
		}
	}
	return first
}

func (s *state) nextWaitEnds() (first *time.Time) {
	for _, w := range s.waits {
		if first == nil || w.Until.Before(*first) {
			first = &w.Until
		}
	}
	return first
}

// setAlarm sees to it that what comes due is not left until the run's other branches rest.
func (x *execution) setAlarm() {
	x.journal.read(func(s *state) {
		if due := s.nextDue(); due != nil && x.ctx.Err() == nil && !x.rehearsed() {
			x.alarm.Reset(max(due.Sub(x.world.Now()), alarmPause))
		}
	})
}

// ring ends the waits and the approvals whose time has come.
func (x *execution) ring() {
	var waits map[string]waiting
	x.journal.read(func(s *state) { waits = maps.Clone(s.waits) })
	earlier := func(a, b string) int { return cmp.Or(waits[a].Until.Compare(waits[b].Until), cmp.Compare(a, b)) }
	for _, step := range slices.SortedFunc(maps.Keys(waits), earlier) {
		if w, now := waits[step], x.world.Now(); !now.Before(w.Until) {
			x.journal.recordIf(func(s *state) bool { return s.waits[step].node != "" }, newEvent(eventWaitFinished, w.node, step, now, nil))
		}
	}
	_ = x.expire() // The alarm rings again, and the run cannot wait until it has worked.
}

// expire rejects the approvals that have run out of time. It goes through the
// inbox, so that a person's decision at the same moment wins or gets 409.
func (x *execution) expire() error {
	var expired []string
	x.journal.read(func(s *state) {
		for _, q := range s.open {
			if q.ExpiresAt != nil && !x.world.Now().Before(*q.ExpiresAt) {
				expired = append(expired, q.ID)
			}
		}
	})
	for _, id := range expired {
		expiry := answer{Decision: Decision{ID: id, Decision: Reject}, Expired: true}
		err := x.engine.store.Post(context.Background(), x.row.ID, id, graph.JSON(expiry), false)
		if err != nil && !errors.Is(err, store.ErrConflict) && !errors.Is(err, store.ErrStopped) {
			return err
		}
	}
	return nil
}

// wait gives the run up until someone answers, or something comes due.
func (x *execution) wait() error {
	if err := x.expire(); err != nil {
		return err
	}
	c, ids := store.Commit{Status: string(Waiting)}, []string{}
	x.journal.read(func(s *state) {
		c.WakeAt = s.nextDue()
		for _, q := range s.open {
			ids = append(ids, q.ID)
		}
	})
	return x.leave(c, newEvent(eventRunWaiting, "", "", x.world.Now(), runWaiting{Pending: ids}))
}
