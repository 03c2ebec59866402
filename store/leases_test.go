package store

import (
	"testing"
	"time"
)

func TestOneWorkerClaimsARun(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, queued)
		winner(t, race(10, func(int) error { return errOf(s.Claim(t.Context(), id, nil, later)) }), ErrConflict)
		equal(t, must(s.Run(t.Context(), id)), Run{ID: id, Graph: "g", Status: running, Epoch: 1, LeaseUntil: &later, CreatedAt: noon})
	})
}

func TestOnlyItsOwnWakeUpClaimsAWaitingRun(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, running)
		wake := noon.Add(123456789).In(time.FixedZone("", -5*3600))
		is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Status: waiting, WakeAt: &wake}), nil)

		is(t, errOf(s.Claim(t.Context(), id, nil, later)), ErrConflict)
		is(t, errOf(s.Claim(t.Context(), id, &noon, later)), ErrConflict)
		run := must(s.Claim(t.Context(), id, &wake, later))
		equal(t, run.Epoch, 2)
		equal(t, run.WakeAt, nil)
	})
}

func TestOnlyAnExpiredLeaseIsRequeued(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		renewed, stale, waits := newRun(t, s, running), newRun(t, s, running), newRun(t, s, waiting)
		is(t, s.Renew(t.Context(), map[string]int{renewed: 1, stale: 7}, later), nil)

		// An earlier instant whose clock time, in its own zone, is later.
		is(t, s.RequeueExpired(t.Context(), noon.Add(-time.Millisecond).In(time.FixedZone("", 9*3600))), nil)
		equal(t, statusOf(t, s, stale), running)

		is(t, s.RequeueExpired(t.Context(), noon.Add(time.Millisecond)), nil)
		equal(t, []string{statusOf(t, s, renewed), statusOf(t, s, stale), statusOf(t, s, waits)}, []string{running, queued, waiting})
	})
}

func TestRecoveryRacingAFinishLeavesSucceeded(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		for range 30 {
			id := newRun(t, s, running)
			errs := race(2, func(i int) error {
				if i == 0 {
					return s.RequeueExpired(t.Context(), later)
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
