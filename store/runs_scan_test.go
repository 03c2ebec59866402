package store

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"tenon/store/storetest"
)

// idAt is the id of the nth run, made at a time.
func idAt(at time.Time, n int) string { return fmt.Sprintf("%s-7000-8000-%012d", firstIDAt(at), n) }

func TestPagesOfBoundedScansAddUpToEveryMatch(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		random := rand.New(rand.NewPCG(1, 2))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		moment := func(n int) time.Time { return noon.Add(time.Duration(n) * 20500 * time.Millisecond) }
		var runs []Run
		for n := range 60 {
			// An id is made a little before its run is.
			run := Run{
				ID: idAt(moment(n).Add(-time.Duration(random.IntN(3))*time.Second), n), CreatedAt: moment(n), Version: random.IntN(3),
				Graph: pick("a", "b"), Status: pick("failed", waiting), User: pick("", "u", "v"), Conversation: pick("", "c"),
			}
			is(t, s.CreateRun(t.Context(), run, nil, nil), nil)
			runs = slices.Insert(runs, 0, run)
		}
		short := 0
		for range 80 {
			f := RunFilter{Graph: pick("", "a"), Status: pick("", "failed"), User: pick("", "", "u"), Conversation: pick("", "", "c"), Limit: 3}
			if random.IntN(2) == 0 {
				f.Version = new(random.IntN(3))
			}
			if random.IntN(2) == 0 {
				f.Since = moment(random.IntN(30)).In(time.FixedZone("", 9*3600))
			}
			if random.IntN(2) == 0 {
				f.Until = moment(30 + random.IntN(30))
			}
			var want, got []string
			fits := func(asked, has string) bool { return asked == "" || asked == has }
			for _, r := range runs {
				if fits(f.Graph, r.Graph) && fits(f.Status, r.Status) && fits(f.User, r.User) && fits(f.Conversation, r.Conversation) &&
					(f.Version == nil || *f.Version == r.Version) && !r.CreatedAt.Before(f.Since) && (f.Until.IsZero() || r.CreatedAt.Before(f.Until)) {
					want = append(want, r.ID)
				}
			}
			for more := true; more; more = f.Cursor != "" {
				page, next, err := s.scanRuns(t.Context(), f, 7)
				is(t, err, nil)
				for _, run := range page {
					got = append(got, run.ID)
				}
				if f.Cursor = next; next != "" && len(page) < f.Limit {
					short++
				}
			}
			equal(t, got, want)
		}
		if short == 0 {
			t.Error("no page stopped at the end of its window")
		}
	})
}

func TestFindingQuestionsReadsNoRunThatHasEnded(t *testing.T) {
	s := open(t, Options{Dir: t.TempDir()})
	statement := asking(s.reader.Session(&gorm.Session{DryRun: true}), "5").Find(&[]Run{}).Statement
	var steps []struct{ Detail string }
	is(t, s.reader.Raw("EXPLAIN QUERY PLAN "+statement.SQL.String(), statement.Vars...).Scan(&steps).Error, nil)
	if plan := fmt.Sprint(steps); !strings.Contains(plan, "status (status=?)") || !strings.Contains(plan, "INDEX events_asking") {
		t.Errorf("got the plan %s", plan)
	}
}

// BenchmarkListingRuns has one store open at a time: SQLite's page cache is the process's, and one of two would get most of it.
func BenchmarkListingRuns(b *testing.B) {
	for _, database := range []string{"sqlite", "postgres"} {
		for _, size := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprint(database, "/", size), func(b *testing.B) {
				opts := Options{Dir: b.TempDir()}
				if database == "postgres" {
					opts = postgresOptions(storetest.Database(b))
				}
				s := must(Open(b.Context(), opts))
				b.Cleanup(func() { _ = s.Close() })
				fillRuns(b.Context(), s, database, size)
				for _, page := range benchmarkPages() {
					b.Run(page.name, func(b *testing.B) {
						for b.Loop() {
							page.read(b.Context(), s)
						}
					})
				}
			})
		}
	}
}

type benchmarkPage struct {
	name string
	read func(context.Context, *Store)
}

func benchmarkPages() []benchmarkPage {
	listing := func(f RunFilter) func(context.Context, *Store) {
		return func(ctx context.Context, s *Store) {
			runs, _, err := s.ScanRuns(ctx, f)
			ids := []string{""}
			for _, run := range must(runs, err) {
				ids = append(ids, run.ID)
			}
			must(s.Bookends(ctx, ids, 32<<10))
		}
	}
	early := noon.Add(10 * time.Hour)
	return []benchmarkPage{
		{"all", listing(RunFilter{})},
		{"graph and status", listing(RunFilter{Graph: "g3", Status: "failed"})},
		{"conversation", listing(RunFilter{Conversation: "c77"})},
		{"an hour long ago", listing(RunFilter{Graph: "g3", Since: early, Until: early.Add(time.Hour)})},
		{"no run of the version", listing(RunFilter{Graph: "g3", Version: new(99)})},
		{"no run of a busy user", listing(RunFilter{User: "u1", Status: "cancelled"})},
		{"a batch of a search", listing(RunFilter{Limit: 200})},
		{"questions", func(ctx context.Context, s *Store) { must(s.AskingRuns(ctx, "", 50)) }},
	}
}

// fillRuns adds ended runs of 10 graphs and 4 users, one a second, each with two events.
func fillRuns(ctx context.Context, s *Store, database string, size int) {
	for batch := 0; batch < size; batch += 10_000 {
		var values []string
		for n := batch; n < batch+10_000; n++ {
			at, status := noon.Add(time.Duration(n)*time.Second), "succeeded"
			if n%31 == 0 {
				status = "failed"
			}
			values = append(values, fmt.Sprintf("('%s', 'g%d', %d, '', '%s', 'u%d', 'c%d', '', 1, FALSE, 0, '%s')",
				idAt(at, n), n%10, n%7, status, n%4, n/5, at.Format("2006-01-02 15:04:05-07:00")))
		}
		must(0, s.write(ctx, func(t *tx) error {
			must(0, t.Exec(`INSERT INTO runs (id, graph, version, document, status, user_id, conversation, request_digest, epoch, stopped, inbox_len, created_at)
				VALUES `+strings.Join(values, ",")).Error)
			for seq, eventType := range []string{"run.started", "run.finished"} {
				must(0, t.Exec(fmt.Sprintf(`INSERT INTO events (run_id, seq, type, at, data) SELECT id, %d, '%s', created_at, ? FROM runs WHERE id >= ?`, seq+1, eventType),
					[]byte(`{"input":{"text":"Where is my order?"}}`), idAt(noon.Add(time.Duration(batch)*time.Second), batch)).Error)
			}
			return nil
		}))
	}
	if database == "postgres" { // As its autovacuum would.
		must(0, s.reader.Exec("VACUUM ANALYZE").Error)
	}
}
