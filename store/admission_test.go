package store

import (
	"strconv"
	"testing"
	"time"
)

func addTurn(t *testing.T, s *Store, id, status string) error {
	run := Run{ID: id, Graph: "g", Conversation: "c", Status: status}
	if status == running {
		run.Epoch = 1
	}
	return s.CreateRun(t.Context(), run, nil, nil)
}

func claim(t *testing.T, s *Store, id string) error {
	return errOf(s.Claim(t.Context(), id, nil, time.Hour))
}

func TestOneTurnOfAConversationStartsAtOnce(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		winner(t, race(10, func(i int) error { return addTurn(t, s, strconv.Itoa(i), running) }), ErrMustQueue)
		is(t, s.CreateRun(t.Context(), Run{ID: "other", Graph: "g", User: "u", Conversation: "c", Status: running}, nil, nil), nil)
	})
}

func TestTurnsAreClaimedOneAtATimeOldestFirst(t *testing.T) {
	onEachQueue(t, func(t *testing.T, s *Store) {
		jobs, wake := jobsOf(t, s), time.Now().Add(time.Hour)
		is(t, addTurn(t, s, "1", running), nil)
		for _, id := range []string{"2", "3", "4"} {
			is(t, addTurn(t, s, id, queued), nil)
			is(t, claim(t, s, receive(t, jobs).RunID), ErrConflict)
		}
		is(t, s.Post(t.Context(), "4", "cancel", nil, true), nil)
		equal(t, receive(t, jobs).RunID, "4")
		is(t, claim(t, s, "4"), nil)
		is(t, s.Append(t.Context(), Commit{RunID: "4", Epoch: 1, Status: "cancelled", InboxRead: 1}), nil)
		is(t, claim(t, s, receive(t, jobs).RunID), ErrConflict)

		is(t, s.Append(t.Context(), Commit{RunID: "1", Epoch: 1, Status: waiting, WakeAt: &wake}), nil)
		equal(t, receive(t, jobs).RunID, "2")
		is(t, claim(t, s, "3"), ErrConflict)
		is(t, addTurn(t, s, "5", running), ErrMustQueue)
		is(t, claim(t, s, "2"), nil)

		// A wake-up that comes out of turn is not lost.
		is(t, errOf(s.Claim(t.Context(), "1", &wake, time.Hour)), ErrConflict)
		is(t, s.Append(t.Context(), Commit{RunID: "2", Epoch: 1, Status: "succeeded"}), nil)
		equal(t, receive(t, jobs).RunID, "1")
		is(t, claim(t, s, "1"), nil)
	})
}

func TestARunHasOneRetry(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		old := newRun(t, s, "failed")
		is(t, errOf(s.RetryOf(t.Context(), old)), ErrNotFound)
		won := winner(t, race(5, func(i int) error {
			return s.CreateRun(t.Context(), Run{ID: strconv.Itoa(i), Status: queued, RetryOf: &old}, nil, nil)
		}), ErrConflict)
		equal(t, must(s.RetryOf(t.Context(), old)).ID, strconv.Itoa(won))
	})
}

func TestAGraphRunsUpToItsLimitOldestFirst(t *testing.T) {
	onEachQueue(t, func(t *testing.T, s *Store) {
		s.limits = map[string]int{"g": 2}
		jobs := jobsOf(t, s)
		var ids []string
		for range 8 {
			ids = append(ids, newRun(t, s, queued))
			receive(t, jobs)
		}
		equal(t, must(s.Ready(t.Context(), 5)), map[string][]string{"g": ids[:2]})
		errs := race(len(ids), func(i int) error { return claim(t, s, ids[i]) })
		is(t, errs[0], nil)
		equal(t, winner(t, errs[1:], ErrConflict), 0)
		is(t, s.CreateRun(t.Context(), Run{ID: "z", Graph: "g", Status: running}, nil, nil), ErrMustQueue)
		is(t, s.CreateRun(t.Context(), Run{ID: "z", Graph: "h", Status: running}, nil, nil), nil)
		equal(t, must(s.QueueDepths(t.Context())), map[string]int{"g": 6})

		for _, err := range race(2, func(i int) error { return s.Append(t.Context(), Commit{RunID: ids[i], Epoch: 1, Status: "succeeded"}) }) {
			is(t, err, nil)
		}
		for range 2 {
			is(t, claim(t, s, receive(t, jobs).RunID), nil)
		}
		equal(t, []string{statusOf(t, s, ids[2]), statusOf(t, s, ids[3]), statusOf(t, s, ids[4])}, []string{running, running, queued})
	})
}
