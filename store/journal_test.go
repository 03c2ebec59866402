package store

import (
	"fmt"
	"testing"
	"time"
)

func TestPayloadsComeBackByteForByte(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		odd := []byte("{\"b\":9007199254740993,\"a\":\"\x00\xff\xc3(\"}")
		seoul := noon.Add(123456 * time.Microsecond).In(time.FixedZone("KST", 9*3600))
		run := Run{
			ID: "r", Graph: "g", Version: 3, Document: Digest(odd), Status: running, User: "사용자", Conversation: "c",
			Script: odd, IdempotencyKey: new("k"), RequestDigest: "d", Epoch: 1, CreatedAt: seoul,
		}
		event := Event{RunID: "r", Seq: 1, Type: "tool.finished", Node: "n\x00\\", Step: "n/\xff/1", At: seoul, Data: odd}
		is(t, s.CreateRun(t.Context(), run, odd, []Event{event}), nil)
		is(t, s.Post(t.Context(), "r", "key", odd, false), nil)

		got, events, inbox, err := s.Journal(t.Context(), "r", 0)
		is(t, err, nil)
		run.InboxLen = 1
		equal(t, got, run)
		equal(t, events, []Event{event})
		equal(t, inbox, []Message{{RunID: "r", Seq: 1, Key: "key", Data: odd}})
		equal(t, must(s.Document(t.Context(), run.Document)), odd)
		equal(t, []string{got.CreatedAt.Location().String(), events[0].At.Location().String()}, []string{"UTC", "UTC"})
		equal(t, must(s.Run(t.Context(), newRun(t, s, queued))).Script, nil)
	})
}

func TestALongCommitIsWholeAndInOrder(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, running)
		is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Events: numbered(1, 6000)}), nil)
		_, events, _, err := s.Journal(t.Context(), id, 10)
		is(t, err, nil)
		equal(t, len(events), 5990)
		for i, event := range events {
			equal(t, event.Seq, i+11)
		}

		repeat := Commit{RunID: id, Epoch: 1, Events: append(numbered(6001, 6300), numbered(1, 1)...), Status: "succeeded"}
		is(t, s.Append(t.Context(), repeat), ErrConflict)
		equal(t, len(journalOf(t, s, id)), 6000)
		equal(t, statusOf(t, s, id), running)
	})
}

func TestAWorkerThatLostTheRunCommitsNothing(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, running)
		old := Commit{RunID: id, Epoch: 1, Events: numbered(1, 1), Intent: true}
		is(t, s.RequeueLapsed(t.Context(), nil), nil)
		is(t, s.Append(t.Context(), old), ErrFenced)

		equal(t, must(s.Claim(t.Context(), id, nil, time.Hour)).Epoch, 2)
		is(t, s.Append(t.Context(), old), ErrFenced)
		is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Status: "failed"}), ErrFenced)
		equal(t, len(journalOf(t, s, id)), 0)

		is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 2, Events: numbered(1, 1)}), nil)
		is(t, s.Append(t.Context(), Commit{RunID: "unknown", Epoch: 1}), ErrFenced)
	})
}

func TestACommitMadeAgainIsStoredOnce(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, running)
		intent := Commit{RunID: id, Epoch: 1, Events: numbered(1, 2), Intent: true, Again: true}
		is(t, s.Append(t.Context(), intent), nil)
		is(t, s.Post(t.Context(), id, "cancel", nil, true), nil)
		is(t, s.Append(t.Context(), intent), nil)
		equal(t, len(journalOf(t, s, id)), 2)

		is(t, s.RequeueLapsed(t.Context(), nil), nil)
		is(t, s.Append(t.Context(), intent), ErrFenced)
	})
}

