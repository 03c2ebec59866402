//go:build linux

package bench

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"
)

// Each of these is at a usual size, and at ten times it.

// median reports the middle time of a few calls in a row.
func (s *server) median(unit string, times int, call func(n int) error) {
	latencies := s.load(1, scaled(times), call)
	s.b.ReportMetric(0, "ns/op")
	s.b.ReportMetric(milliseconds(latencies[len(latencies)/2]), unit)
}

func BenchmarkNodes(b *testing.B) {
	sizes(b, func(b *testing.B, nodes int) {
		s := serve(b, noModel)
		s.median("ms-publish", 5, func(n int) error {
			s.publish(fmt.Sprintln(chain(nodes-2)+"description: take", n))
			return nil
		})
		s.median("ms-run", 50, s.adds(nodes-2, "%d"))
	}, 100, 1000)
}

func BenchmarkItems(b *testing.B) {
	sizes(b, func(b *testing.B, items int) {
		s := serve(b, noModel)
		s.publish(forEach())
		s.median("ms-run", 5, func(int) error {
			_, err := s.run(items, "succeeded", fmt.Sprint(items*(items+1)))
			return err
		})
		b.ReportMetric(s.mebibytes("VmHWM"), "peak-MiB")
	}, 1000, 10_000)
}

func BenchmarkRounds(b *testing.B) {
	sizes(b, func(b *testing.B, rounds int) {
		o := startOutside(b, rounds-1, 0)
		s := serve(b, o.URL)
		s.publish(agent(o, 1))
		s.median("ms-run", 9, s.adds(rounds-1, `"%d"`))
		r, err := s.run(0, "succeeded", fmt.Sprintf(`"%d"`, rounds-1))
		s.must(err)
		o.check(b, 10)
		var journal json.RawMessage
		s.must(s.call("GET", "/api/v1/runs/"+r.ID+"/events", "", &journal))
		b.ReportMetric(float64(len(journal))/1024, "journal-KiB")
	}, 20, 200)
}

func BenchmarkTools(b *testing.B) {
	sizes(b, func(b *testing.B, tools int) {
		o := startOutside(b, 3, 0)
		s := serve(b, o.URL)
		s.publish(agent(o, tools))
		s.median("ms-run", 50, s.adds(3, `"%d"`))
		o.check(b, scaled(50))
	}, 100, 1000)
}

func BenchmarkStoredRuns(b *testing.B) {
	sizes(b, func(b *testing.B, runs int) {
		s := serve(b, noModel)
		s.publish(chain(1))
		s.stop()
		s.fill(runs)
		s.start()
		s.median("ms-run", 500, s.adds(1, "%d"))
		for name, query := range map[string]string{
			"list": "", "graph": "graph=old3", "status": "status=failed", "user": "user=user7", "mixed": "graph=old1&status=failed",
		} {
			s.median("ms-"+name, 100, func(int) error {
				var page struct{ Runs []run }
				if err := s.call("GET", "/api/v1/runs?"+query, "", &page); err != nil || len(page.Runs) > 0 {
					return err
				}
				return fmt.Errorf("no run was found by %q", query)
			})
		}
	}, 100_000, 1_000_000)
}

// fill stores runs that have ended, in 10 graphs and for 1,000 users. One in 100 failed. Each has two events.
func (s *server) fill(runs int) {
	driver, address := "sqlite", filepath.Join(s.dir, "data", "tenon.db")
	if s.database != "" {
		driver, address = "pgx", s.database
	}
	db, err := sql.Open(driver, address)
	s.must(err)
	defer func() { s.must(db.Close()) }()
	_, err = db.Exec(`INSERT INTO runs (id, graph, version, document, status, user_id, conversation, request_digest, epoch, stopped, inbox_len, created_at, finished_at)
		WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < $1)
		SELECT '0190' || (1000000000 + n) || '-0000-7000-8000-000000', 'old' || (n % 10), 1, '', CASE n % 100 WHEN 1 THEN 'failed' ELSE 'succeeded' END,
			'user' || (n % 1000), '', '', 1, FALSE, 0, $2, $2 FROM counted`, runs, time.Date(2024, time.July, 1, 0, 0, 0, 0, time.UTC).Format(time.RFC3339))
	s.must(err)
	_, err = db.Exec(`INSERT INTO events (run_id, seq, type, at, data)
		SELECT id, column1, column2, created_at, $1 FROM runs CROSS JOIN (VALUES (1, 'run.started'), (2, 'run.finished')) AS ends`, []byte("{}"))
	s.must(err)
}

// BenchmarkWaitingRuns starts the server again once they wait, so that it holds no memory from starting them.
func BenchmarkWaitingRuns(b *testing.B) {
	sizes(b, func(b *testing.B, runs int) {
		s := serve(b, noModel)
		s.publish(waiter())
		s.load(32, runs, func(n int) error {
			_, err := s.run(n, "waiting", "")
			return err
		})
		b.ReportMetric(s.mebibytes("VmHWM"), "peak-MiB")
		s.stop()
		s.start()
		s.idle()
	}, 10_000, 100_000)
}
