//go:build linux

package crashtest

import (
	"syscall"
	"testing"
	"time"

	"tenon/runtime"
	"tenon/store/storetest"
)

// lone is one server on Postgres, which therefore holds every run until another process joins.
func lone(t *testing.T) *cluster {
	t.Parallel()
	return newCluster(t, setup{database: storetest.Database(t), commands: []string{"serve"}, lease: 2 * time.Second})
}

// thaw continues a frozen process, and checks that it gives these runs up with nothing stored or sent.
func (c *cluster) thaw(p *process, ids ...string) {
	const events = "SELECT count(*) FROM events"
	stored, sent := c.count(events), len(c.received(arrival.isWrite))
	p.signal(syscall.SIGCONT)
	for _, id := range ids {
		p.awaitLoss(id)
	}
	if now, writes := c.count(events), c.received(arrival.isWrite); now != stored || len(writes) != sent {
		c.t.Errorf("once continued, it stored %d events and sent %+v", now-stored, writes[sent:])
	}
}

func TestAWorkerFrozenPastItsLeaseCommitsNothing(t *testing.T) {
	c := lone(t)
	midWrite := c.hold(t, "/first")
	writing := c.mustStart("line", 0)
	midWrite.await(1)
	midCall := c.hold(t, "/look", modelPath)
	reading, thinking := c.mustStart("line", 1), c.mustStart("desk", 2)
	midCall.await(2)

	// Its answers wait in its sockets, so that each run's next act is a commit.
	frozen := c.withdraw("")
	frozen.freeze()
	midWrite.open()
	midCall.open()

	// Two runs are still running when it comes back, so only their epochs can stop it.
	successor := c.hold(t, "/look", modelPath)
	c.add("serve")
	successor.await(2)
	check(t, c.attend(t.Context(), writing, false))
	c.get(reading) // Being read commits all that the new holder has.
	c.get(thinking)
	c.thaw(frozen, writing, reading, thinking)

	if run := c.get(writing); run.Status != runtime.Waiting || run.Effects[0].Status != runtime.EffectInDoubt {
		t.Errorf("the run that was writing is %s, with %+v", run.Status, run.Effects)
	}
	successor.open()
	for _, id := range []string{writing, reading, thinking} {
		check(t, c.attend(t.Context(), id, true))
	}
	if sum := c.audit(writing, reading, thinking); sum.succeeded != 3 {
		t.Error(sum)
	}
}

// freezeAt locks a table, and freezes the process that approach sends toward it, once that is waiting there.
func (c *cluster) freezeAt(table, lockMode string, approach func() *process) *process {
	obstacle, err := c.db.Begin()
	check(c.t, err)
	_, err = obstacle.Exec("LOCK TABLE " + table + " IN " + lockMode + " MODE")
	check(c.t, err)
	p := approach()
	eventually(c.t, p.name+" waits for "+table, func() bool {
		return c.count(`SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid)
			WHERE datname = current_database() AND relation = $1::text::regclass AND NOT granted`, table) > 0
	})
	p.freeze()
	check(c.t, obstacle.Rollback())
	return p
}

func TestAWorkerFrozenInATransactionHoldsNoOneUpForGood(t *testing.T) {
	c := lone(t)
	read := c.hold(t, "/look")
	id := c.mustStart("line", 0)
	read.await(1)

	// The commit of the intent locks the run's row, and then waits here to add its events.
	frozen := c.freezeAt("events", "EXCLUSIVE", func() *process {
		read.open()
		return c.withdraw("")
	})

	c.add("serve")
	check(t, c.attend(t.Context(), id, false))
	c.thaw(frozen, id)
	if sum := c.audit(id); sum.succeeded != 1 {
		t.Error(sum)
	}
}

func TestAWorkerFrozenAsItMigratesKeepsNoOtherFromStarting(t *testing.T) {
	c := lone(t)
	c.withdraw("").kill()
	c.freezeAt("goose_db_version", "ACCESS EXCLUSIVE", func() *process { return c.launch("worker") })
	c.add("serve")
	id := c.mustStart("line", 0)
	check(t, c.attend(t.Context(), id, false))
	if sum := c.audit(id); sum.succeeded != 1 {
		t.Error(sum)
	}
}

func TestFreezeAtAnyMoment(t *testing.T) {
	t.Parallel()
	c := newCluster(t, threeOnPostgres(t))
	ids, struck := c.weather(storm{runs: 100, gap: 20, intents: true, strike: func(b blow) {
		p := c.withdraw(b.from)
		p.freeze()
		b.answer()
		time.Sleep(2 * c.lease)
		p.signal(syscall.SIGCONT)
		c.admit(p)
	}})
	if t.Logf("freezes by moment: %v; %s", struck, c.audit(ids...)); struck[midWrite] == 0 {
		t.Error("no freeze landed mid-write")
	}
}
