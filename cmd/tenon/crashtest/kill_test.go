//go:build linux

package crashtest

import (
	"slices"
	"syscall"
	"testing"
	"time"
)

func TestKillAtAnyMoment(t *testing.T) {
	for database, on := range databases {
		for name, idempotent := range map[string]bool{"plain": false, "idempotent": true} {
			t.Run(database+"/"+name, func(t *testing.T) {
				t.Parallel()
				s := on(t)
				s.idempotent = idempotent
				c, kills := newCluster(t, s), 0
				// A second reader of a SQLite file would spare each restart its recovery.
				ids, struck := c.weather(storm{runs: *runs, gap: 40, intents: s.database != "", strike: func(b blow) {
					p := c.withdraw(b.from)
					p.kill()
					kills++
					b.answer()
					c.replace(p)
				}})

				sum := c.audit(ids...)
				// A run is claimed once to begin, and at most once more for each decision.
				resumed := c.count("SELECT count(*) FROM runs WHERE epoch > 1 + inbox_len")
				t.Logf("%d kills, %d of them with a write unanswered; %d runs or more were taken up again; %s", kills, struck[midWrite], resumed, sum)
				if slices.Contains(struck[:], 0) || resumed == 0 || sum.cutShort == 0 || idempotent && sum.repeats == 0 {
					t.Errorf("the kills did not land mid-run and mid-write: %v by moment", struck)
				}
			})
		}
	}
}

// No lease lapses within this test, so a run that is not handed over never ends.
func TestSIGTERMHandsEveryRunOverAndLeavesNoDoubt(t *testing.T) {
	for database, on := range databases {
		t.Run(database, func(t *testing.T) {
			t.Parallel()
			s := on(t)
			s.lease = time.Hour
			c := newCluster(t, s)
			ids, struck := c.weather(storm{runs: 100, gap: 20, strike: func(b blow) {
				p := c.withdraw(b.from)
				p.signal(syscall.SIGTERM)
				if b.moment != midCall { // It does not wait for a model.
					p.awaitLine("Stopping")
					b.answer()
				}
				p.exitsCleanly()
				c.replace(p)
			}})
			sum := c.audit(ids...)
			if t.Logf("stops by moment: %v; %s", struck, sum); struck[midWrite] == 0 || sum.cutShort > 0 {
				t.Error("want stops with a write unanswered, and no write cut short")
			}
		})
	}
}

// BenchmarkResume measures, with default settings, the time until all of a killed process's
// runs are at work again: on SQLite from the start of the next process, on Postgres from the kill.
func BenchmarkResume(b *testing.B) {
	const held = 200
	for database, on := range databases {
		b.Run(database, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				c := newCluster(b, setup{database: on(b).database, commands: []string{"serve"}})
				before := c.hold(b, "/look")
				for ticket := range held {
					c.mustStart("line", ticket)
				}
				before.await(held)
				after, victim := c.hold(b, "/look"), c.withdraw("")
				if c.database != "" {
					c.add("worker")
				}
				victim.kill()
				b.StartTimer()
				if c.database == "" {
					c.replace(victim)
				}
				after.await(held)
			}
		})
	}
}
