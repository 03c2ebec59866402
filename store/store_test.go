package store

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"
	"go.uber.org/goleak"

	"tenon/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// databases is what the suite runs on. Another database is another row.
var databases = []struct {
	name  string
	queue bool
	open  func(*testing.T) *Store
}{
	{"sqlite", true, func(t *testing.T) *Store { return open(t, Options{Dir: t.TempDir()}) }},
	{"postgres", true, func(t *testing.T) *Store { return open(t, postgresOptions(storetest.Database(t))) }},
	{"memory", false, func(t *testing.T) *Store { return closing(t, must(OpenMemory(t.Context()))) }},
}

func onEach(t *testing.T, test func(*testing.T, *Store)) {
	for _, database := range databases {
		t.Run(database.name, func(t *testing.T) { test(t, database.open(t)) })
	}
}

func postgresOptions(url string) Options { return Options{URL: url, SecretKey: storetest.SecretKey} }

func onSQLite(t *testing.T, test func(*testing.T, *Store)) {
	test(t, open(t, Options{Dir: t.TempDir()}))
}

func onEachQueue(t *testing.T, test func(*testing.T, *Store)) {
	for _, database := range databases {
		if database.queue {
			t.Run(database.name, func(t *testing.T) { test(t, database.open(t)) })
		}
	}
}

func open(t *testing.T, opts Options) *Store {
	t.Helper()
	s, err := Open(t.Context(), opts)
	is(t, err, nil)
	return closing(t, s)
}

func closing(t *testing.T, s *Store) *Store {
	t.Cleanup(func() { is(t, s.Close(), nil) })
	return s
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errOf[T any](_ T, err error) error { return err }

func is(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v, want %v", got, want)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

var (
	noon  = time.Date(2030, 5, 1, 12, 0, 0, 0, time.UTC)
	later = noon.Add(time.Minute)
)

// newRun stores a run. A running one has epoch 1, and a lease that has lapsed.
func newRun(t *testing.T, s *Store, status string) string {
	t.Helper()
	run := Run{ID: must(uuid.NewV7()).String(), Graph: "g", Status: status, CreatedAt: noon}
	if status == running {
		run.Epoch, run.Lease = 1, -time.Minute
	}
	is(t, s.CreateRun(t.Context(), run, nil, nil), nil)
	return run.ID
}

func statusOf(t *testing.T, s *Store, id string) string { return must(s.Run(t.Context(), id)).Status }

func numbered(from, to int) []Event {
	var events []Event
	for seq := from; seq <= to; seq++ {
		events = append(events, Event{Seq: seq, Type: "node.finished", At: noon, Data: []byte("{}")})
	}
	return events
}

func journalOf(t *testing.T, s *Store, id string) []Event {
	t.Helper()
	_, events, _, err := s.Journal(t.Context(), id, 0)
	is(t, err, nil)
	return events
}

// race makes n calls at once, and returns their errors.
func race(n int, call func(i int) error) []error {
	errs, start := make([]error, n), make(chan struct{})
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() {
			<-start
			errs[i] = call(i)
		})
	}
	close(start)
	wg.Wait()
	return errs
}

// winner returns the one call that succeeded, given that all others got refusal.
func winner(t *testing.T, errs []error, refusal error) int {
	t.Helper()
	var won []int
	for i, err := range errs {
		if err == nil {
			won = append(won, i)
		} else {
			is(t, err, refusal)
		}
	}
	equal(t, len(won), 1)
	return won[0]
}

// work runs the queue until the test ends.
func work(t *testing.T, s *Store, handle func(context.Context, Job) error) {
	stopped := make(chan error)
	go func() { stopped <- s.Work(t.Context(), handle) }()
	t.Cleanup(func() { is(t, <-stopped, nil) })
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case v := <-from:
		return v
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}
