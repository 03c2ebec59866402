package main

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tenon/graph"
	"tenon/nodes/model/modeltest"
)

// outside is a model and a receiver on local ports, and a folder of graphs that point at them.
//
// The model does as its prompt says: "text:X" answers X, "call:X" calls send with X,
// and "hang:X" streams X and never ends. It answers a tool's result with "Noted.".
// The receiver does as its path says: accept, refuse, break (a 500) or hold.
type outside struct {
	t   *testing.T
	dir string
	// program is run in place of this binary, unless it is empty.
	program string
	// env is added to the environment of each process.
	env      []string
	model    *modeltest.Server
	receiver *httptest.Server
	// held gets a value as a request or a response is held, and closing release lets it go.
	held, release chan struct{}

	mu  sync.Mutex
	got []string
}

func newOutside(t *testing.T, dir string) *outside {
	o := &outside{t: t, dir: dir, held: make(chan struct{}, 10), release: make(chan struct{})}
	o.model = modeltest.NewFunc(t, o.answer)
	o.receiver = httptest.NewServer(http.HandlerFunc(o.receive))
	t.Cleanup(o.receiver.Close)

	// Closing a server would free its port for another test. An open connection's own end keeps one, and refuses callers.
	keeper, err := net.Dial("tcp", o.receiver.Listener.Addr().String())
	check(t, err)
	t.Cleanup(func() { check(t, keeper.Close()) })

	urls := strings.NewReplacer("MODEL_URL", o.model.URL, "RECEIVER_URL", o.receiver.URL, "DOWN_URL", "http://"+keeper.LocalAddr().String())
	files, err := filepath.Glob("testdata/files/*")
	check(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, filepath.Base(file)), []byte(urls.Replace(string(text))), 0o600))
	}
	return o
}

func (o *outside) answer(request modeltest.Request) modeltest.Reply {
	last := request.Messages[len(request.Messages)-1]
	switch verb, text, _ := strings.Cut(last.Content, ":"); {
	case last.Role == "tool":
		return modeltest.Reply{Text: "Noted."}
	case verb == "call":
		args := graph.JSON(map[string]string{"text": text})
		return modeltest.Reply{Text: "I will say " + text, Calls: []modeltest.Call{{Name: "send", Args: string(args)}}}
	case verb == "hang":
		o.held <- struct{}{}
		return modeltest.Reply{Text: text, Hold: o.release}
	default:
		return modeltest.Reply{Text: text}
	}
}

func (o *outside) receive(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	o.mu.Lock()
	o.got = append(o.got, string(body))
	o.mu.Unlock()
	switch r.URL.Path {
	case "/refuse":
		w.WriteHeader(http.StatusForbidden)
	case "/break":
		http.Error(w, "\x1b[2Jbroken", http.StatusInternalServerError)
	case "/hold":
		o.held <- struct{}{}
		select {
		case <-o.release:
		case <-r.Context().Done():
		}
	}
}

func (o *outside) bodies() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.got)
}

// received checks all that the receiver has got.
func (o *outside) received(want ...string) {
	o.t.Helper()
	if got := o.bodies(); !slices.Equal(got, want) {
		o.t.Fatalf("the receiver got %q, want %q", got, want)
	}
}

// patience only keeps a broken test from hanging.
const patience = time.Minute

func (o *outside) awaitHeld() {
	o.t.Helper()
	select {
	case <-o.held:
	case <-time.After(patience):
		o.t.Fatal("nothing came to be held")
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
