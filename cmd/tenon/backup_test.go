//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"tenon/graph"
	"tenon/runtime"
	"tenon/store"
	"tenon/store/storetest"
)

// tally keeps a value of state, and then sends its run's id through a stored connection.
const tally = `version: 1
name: tally
nodes:
  start: {type: input}
  seen: {type: state, settings: {op: add_if_new, key: "{{ run.id }}"}}
  send: {type: http, settings: {connection: shop, method: POST, url: "RECEIVER_URL/{{ input.how }}", body: "{{ run.id }}"}}
edges: [{from: start, to: seen}, {from: seen, to: send}]`

func TestABackupTakenUnderLoadRestoresWholeAndRepeatsNoWrite(t *testing.T) {
	o, s := serving(t, "desk")
	s.must("PUT", "/connections/shop", `{"type": "http", "base_url": "`+o.receiver.URL+`", "api_key": "the shop's key"}`)
	s.must("PUT", "/graphs/tally", strings.Replace(tally, "RECEIVER_URL", o.receiver.URL, 1))
	s.must("POST", "/graphs/tally/publish", "")
	s.must("PUT", "/graphs/clock", everySecond)
	s.must("POST", "/graphs/clock/publish", "")
	approvedLater := s.run("POST", "/graphs/desk/runs?wait=1m", `{"input": {"say": "call:Once."}}`, runtime.Waiting)
	inFlight := s.run("POST", "/graphs/tally/runs", `{"input": {"how": "hold"}}`, "").ID
	o.awaitHeld()

	var load sync.WaitGroup
	var enough atomic.Bool
	for range 4 {
		load.Go(func() {
			for !enough.Load() {
				response, err := s.send("POST", "/graphs/tally/runs?wait=1m", adminKey, `{"input": {"how": "accept"}}`)
				if err != nil || response.Body.Close() != nil || response.StatusCode != 200 {
					t.Errorf("under a backup, a start got %v, %v", response, err)
					return
				}
			}
		})
	}
	eventually(t, "load", func() bool { return len(o.bodies()) > 30 })
	before := s.runs("graph=tally&status=succeeded")
	o.finishes(0, "only with the key in tenon-data/secret.key", "backup", "backup.db")
	taken, sent := time.Now(), len(o.bodies())
	eventually(t, "more load", func() bool { return len(o.bodies()) > sent+10 })
	enough.Store(true)
	load.Wait()
	close(o.release)
	s.decide(approvedLater, runtime.Approve)
	eventually(t, "a tick after the backup", func() bool {
		return slices.ContainsFunc(s.runs("graph=clock"), func(run runtime.RunSummary) bool { return run.CreatedAt.After(taken) })
	})
	s.signal(syscall.SIGTERM)
	s.exits(0)
	stopped, all := time.Now(), o.bodies()

	o.finishes(1, "exists, and is never replaced", "restore", "backup.db")
	o.finishes(2, "does not hold the secret key", "restore", "backup.db", "--data", "restored")
	o.env = append(o.env, "TENON_DATA=restored", "TENON_SECRET_KEY="+strings.TrimSpace(string(contents(t, o.dir, "tenon-data/secret.key"))))
	o.finishes(0, "Restored", "restore", "backup.db")
	s = o.serve()

	restored := s.runs("graph=tally")
	for _, run := range before {
		if !slices.ContainsFunc(restored, func(r runtime.RunSummary) bool { return r.ID == run.ID && r.Status == runtime.Succeeded }) {
			t.Fatalf("run %s had succeeded before the backup, and is not in it", run.ID)
		}
	}
	for _, summary := range restored {
		run := s.await(summary.ID, "")
		if run.Status == runtime.Waiting || run.ID == inFlight {
			run = s.decide(run, runtime.MarkDelivered)
		}
		state := s.must("GET", "/graphs/tally/memory?run="+run.ID, "")
		if run.Status != runtime.Succeeded || len(run.Nodes) != 3 || !bytes.Contains(state, []byte(`"key":"`+run.ID)) {
			t.Fatalf("a restored run is %s, with the state %s", graph.JSON(run), state)
		}
	}
	approve := graph.JSON(runtime.Decision{ID: approvedLater.Pending[0].ID, Decision: runtime.Approve})
	s.decide(s.run("POST", "/runs/"+approvedLater.ID+"/decisions?wait=1m", string(approve), runtime.Waiting), runtime.MarkDelivered)
	o.received(all...)

	fresh := s.run("POST", "/graphs/tally/runs?wait=1m", `{"input": {"how": "accept"}}`, runtime.Succeeded)
	if got := o.bodies()[len(all):]; len(got) != 1 || !strings.Contains(got[0], fresh.ID) {
		t.Errorf("a new run sent %q", got)
	}
	var schedule struct{ Ticks []store.Tick }
	eventually(t, "a tick after the restore", func() bool {
		check(t, json.Unmarshal(s.must("GET", "/graphs/clock/schedule", ""), &schedule))
		return len(schedule.Ticks) > 0 && schedule.Ticks[0].At.After(stopped) && schedule.Ticks[0].Outcome == runtime.TickStarted
	})
	for _, tick := range schedule.Ticks {
		if tick.At.After(taken) && tick.At.Before(stopped) && tick.Outcome != runtime.TickMissed {
			t.Errorf("a tick that the old server may have had is %s", tick.Outcome)
		}
	}
}

