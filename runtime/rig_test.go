package runtime_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tenon/nodes"
	"tenon/nodes/builtin"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
	"tenon/store"
	"tenon/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(bothDatabases{m}) }

// bothDatabases runs the tests on SQLite, and then on Postgres those that made a rig.
type bothDatabases struct{ *testing.M }

var (
	onPostgres bool
	rigged     sync.Map // The names of tests.
)

func (m bothDatabases) Run() int {
	if code := m.M.Run(); code != 0 {
		return code
	}
	var names []string
	for name := range rigged.Range {
		names = append(names, name.(string))
	}
	if onPostgres = true; names == nil || flag.Set("test.run", "^("+strings.Join(names, "|")+")$") != nil {
		return 0
	}
	return m.M.Run()
}

// database says where a test's store is, in this round.
func database(t *testing.T) store.Options {
	name, _, _ := strings.Cut(t.Name(), "/")
	if rigged.Store(name, true); !onPostgres {
		return store.Options{Dir: t.TempDir()}
	}
	t.Log("on Postgres")
	return store.Options{URL: storetest.Database(t), SecretKey: storetest.SecretKey}
}

// patience only bounds a test that has gone wrong.
const patience = time.Minute

// A rig is an engine serving from a real database, with a model server and a receiver on loopback.
type rig struct {
	*runtime.Engine
	t                     *testing.T
	database              store.Options
	maxRunning, maxQueued int
	allowed               []netip.Prefix
	lease                 time.Duration
	store                 *store.Store
	connections           *runtime.Connections
	model                 *modeltest.Server
	receiver              *httptest.Server
	stopServing           func()

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	received []received
}

type received struct {
	line   string // "POST /path body"
	header http.Header
}

func newRig(t *testing.T, replies ...modeltest.Reply) *rig {
	return newRigOn(t, database(t), replies...)
}

func newRigOn(t *testing.T, database store.Options, replies ...modeltest.Reply) *rig {
	r := &rig{t: t, database: database, model: modeltest.New(t, replies...), handlers: map[string]http.HandlerFunc{}}
	r.allowed = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	r.receiver = httptest.NewServer(http.HandlerFunc(r.receive))
	t.Cleanup(r.receiver.Close)
	r.boot()
	t.Cleanup(r.shutDown)
	return r
}

func (r *rig) boot() {
	var err error
	r.store, err = store.Open(r.t.Context(), r.database)
	r.must(err)
	r.connections, _ = runtime.NewConnections(r.store, []byte("m: {type: openai_compatible, base_url: '"+r.model.URL+"'}"), nil)
	r.Engine = runtime.New(runtime.Config{Store: r.store, Types: builtin.Registry(), World: runtime.Live(r.connections, r.allowed...), Lease: r.lease,
		MaxRunning: r.maxRunning, MaxQueued: r.maxQueued,
	})
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func(e *runtime.Engine) { served <- e.Serve(ctx, func() {}) }(r.Engine)
	r.stopServing = sync.OnceFunc(func() {
		cancel()
		r.must(<-served)
	})
}

func (r *rig) shutDown() {
	r.stopServing()
	r.must(r.store.Close())
}

func (r *rig) restart() {
	r.shutDown()
	r.boot()
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) receive(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	r.mu.Lock()
	r.received = append(r.received, received{strings.TrimSpace(fmt.Sprint(req.Method, " ", req.URL, " ", string(body))), req.Header})
	handler := r.handlers[req.URL.Path]
	r.mu.Unlock()
	if handler != nil {
		handler(w, req)
	}
}

func (r *rig) handle(path string, handler http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.handlers[path] = handler
}

// hold makes a path's requests wait, until release is called or the client hangs up.
func (r *rig) hold(path string) (arrived <-chan struct{}, release func()) {
	arrivals, released := make(chan struct{}, 100), make(chan struct{})
	r.handle(path, func(_ http.ResponseWriter, req *http.Request) {
		arrivals <- struct{}{}
		select {
		case <-released:
		case <-req.Context().Done():
		}
	})
	release = sync.OnceFunc(func() { close(released) })
	r.t.Cleanup(release)
	return arrivals, release
}

func (r *rig) requests() []received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.received)
}

func (r *rig) wantRequests(want ...string) {
	r.t.Helper()
	var got []string
	for _, request := range r.requests() {
		got = append(got, request.line)
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the receiver got %q, want %q", got, want)
	}
}

