package web

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"tenon/fixtures"
	"tenon/nodes/builtin"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
	"tenon/store"
)

const (
	adminKey = "the-admin-key-of-these-tests"
	bigID    = "9007199254740993"
)

// desk is an agent with a read tool, a terminal tool, and an output on that tool's channel.
//
//go:embed testdata/desk.yaml
var desk string

// echo is a graph whose output is its input.
func echo(name string) string {
	return `version: 1
name: ` + name + `
nodes:
  start: {type: input}
  result: {type: output.response, settings: {value: "{{ input }}"}}
edges:
  - {from: start, to: result}
`
}

// sendAnswer is the model calling desk's terminal tool.
var sendAnswer = modeltest.Reply{Calls: []modeltest.Call{{Name: "send", Args: `{"text":"It shipped."}`}}}

// site is a whole server on a database on disk. Its connection "local" is a scripted model.
type site struct {
	t        *testing.T
	url      string
	dir      string
	config   Config
	server   *Server
	model    *modeltest.Server
	receiver *receiver
	log      *logBuffer
	// shutDown ends the context that the server was made with.
	shutDown context.CancelFunc
	// handled gets the path of each request that carries Test-Notify, once its handler has returned.
	handled chan string
}

func newSite(t *testing.T, replies ...modeltest.Reply) *site {
	t.Helper()
	s := &site{t: t, dir: t.TempDir(), model: modeltest.New(t, replies...), receiver: newReceiver(t), log: &logBuffer{}, handled: make(chan string, 1)}
	log := slog.New(slog.NewTextHandler(s.log, nil))
	db, err := store.Open(t.Context(), store.Options{Dir: s.dir, Log: log})
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })

	file := fmt.Appendf(nil, "local: {type: openai_compatible, base_url: %q}", s.model.URL)
	connections, problems := runtime.NewConnections(db, file, func(string) (string, bool) { return "", false })
	if problems.Failed() {
		t.Fatal(problems)
	}
	types := builtin.Registry()
	engine := runtime.New(runtime.Config{Store: db, Types: types, World: runtime.Live(connections), Scripted: fixtures.PlayWorld, Log: log})
	served := make(chan error)
	go func() { served <- engine.Serve(t.Context(), func() {}) }()
	t.Cleanup(func() { must(t, <-served) })

	life, shutDown := context.WithCancel(t.Context())
	s.shutDown = shutDown
	s.config = Config{Store: db, Engine: engine, Connections: connections, Types: types, AdminKey: adminKey, Log: log}
	s.server, err = New(life, s.config)
	must(t, err)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.server.ServeHTTP(w, r)
		if r.Header.Get("Test-Notify") != "" {
			s.handled <- r.URL.Path
		}
	}))
	t.Cleanup(listener.Close)
	s.url = listener.URL
	return s
}

// publish saves a document, with RECEIVER for the receiver's address, and publishes it.
func (s *site) publish(name, source string) {
	s.t.Helper()
	s.expect(call{route: "PUT /graphs/" + name, body: strings.ReplaceAll(source, "RECEIVER", s.receiver.url), status: 200})
	s.expect(call{route: "POST /graphs/" + name + "/publish", body: `{"override":"An example's cases name other hosts."}`, status: 200})
}

// waitingRun runs desk until its terminal call waits for approval. It returns the
// run's path, and the start of a decision's body.
func (s *site) waitingRun() (path, decision string) {
	s.t.Helper()
	s.publish("desk", desk)
	run := s.expect(call{
		route: "POST /graphs/desk/runs?wait=60s", body: `{"input":{"id":7}}`,
		status: 200, want: fields{"status": `"waiting"`, "pending.#.node": `["send"]`},
	})
	return "/runs/" + run.text("id"), `{"id":` + run.raw("pending.0.id")
}

// receiver records the requests of http nodes. /refuse answers 400, once refuse is closed.
type receiver struct {
	url    string
	refuse chan struct{}
	mu     sync.Mutex
	got    []string
}

func newReceiver(t *testing.T) *receiver {
	rec := &receiver{refuse: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/refuse" {
			select {
			case <-rec.refuse:
			case <-r.Context().Done():
			}
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		body, _ := io.ReadAll(r.Body)
		rec.mu.Lock()
		defer rec.mu.Unlock()
		rec.got = append(rec.got, strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.URL.Path, body)))
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"ok":true}`)
	}))
	t.Cleanup(server.Close)
	rec.url = server.URL
	return rec
}

// received fails the test unless the receiver got exactly these requests.
func (s *site) received(want ...string) {
	s.t.Helper()
	s.receiver.mu.Lock()
	defer s.receiver.mu.Unlock()
	if !slices.Equal(s.receiver.got, want) {
		s.t.Errorf("the receiver got %q, want %q", s.receiver.got, want)
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
