//go:build linux

package crashtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"tenon/nodes/model/modeltest"
)

const modelPath = "/model"

// An arrival is one request that reached the outside.
type arrival struct {
	path string
	// from names the process. It is empty for a write that needs approval, which is bound to one credential.
	from string
	// Only a write has these.
	key, body, run string
}

func (a arrival) isWrite() bool { return a.path != "/look" && a.path != modelPath }

// outside is the receiver and the model. The receiver accepts everything, and ignores Idempotency-Key.
type outside struct {
	receiver *httptest.Server
	model    *modeltest.Server

	mu     sync.Mutex
	writes []arrival
	// watch sees each request before it is answered, and may hold it up.
	watch func(arrival)
}

func newOutside(t testing.TB) *outside {
	o := &outside{watch: func(arrival) {}}
	o.receiver, o.model = httptest.NewServer(http.HandlerFunc(o.receive)), modeltest.NewFunc(t, o.reply)
	t.Cleanup(o.receiver.Close)
	return o
}

func sender(header http.Header) string {
	return strings.TrimPrefix(header.Get("Authorization"), "Bearer ")
}

func (o *outside) receive(_ http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil { // Half a request has no effect.
		return
	}
	var fields struct{ Run string }
	_ = json.Unmarshal(body, &fields) // A write that names no run is in no ledger, which the audit reports.
	o.arrive(arrival{path: r.URL.Path, from: sender(r.Header), key: r.Header.Get("Idempotency-Key"), body: string(body), run: fields.Run})
}

// reply plays the desk's agent. Its prompt is the ticket, which decides between the terminal tool and text.
func (o *outside) reply(req modeltest.Request) modeltest.Reply {
	o.arrive(arrival{path: modelPath, from: sender(req.Header)})
	var ticket, round int
	for _, m := range req.Messages {
		switch m.Role {
		case "user":
			ticket, _ = strconv.Atoi(m.Content)
		case "assistant":
			round++
		}
	}
	switch {
	case round == 0:
		return modeltest.Reply{Calls: []modeltest.Call{{Name: "look", Args: "{}"}, {Name: "note", Args: "{}"}}}
	case ticket%3 == 0:
		return modeltest.Reply{Text: "Done."}
	}
	return modeltest.Reply{Calls: []modeltest.Call{{Name: "send", Args: "{}"}}}
}

func (o *outside) arrive(a arrival) {
	o.mu.Lock()
	if a.isWrite() {
		o.writes = append(o.writes, a)
	}
	watch := o.watch
	o.mu.Unlock()
	watch(a)
}

func (o *outside) setWatch(watch func(arrival)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.watch = watch
}

// received returns the writes so far that match.
func (o *outside) received(matches func(arrival) bool) (found []arrival) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, a := range o.writes {
		if matches(a) {
			found = append(found, a)
		}
	}
	return found
}

// A gate holds requests up until it opens.
type gate struct {
	t       testing.TB
	arrived chan arrival
	opened  chan struct{}
	open    func()
}

// hold makes the requests to these paths wait from now on. Those that wait at an earlier gate stay there.
func (o *outside) hold(t testing.TB, paths ...string) *gate {
	g := &gate{t: t, arrived: make(chan arrival, 1000), opened: make(chan struct{})}
	g.open = sync.OnceFunc(func() { close(g.opened) })
	t.Cleanup(g.open)
	o.setWatch(func(a arrival) {
		if slices.Contains(paths, a.path) {
			g.arrived <- a
			<-g.opened
		}
	})
	return g
}

// await returns once n requests have come to the gate.
func (g *gate) await(n int) {
	g.t.Helper()
	eventually(g.t, strconv.Itoa(n)+" requests are held", func() bool { return len(g.arrived) >= n })
}