// document makes a graph whose input node is "in". Each edge is "from to".
func document(nodes string, edges ...string) string {
	source := "version: 1\nname: g\nnodes:\n  in: {type: input}\n"
	for line := range strings.Lines(strings.TrimSpace(nodes)) {
		source += "  " + strings.TrimSpace(line) + "\n"
	}
	source += "edges:\n"
	for _, edge := range edges {
		from, to, _ := strings.Cut(edge, " ")
		source += fmt.Sprintf("  - {from: %s, to: %s}\n", from, to)
	}
	return source
}

// source points a document's $R at the receiver.
func (r *rig) source(document string) []byte {
	return []byte(strings.ReplaceAll(document, "$R", r.receiver.URL))
}

// begin starts a run, and does not wait for it.
func (r *rig) begin(document string) string {
	r.t.Helper()
	run, err := r.Start(r.t.Context(), runtime.Start{Source: r.source(document)}, 0)
	r.must(err)
	return run.ID
}

// run starts a run, and waits until it comes to rest in the status.
func (r *rig) run(document string, want runtime.Status) *runtime.Run {
	r.t.Helper()
	run, err := r.Start(r.t.Context(), runtime.Start{Source: r.source(document)}, patience)
	r.must(err)
	return r.wantStatus(run, want)
}

func (r *rig) rest(id string, want runtime.Status) *runtime.Run {
	r.t.Helper()
	run, err := r.Get(r.t.Context(), id, patience)
	r.must(err)
	return r.wantStatus(run, want)
}

func (r *rig) wantStatus(run *runtime.Run, want runtime.Status) *runtime.Run {
	r.t.Helper()
	if run.Status != want {
		r.t.Fatalf("the run is %s (%v), want %s", run.Status, run.Error, want)
	}
	return run
}

// until follows a run until the condition holds.
func (r *rig) until(id string, holds func(*runtime.Run) bool) *runtime.Run {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	for update, err := range r.Watch(ctx, id, 0) {
		if r.must(err); update.Run != nil && holds(update.Run) {
			return update.Run
		}
	}
	r.t.Fatal("the run never got there")
	return nil
}

// decide answers the run's first question.
func (r *rig) decide(run *runtime.Run, choice runtime.Choice, args string) error {
	d := runtime.Decision{ID: run.Pending[0].ID, Decision: choice}
	if args != "" {
		d.Args = []byte(args)
	}
	return r.Decide(r.t.Context(), run.ID, d, "tester")
}

func (r *rig) wantEffects(run *runtime.Run, want ...string) {
	r.t.Helper()
	var got []string
	for _, effect := range run.Effects {
		got = append(got, fmt.Sprint(effect.Node, " ", effect.Status))
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the ledger has %q, want %q", got, want)
	}
}

func (r *rig) wantCode(err error, code string) {
	r.t.Helper()
	if refusal, ok := errors.AsType[*nodes.Error](err); !ok || refusal == nil || refusal.Code != code {
		r.t.Errorf("got %v, want the code %s", err, code)
	}
}

func calls(name, args string) modeltest.Reply {
	return modeltest.Reply{Calls: []modeltest.Call{{Name: name, Args: args}}}
}

// replying is an agent whose terminal tool send is paired with the output out.
func replying(more string) string {
	return document(`
		a: {type: agent, settings: {model: m/x, prompt: hi}}
		look: {type: http, settings: {description: d, url: $R/look}}
		send: {type: http, settings: {description: d, terminal: true, parameters: {type: object, required: [text], properties: {text: {type: string}}}, `+
		`answer: '{{ args.text }}', method: POST, url: $R/reply, body: {text: '{{ args.text }}'}, channel: c, `+more+`}}
		out: {type: output.webhook, settings: {url: $R/reply, body: {text: '{{ nodes.a.text }}'}, channel: c}}
		end: {type: output.response, settings: {value: '{{ nodes.a.text }}'}}`,
		"in a", "look a.tools", "send a.tools", "a out", "out end")
}

// posting is a graph of one write, with these further settings.
func posting(more string) string {
	return document("w: {type: http, settings: {method: POST, url: $R/w, body: {at: '{{ now() }}'}, "+more+"}}", "in w")
}
