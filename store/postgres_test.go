package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"tenon/store/storetest"
)

func TestManyProcessesStartOnOneEmptyDatabase(t *testing.T) {
	opts := postgresOptions(storetest.Database(t))
	stores, tokens := make([]*Store, 4), make([]string, 4)
	for _, err := range race(len(stores), func(i int) (err error) {
		if stores[i], err = Open(t.Context(), opts); err != nil {
			return err
		}
		tokens[i], err = closing(t, stores[i]).NewSetupToken(t.Context())
		return errors.Join(err, stores[i].SeedGraphs(t.Context(), []Draft{{Name: "a"}, {Name: "b"}}))
	}) {
		is(t, err, nil)
	}
	equal(t, must(stores[0].Graph(t.Context(), "b")).Revision, 1)

	// Each link is valid, and one makes the admin.
	winner(t, race(len(stores), func(i int) error {
		return errOf(stores[0].CreateFirstAdmin(t.Context(), tokens[i], fmt.Sprint(i, "@example.com"), "hash"))
	}), ErrConflict)
}

func TestNoticesReachOtherProcessesInOrder(t *testing.T) {
	opts := postgresOptions(storetest.Database(t))
	a, b, heard := open(t, opts), open(t, opts), make(chan Notice, 10)
	for _, s := range []*Store{a, b} {
		defer s.Hear(func(n Notice) { heard <- n })()
	}
	piece := Notice{Kind: "text", RunID: "r", Data: []byte("\x00ha")}
	notices := []Notice{piece, piece, piece, {Kind: "text", RunID: "r", Data: make([]byte, MaxNoticeData)}, {Kind: "end"}}
	for _, n := range notices {
		a.Tell(n)
	}
	for _, n := range notices {
		equal(t, receive(t, heard), n)
	}
}

func TestTextThatPostgresCannotHoldIsRefused(t *testing.T) {
	s := open(t, postgresOptions(storetest.Database(t)))
	long := ""
	for range 500 {
		long += rand.Text()
	}
	for _, text := range []string{"a\x00", "\xff", long} {
		is(t, s.CreateRun(t.Context(), Run{ID: "r", User: text, Status: queued}, nil, nil), ErrBadText)
	}
	is(t, errOf(s.Run(t.Context(), "\x00")), ErrBadText)
	is(t, errOf(s.Graph(t.Context(), "\xff")), ErrBadText)
}

func TestNoErrorShowsThePassword(t *testing.T) {
	wrong := strings.Replace(storetest.Database(t), "@", "hunter2@", 1)
	for _, url := range []string{
		wrong, wrong + "&connect_timeout=soon", "mysql://u:hunter2@127.0.0.1/db", "password=hunter2",
		"postgres://u:hunter2%zz@127.0.0.1/db", "postgres://u:1/hunter2@127.0.0.1/db", "postgres:u:hunter2@127.0.0.1",
	} {
		if _, err := Open(t.Context(), postgresOptions(url)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", url, err)
		}
	}
	is(t, errOf(Open(t.Context(), Options{URL: wrong})), ErrNoKey)
}

func TestACommitThatIsCutOffHasAnUnknownOutcome(t *testing.T) {
	url := storetest.Database(t)
	s := open(t, postgresOptions(url))
	is(t, s.write(t.Context(), func(*tx) error {
		return storetest.Exec(url, "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'")
	}), ErrUnknownOutcome)
	newRun(t, s, queued)
}

func TestCommitsAreSynchronousWhateverTheDatabasesDefault(t *testing.T) {
	url := storetest.Database(t)
	is(t, storetest.Exec(url, "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET synchronous_commit = off', current_database()); END $$"), nil)
	for option, want := range map[string]string{"": "on", "&synchronous_commit=local": "local"} {
		var got string
		is(t, open(t, postgresOptions(url+option)).write(t.Context(), func(t *tx) error { return t.Raw("SHOW synchronous_commit").Scan(&got).Error }), nil)
		equal(t, got, want)
	}
}

func TestASlowMigrationKeepsItsLock(t *testing.T) {
	url, ctx := storetest.Database(t), t.Context()
	open(t, postgresOptions(url))
	obstacle := must(pgx.Connect(ctx, url))
	must(obstacle.Exec(ctx, "BEGIN; LOCK TABLE goose_db_version"))
	opened := make(chan error, 1)
	go func() {
		s, err := Open(ctx, postgresOptions(url))
		if err == nil {
			err = s.Close()
		}
		opened <- err
	}()

	// The server's clock says when the lock has outlived the limit on idling.
	watcher, seen := must(pgx.Connect(ctx, url)), false
	for age := 0.0; age < 6; time.Sleep(50 * time.Millisecond) {
		err := watcher.QueryRow(ctx, `SELECT extract(epoch FROM now() - xact_start)::float8 FROM pg_locks JOIN pg_stat_activity USING (pid)
			WHERE datname = current_database() AND locktype = 'advisory' AND granted AND xact_start IS NOT NULL`).Scan(&age)
		if err != nil && (seen || len(opened) > 0 || !errors.Is(err, pgx.ErrNoRows)) {
			t.Errorf("the lock is gone after %.1fs: %v", age, err)
			break
		}
		seen = err == nil
	}
	is(t, errors.Join(watcher.Close(ctx), obstacle.Close(ctx), receive(t, opened)), nil)
}
