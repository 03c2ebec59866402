package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func setMark(name string, then error) func(*tx) error {
	return func(t *tx) error { return errors.Join(t.Create(&mark{Name: name}).Error, then) }
}

func marksOf(t *testing.T, s *Store) (names []string) {
	t.Helper()
	is(t, s.read(t.Context()).Table("marks").Order("name").Pluck("name", &names).Error, nil)
	return names
}

// commitTogether gives the writer's logic one group, as if its writes had arrived at once.
func commitTogether(s *Store, changes ...func(*tx) error) []*write {
	var writes []*write
	for _, change := range changes {
		writes = append(writes, &write{change: change, done: make(chan struct{})})
	}
	for group := append([]*write(nil), writes...); len(group) > 0; {
		group = s.writer.(*writer).commit(group)
	}
	return writes
}

func TestAFailureInAGroupUndoesOnlyItself(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *Store) {
		broken := errors.New("broken")
		writes := commitTogether(s, setMark("a", nil), setMark("b", broken), setMark("a", nil), setMark("c", nil))
		for i, want := range []error{nil, broken, ErrConflict, nil} {
			is(t, writes[i].err, want)
		}
		equal(t, marksOf(t, s), []string{"a", "c"})
	})
}

func TestAWriteThatLosesTheTransactionFailsAlone(t *testing.T) {
	s := open(t, Options{Dir: t.TempDir()})
	writes := commitTogether(s, setMark("a", nil), func(t *tx) error {
		return t.Exec("INSERT OR ROLLBACK INTO marks VALUES ('a', '')").Error
	}, setMark("c", nil))
	equal(t, []bool{writes[0].err == nil, writes[1].err == nil, writes[2].err == nil}, []bool{true, false, true})
	equal(t, marksOf(t, s), []string{"a", "c"})
}

func TestAFullDatabaseFailsTheWriteAndRecovers(t *testing.T) {
	s := open(t, Options{Dir: t.TempDir()})
	id := newRun(t, s, running)
	big := Commit{RunID: id, Epoch: 1, Events: []Event{{Seq: 1, Data: make([]byte, 4<<20)}}}

	is(t, s.writer.(*writer).db.Exec("PRAGMA max_page_count = 300").Error, nil)
	if err := s.Append(t.Context(), big); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "full") {
		t.Fatalf("got %v, want a full database", err)
	}
	equal(t, len(journalOf(t, s, id)), 0)

	is(t, s.writer.(*writer).db.Exec("PRAGMA max_page_count = 100000").Error, nil)
	is(t, s.Append(t.Context(), big), nil)
}

func TestConcurrentWritesShareTransactions(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *Store) {
		const writes = 200
		transactions := map[any]bool{}
		for _, err := range race(writes, func(i int) error {
			return s.write(t.Context(), func(t *tx) error {
				transactions[t.Statement.ConnPool] = true
				return setMark(fmt.Sprint(i), nil)(t)
			})
		}) {
			is(t, err, nil)
		}
		equal(t, len(marksOf(t, s)), writes)
		equal(t, len(transactions) < writes, true)
	})
}

func TestACancelledCallerIsToldTheTruth(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *Store) {
		taken, cancelTaken := context.WithCancel(t.Context())
		inLine, cancelInLine := context.WithCancel(t.Context())
		second := make(chan error, 1)
		is(t, s.write(taken, func(t *tx) error {
			go func() { second <- s.write(inLine, setMark("in line", nil)) }()
			cancelTaken()
			cancelInLine()
			if err := <-second; !errors.Is(err, context.Canceled) {
				return fmt.Errorf("the caller in line got %w", err)
			}
			return setMark("taken", nil)(t)
		}), nil)
		equal(t, marksOf(t, s), []string{"taken"})
	})
}

func TestAWriteAfterCloseIsRefused(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		is(t, s.Close(), nil)
		is(t, s.write(t.Context(), setMark("a", nil)), ErrClosed)
	})
}
