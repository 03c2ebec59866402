package store

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tenon/store/storetest"
)

func TestACopyTakesTablesThatItWasNeverToldOf(t *testing.T) {
	ctx, dir, url := t.Context(), t.TempDir(), storetest.Database(t)
	from, to := open(t, Options{Dir: dir}), open(t, postgresOptions(url))
	// Its name comes before that of the table it refers to.
	must(from.writes.Exec("CREATE TABLE a_new (id INTEGER PRIMARY KEY, graph TEXT REFERENCES graphs (name), fine BOOLEAN, data BLOB)"))
	must(to.writes.Exec("CREATE TABLE a_new (id BIGSERIAL PRIMARY KEY, graph TEXT REFERENCES graphs (name), fine BOOLEAN, data BYTEA)"))
	must(from.SaveGraph(ctx, Draft{Name: "g", Description: "a NUL: \x00"}, AnyRevision))
	must(from.writes.Exec("INSERT INTO a_new VALUES (9007199254740993, 'g', TRUE, x''), (1, NULL, FALSE, NULL)"))
	notification := Job{RunID: "r", Notification: &Notification{ID: "msg", Body: "{}"}}
	is(t, from.write(ctx, func(t *tx) error {
		t.jobs = append(t.jobs, notification)
		return nil
	}), nil)
	is(t, from.Close(), nil)

	if _, err := Copy(ctx, dir, url); err == nil || !strings.Contains(err.Error(), "nothing was copied: the table graphs") {
		t.Fatalf("a text that Postgres cannot hold: got %v", err)
	}
	is(t, withFile(filepath.Join(dir, databaseFile), func(db *sql.DB) error { return errOf(db.Exec("UPDATE graphs SET description = ''")) }), nil)
	equal(t, slices.Contains(must(Copy(ctx, dir, url)), Copied{"a_new", 2}), true)

	var rows string
	must(to.writes.Exec("INSERT INTO a_new DEFAULT VALUES"))
	is(t, to.writes.QueryRow("SELECT string_agg(a_new::text, ' ' ORDER BY id) FROM a_new").Scan(&rows), nil)
	equal(t, rows, `(1,,f,) (9007199254740993,g,t,"\\x") (9007199254740994,,,)`)
	equal(t, must(to.queue.unsent(ctx)), []Job{notification})
	equal(t, open(t, postgresOptions(url)).RestoredAt().IsZero(), true)
	equal(t, open(t, Options{Dir: dir}).RestoredAt().IsZero(), false)
}

func TestBothDatabasesHaveTheSameColumns(t *testing.T) {
	var want, got []string
	for _, table := range must(ownTables(t.Context())) {
		for _, name := range table.columnNames() {
			want = append(want, table.name+"."+name)
		}
		if slices.Contains(table.columnNames(), "run_id") && !slices.Contains(append([]string{"memories", "ticks"}, partsOfRuns...), table.name) {
			t.Errorf("retention and erasure leave the rows of %s behind", table.name)
		}
	}
	is(t, open(t, postgresOptions(storetest.Database(t))).read(t.Context()).Raw(`SELECT table_name || '.' || column_name FROM information_schema.columns
		WHERE table_schema = current_schema() AND table_name !~ '^(river|goose)_'`).Scan(&got).Error, nil)
	equal(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

func TestPostgresKnowsWhenItsRowsCameFromADump(t *testing.T) {
	url := storetest.Database(t)
	restored := func(statement string) bool {
		is(t, storetest.Exec(url, statement), nil)
		return !open(t, postgresOptions(url)).RestoredAt().IsZero()
	}
	equal(t, restored("SELECT 1"), false)
	equal(t, restored("VACUUM (FULL, FREEZE) marks"), false)
	equal(t, restored("CREATE TEMP TABLE dumped AS SELECT * FROM marks; TRUNCATE marks; INSERT INTO marks SELECT * FROM dumped"), true)
	equal(t, open(t, postgresOptions(url)).RestoredAt(), open(t, postgresOptions(url)).RestoredAt())
}
