package runtime_test

import (
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
	"tenon/store"
	"tenon/store/storetest"
)

func postgresAt(url string) store.Options {
	return store.Options{URL: url, SecretKey: storetest.SecretKey}
}

// pair is a process that will hold a run, and another that joins it on its database.
func pair(t *testing.T, replies ...modeltest.Reply) (holder *rig, join func() *rig) {
	db := postgresAt(storetest.Database(t))
	return newRigOn(t, db, replies...), func() *rig { return newRigOn(t, db) }
}

func TestAnotherProcessFollowsARunLiveAndCancelsIt(t *testing.T) {
	text := strings.Repeat("<é", 2000)
	holder, join := pair(t, modeltest.Reply{Text: text, Hold: make(chan struct{})})
	arrived, release := holder.hold("/r")
	id := holder.begin(document("r: {type: http, settings: {url: $R/r}}\nr2: {type: http, settings: {url: $R/r2}}\na: {type: agent, settings: {model: m/x, prompt: hi}}", "in r", "r r2", "r2 a"))
	_, releaseSecond := holder.hold("/r2")
	<-arrived
	other, shown := join(), ""
	for update, err := range other.Watch(t.Context(), id, 0) {
		other.must(err)
		release()
		for _, e := range update.Events {
			if e.Type == "node.started" && e.Node == "r2" { // No boundary has committed it.
				releaseSecond()
			}
			if e.Type == "text.delta" {
				var data struct{ Text string }
				other.must(json.Unmarshal(e.Data, &data))
				shown += data.Text
			}
		}
		if shown == text {
			other.must(other.Cancel(t.Context(), id, "tester"))
		}
	}
	other.rest(id, runtime.Cancelled)
}

func TestAChangedConnectionHoldsAtOnceInOtherProcesses(t *testing.T) {
	a, join := pair(t)
	b := join()
	for _, key := range []string{"first", "second"} {
		a.must(a.connections.Save(t.Context(), "c", nodes.Connection{Type: "openai_compatible", BaseURL: a.model.URL, APIKey: key}))
		conn, err := b.connections.Get(t.Context(), "c", nodes.Purpose("model"))
		if a.must(err); conn.APIKey != key {
			t.Errorf("got the key %q, want %q", conn.APIKey, key)
		}
	}
	a.must(a.connections.Delete(t.Context(), "c"))
	_, err := b.connections.Get(t.Context(), "c", nodes.Purpose("model"))
	a.wantCode(err, "unknown_connection")
}

func TestAWorkerStopsWorkOnARunThatItLost(t *testing.T) {
	r, _ := pair(t)
	r.lease = time.Second
	r.restart()
	arrived, dropped := make(chan struct{}), make(chan struct{})
	r.handle("/r", func(_ http.ResponseWriter, req *http.Request) {
		close(arrived)
		<-req.Context().Done()
		close(dropped)
	})
	id := r.begin(document("r: {type: http, settings: {url: $R/r, timeout: 1h}}", "in r"))
	<-arrived
	r.must(storetest.Exec(r.database.URL, "UPDATE runs SET epoch = epoch + 1, lease_until = lease_until + 3600000 WHERE id = $1", id))
	select {
	case <-dropped:
	case <-time.After(patience):
		t.Fatal("the read went on")
	}
}

func TestAWriteThatEndsDuringAnOutageIsNotInDoubt(t *testing.T) {
	server := storetest.NewServer(t)
	r := newRigOn(t, postgresAt(server.Database(t)))
	arrived, release := r.hold("/w")
	id := r.begin(posting(""))
	<-arrived
	server.Crash(t)
	release()
	if _, err := r.queue("g", "/refused"); err == nil {
		t.Error("a run was accepted with no database")
	}
	server.Start(t)
	r.wantEffects(r.rest(id, runtime.Succeeded), "w delivered")
	r.wantRepeats(1)
}

// deafProxy stands before a database. When a run's start or an effect is committed, it cuts the client off in place of the answer.
func deafProxy(t *testing.T, database string) (address string, cuts *atomic.Int32) {
	target, err := url.Parse(database)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var pumps sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		pumps.Wait()
	})
	cuts = new(atomic.Int32)
	// pump copies until either side ends, or cut says so.
	pump := func(to, from net.Conn, cut func(chunk string) bool) {
		defer func() { _, _ = to.Close(), from.Close() }()
		for buffer := make([]byte, 1<<16); ; {
			n, err := from.Read(buffer)
			if err != nil || cut(string(buffer[:n])) {
				return
			}
			_, _ = to.Write(buffer[:n]) // The other pump sees a broken connection.
		}
	}
	host := target.Host
	pumps.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", host)
			if err != nil {
				_ = client.Close()
				continue
			}
			var journals atomic.Bool
			pumps.Go(func() {
				pump(server, client, func(chunk string) bool {
					journals.Store(journals.Load() || strings.Contains(chunk, "run.started") || strings.Contains(chunk, "effect."))
					return false
				})
			})
			pumps.Go(func() {
				pump(client, server, func(chunk string) bool {
					// The server says that it is ready, and in no transaction.
					cut := strings.Contains(chunk, "Z\x00\x00\x00\x05I") && journals.Swap(false)
					if cut {
						cuts.Add(1)
					}
					return cut
				})
			})
		}
	})
	target.Host = listener.Addr().String()
	return target.String(), cuts
}

func TestACommitWhoseAnswerIsLostCountsOnce(t *testing.T) {
	address, cuts := deafProxy(t, storetest.Database(t))
	r := newRigOn(t, postgresAt(address))
	r.wantEffects(r.run(posting(""), runtime.Succeeded), "w delivered")
	r.wantRepeats(1)
	runs, _, err := r.List(t.Context(), store.RunFilter{})
	if r.must(err); len(runs) != 1 || cuts.Load() != 3 {
		t.Errorf("got %d runs after %d lost answers, want one after those to its start, intent and outcome", len(runs), cuts.Load())
	}
}
