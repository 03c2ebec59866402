package store

import (
	"testing"
	"time"
)

func TestOneWorkerClaimsARun(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, queued)
		winner(t, race(10, func(int) error { return errOf(s.Claim(t.Context(), id, nil, time.Hour)) }), ErrConflict)
		equal(t, must(s.Run(t.Context(), id)), Run{ID: id, Graph: "g", Status: running, Epoch: 1, CreatedAt: noon})
	})
}

func TestOnlyItsOwnWakeUpClaimsAWaitingRun(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, running)
		wake := noon.Add(123456789).In(time.FixedZone("", -5*3600))
		is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Status: waiting, WakeAt: &wake}), nil)

		is(t, errOf(s.Claim(t.Context(), id, nil, time.Hour)), ErrConflict)
		is(t, errOf(s.Claim(t.Context(), id, &noon, time.Hour)), ErrConflict)
		run := must(s.Claim(t.Context(), id, &wake, time.Hour))
		equal(t, run.Epoch, 2)
		equal(t, run.WakeAt, nil)
	})
}

func TestOnlyAnExpiredLeaseIsRequeued(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		renewed, stale, own := newRun(t, s, running), newRun(t, s, running), newRun(t, s, running)
		waits, overdue := newRun(t, s, running), newRun(t, s, running)
		for id, wake := range map[string]time.Duration{waits: time.Hour, overdue: -time.Minute} {
			is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Status: waiting, WakeAt: new(time.Now().Add(wake).In(time.FixedZone("", -9*3600)))}), nil)
		}
		equal(t, must(s.Renew(t.Context(), map[string]int{renewed: 1}, time.Hour)), []Run{{ID: renewed, Epoch: 1, Status: running}})
		equal(t, must(s.Renew(t.Context(), map[string]int{stale: 7}, time.Hour)), []Run{{ID: stale, Epoch: 1, Status: running}})

		is(t, s.RequeueLapsed(t.Context(), map[string]int{own: 1, stale: 7}), nil)
		for id, want := range map[string]string{renewed: running, stale: queued, own: running, waits: waiting, overdue: queued} {
			equal(t, statusOf(t, s, id), want)
		}
	})
}

func TestRecoveryRacingAFinishLeavesSucceeded(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		for range 30 {
			id := newRun(t, s, running)
			errs := race(2, func(i int) error {
				if i == 0 {
					return s.RequeueLapsed(t.Context(), nil)
				}
				return s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Status: "succeeded", Events: numbered(1, 1), At: later})
			})
			is(t, errs[0], nil)
			if errs[1] == nil {
				equal(t, statusOf(t, s, id), "succeeded")
			} else {
				is(t, errs[1], ErrFenced)
				equal(t, statusOf(t, s, id), queued)
				equal(t, len(journalOf(t, s, id)), 0)
			}
		}
	})
}
