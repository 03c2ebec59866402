package store

import (
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"tenon/store/storetest"
)

// shipped sends parcels as one group, and says which were stored.
func shipped(t *testing.T, s *Store, group ...*parcel) (stored []bool) {
	t.Helper()
	for _, p := range group {
		p.done = make(chan struct{})
	}
	s.sendGroup(group)
	for _, p := range group {
		is(t, p.err, nil)
		stored = append(stored, p.stored)
	}
	return stored
}

func parcelOf(c Commit) *parcel { return &parcel{commit: &c, events: numbered(1, 2)} }

func TestAGroupStoresOnlyWhatATransactionWould(t *testing.T) {
	opts, ctx := postgresOptions(storetest.Database(t)), t.Context()
	opts.GraphLimits = map[string]int{"limited": 1}
	s := open(t, opts)
	for _, run := range []Run{
		{ID: "goes on"}, {ID: "ends", Secrets: []byte("sealed")}, {ID: "claimed"}, {ID: "stopped", Stopped: true}, {ID: "unread", InboxLen: 1},
		{ID: "talks", Conversation: "c"}, {ID: "in line", Graph: "limited"}, {ID: "locked"}, {ID: "handed back"},
	} {
		run.Status, run.Epoch = running, 1
		is(t, s.CreateRun(ctx, run, nil, nil), nil)
	}
	is(t, s.Append(ctx, Commit{RunID: "handed back", Epoch: 1, Status: queued}), nil)
	other := must(pgx.Connect(ctx, opts.URL))
	must(other.Exec(ctx, "BEGIN; UPDATE runs SET epoch = epoch WHERE id = 'locked'"))

	born := Run{ID: "born", Graph: "g", Version: 3, Status: running, User: "u", Script: []byte("\x00"), Epoch: 1, CreatedAt: noon}
	leased := born
	leased.Lease = time.Minute
	ending := func(id string) *parcel { return parcelOf(Commit{RunID: id, Epoch: 1, Status: "succeeded", At: later}) }
	equal(t, shipped(t, s,
		&parcel{run: &leased, events: numbered(1, 1)}, parcelOf(Commit{RunID: "goes on", Epoch: 1, Intent: true}), ending("ends"),
		parcelOf(Commit{RunID: "claimed", Epoch: 0}), parcelOf(Commit{RunID: "stopped", Epoch: 1, Intent: true}),
		ending("unread"), ending("talks"), ending("in line"), ending("locked"), ending("handed back"),
	), []bool{true, true, true, false, false, false, false, false, false, false})
	is(t, other.Close(ctx), nil)

	equal(t, must(s.Run(ctx, "born")), born)
	ended := must(s.Run(ctx, "ends"))
	equal(t, []any{ended.Status, ended.FinishedAt, ended.Secrets}, []any{"succeeded", &later, []byte(nil)})
	for id, events := range map[string]int{"born": 1, "goes on": 2, "ends": 2, "claimed": 0, "stopped": 0, "unread": 0, "locked": 0} {
		equal(t, len(journalOf(t, s, id)), events)
	}
	is(t, s.RequeueLapsed(ctx, nil), nil)
	equal(t, []string{statusOf(t, s, "born"), statusOf(t, s, "goes on")}, []string{running, queued})
}

func TestOneBadWriteCostsItsGroupOnlyTime(t *testing.T) {
	s := open(t, postgresOptions(storetest.Database(t)))
	id := newRun(t, s, running)
	equal(t, shipped(t, s, parcelOf(Commit{RunID: id, Epoch: 1}), &parcel{run: &Run{ID: "r", User: "\x00", Status: running}}), []bool{false, false})
	equal(t, len(journalOf(t, s, id)), 0)
	is(t, s.CreateRun(t.Context(), Run{ID: "r", User: "\x00", Status: running}, nil, nil), ErrBadText)
}

func TestAGroupThatIsCutOffHasAnUnknownOutcome(t *testing.T) {
	url := storetest.Database(t)
	s := open(t, postgresOptions(url))
	id := newRun(t, s, running)
	is(t, storetest.Exec(url, `CREATE FUNCTION cut() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); RETURN NEW; END';
		CREATE CONSTRAINT TRIGGER cut AFTER INSERT ON events DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION cut()`), nil)
	_, err := s.ship(t.Context(), *parcelOf(Commit{RunID: id, Epoch: 1}))
	is(t, err, ErrUnknownOutcome)
}

func TestACourierThatGetsNoConnectionHoldsNoWriteUp(t *testing.T) {
	url := storetest.Database(t)
	s := open(t, postgresOptions(url))
	id, name := newRun(t, s, running), must(pgx.ParseConfig(url)).Database
	var mode string
	is(t, s.courier.db.Raw("SHOW plan_cache_mode").Scan(&mode).Error, nil)
	equal(t, mode, "force_generic_plan")

	must(s.courier.db.DB()).SetMaxIdleConns(0)
	is(t, storetest.Exec(strings.Replace(url, name, "postgres", 1), "ALTER DATABASE "+name+" ALLOW_CONNECTIONS false"), nil)
	is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Events: numbered(1, 2)}), nil)
	equal(t, len(journalOf(t, s, id)), 2)
}