func TestAnEndedRunNeverChanges(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, running)
		is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Status: "succeeded", At: later}), nil)
		want := Run{ID: id, Graph: "g", Status: "succeeded", Epoch: 1, CreatedAt: noon, FinishedAt: &later}

		is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Events: numbered(1, 1)}), ErrFenced)
		is(t, s.Post(t.Context(), id, "cancel", nil, true), ErrStopped)
		is(t, errOf(s.Claim(t.Context(), id, nil, time.Hour)), ErrConflict)
		must(s.Renew(t.Context(), map[string]int{id: 1}, time.Hour))
		is(t, s.RequeueLapsed(t.Context(), nil), nil)
		is(t, s.TakeBack(t.Context()), nil)
		equal(t, must(s.Run(t.Context(), id)), want)
	})
}

func TestAStoppedRunRecordsOutcomesButNoIntent(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		cancelled, failed := newRun(t, s, running), newRun(t, s, running)
		is(t, s.Post(t.Context(), cancelled, "cancel", nil, true), nil)
		is(t, s.Append(t.Context(), Commit{RunID: failed, Epoch: 1, Stop: true}), nil)
		for _, id := range []string{cancelled, failed} {
			is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Intent: true, Events: numbered(1, 1)}), ErrStopped)
			equal(t, len(journalOf(t, s, id)), 0)
			is(t, s.Post(t.Context(), id, "approval", nil, false), ErrStopped)
			is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Events: numbered(1, 1)}), nil)
		}
		is(t, s.Post(t.Context(), cancelled, "cancel", nil, true), ErrConflict)
	})
}

func TestARunWaitsOrEndsOnlyWithItsInboxRead(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		for _, status := range []string{waiting, "succeeded", "failed", "cancelled"} {
			id := newRun(t, s, running)
			is(t, s.Post(t.Context(), id, "a", nil, false), nil)
			commit := Commit{RunID: id, Epoch: 1, Status: status, Events: numbered(1, 1), At: later}
			is(t, s.Append(t.Context(), commit), ErrInboxUnread)
			equal(t, statusOf(t, s, id), running)
			equal(t, len(journalOf(t, s, id)), 0)

			commit.InboxRead = 1
			is(t, s.Append(t.Context(), commit), nil)
			equal(t, statusOf(t, s, id), status)
		}
	})
}

func TestADecisionRacingAWaitIsNeverLeftUnread(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		for range 30 {
			id := newRun(t, s, running)
			errs := race(2, func(i int) error {
				if i == 0 {
					return s.Post(t.Context(), id, "a", nil, false)
				}
				return s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Status: waiting})
			})
			is(t, errs[0], nil)
			if errs[1] == nil {
				equal(t, statusOf(t, s, id), queued)
			} else {
				is(t, errs[1], ErrInboxUnread)
				equal(t, statusOf(t, s, id), running)
			}
		}
	})
}

func TestTheFirstDecisionWins(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, waiting)
		won := winner(t, race(20, func(i int) error { return s.Post(t.Context(), id, "approval", fmt.Append(nil, i), false) }), ErrConflict)
		is(t, s.Post(t.Context(), id, "another", []byte("x"), false), nil)

		want := []Message{{id, 1, "approval", fmt.Append(nil, won)}, {id, 2, "another", []byte("x")}}
		equal(t, must(s.Inbox(t.Context(), id, 0)), want)
		equal(t, must(s.Inbox(t.Context(), id, 1)), want[1:])
		equal(t, statusOf(t, s, id), queued)
		is(t, s.Post(t.Context(), "unknown", "a", nil, false), ErrNotFound)
	})
}

func TestJournalIsOneSnapshot(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, running)
		const posts = 100
		for _, err := range race(2, func(i int) error {
			for n := 0; i == 0 && n < posts; n++ {
				if err := s.Post(t.Context(), id, fmt.Sprint(n), nil, false); err != nil {
					return err
				}
			}
			for seen := 0; seen < posts; {
				run, _, inbox, err := s.Journal(t.Context(), id, 0)
				if seen = len(inbox); err != nil || run.InboxLen != seen {
					return fmt.Errorf("the row counts %d messages beside %d: %w", run.InboxLen, seen, err)
				}
			}
			return nil
		}) {
			is(t, err, nil)
		}
		_, _, _, err := s.Journal(t.Context(), "unknown", 0)
		is(t, err, ErrNotFound)
	})
}