func TestARestoredDumpRepeatsNoWrite(t *testing.T) {
	o, database := onPostgres(t)
	s := o.serve()
	s.publish("desk")
	run := s.run("POST", "/graphs/desk/runs?wait=1m", `{"input": {"say": "call:Once."}}`, runtime.Waiting)
	dumped := dump(t, database)
	s.decide(run, runtime.Approve)
	s.kill()

	restored := storetest.Database(t)
	check(t, storetest.Exec(restored, string(dumped)))
	o.env = append(o.env, "TENON_DATABASE="+restored)
	s = o.serve()
	approve := graph.JSON(runtime.Decision{ID: run.Pending[0].ID, Decision: runtime.Approve})
	s.decide(s.run("POST", "/runs/"+run.ID+"/decisions?wait=1m", string(approve), runtime.Waiting), runtime.MarkDelivered)
	o.received(`{"text":"Once."}`)
}

func TestAnErasedUserIsInNoFileOfTheDataFolder(t *testing.T) {
	o, s := serving(t, "desk")
	start := func(user string, want runtime.Status) {
		file := s.must("POST", "/files", strings.Repeat(user+"-file ", 2000))
		s.run("POST", "/graphs/desk/runs?wait=1m", `{"user": "`+user+`", "conversation": "c", "input": {"say": "text:`+user+`", "file": `+string(file)+`}}`, runtime.Succeeded)
		s.run("POST", "/graphs/desk/runs?wait=1m", `{"user": "`+user+`", "input": {"say": "call:`+user+`"}}`, want)
	}
	holds := func(text string) (found bool) {
		files, err := filepath.Glob(filepath.Join(o.dir, "tenon-data/*"))
		check(t, err)
		return slices.ContainsFunc(files, func(file string) bool { return bytes.Contains(contents(t, file), []byte(text)) })
	}
	for _, user := range []string{"FIRST/ü", "SECOND", "STAYS"} {
		start(user, runtime.Waiting)
	}
	const erased = `runs: 2 \(1 cancelled first\), memories: 2, files: 1\nIn the audit log: (\w+)\n`

	o.env = []string{"TENON_API_KEY=" + adminKey}
	p := o.start("erase", "FIRST/ü", "--server", s.url)
	receipts := []string{p.expect(erased)}
	if p.exits(0); holds("FIRST") || !holds("SECOND-file") {
		t.Error("want only the first user gone from the files of a running server")
	}
	s.kill()

	p = o.start("erase", "SECOND", "--data", "tenon-data")
	receipts = append(receipts, p.expect(erased))
	if p.exits(0); holds("SECOND") || !holds("STAYS-file") {
		t.Error("want the second user gone too, and the third not")
	}
	audit := o.serve().must("GET", "/audit?action=end_user.erased", "")
	for i, actor := range []string{"key:TENON_ADMIN_KEY", "terminal"} {
		if !bytes.Contains(audit, fmt.Appendf(nil, `"actor":%q,"action":"end_user.erased","subject":%q`, actor, receipts[i])) {
			t.Errorf("%s's erasure is not in %s", actor, audit)
		}
	}
}

func TestAServerWithARetentionDeletesOldRuns(t *testing.T) {
	t.Parallel()
	o := newOutside(t, t.TempDir())
	db, err := store.Open(t.Context(), store.Options{Dir: filepath.Join(o.dir, "tenon-data")})
	check(t, err)
	for days, id := range map[time.Duration]string{29: "00000000-young", 31: "00000000-old"} {
		ended := time.Now().Add(-days * 24 * time.Hour)
		check(t, db.CreateRun(t.Context(), store.Run{ID: id, Graph: "g", Status: "succeeded", FinishedAt: &ended}, nil, nil))
	}
	check(t, db.Close())
	o.env = []string{"TENON_RETENTION=30d"}
	s := o.serve()
	s.expect(`deleted what is past retention" runs=1 `)
	if left := s.runs("graph=g"); len(left) != 1 || left[0].ID != "00000000-young" {
		t.Errorf("these are left: %v", left)
	}
}
