//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tenon/nodes/model/modeltest"
	"tenon/store/storetest"
)

// noLookups is set for every tenon that the manual starts.
const noLookups = "MANUAL_NO_LOOKUPS"

func init() {
	if os.Getenv(noLookups) != "" {
		net.DefaultResolver.PreferGo = true
		net.DefaultResolver.Dial = func(context.Context, string, string) (net.Conn, error) {
			return nil, errors.New("the manual's commands may look no name up")
		}
	}
}

// standIns take the place of each address that the manual's commands name.
type standIns struct {
	test   *testing.T
	folder string
	model  *modeltest.Server
	// receiver takes every request, but for the first to /refuse-once.
	receiver *httptest.Server
	// front passes requests on to a server on the folder's tenon-data, which it starts if none is running.
	front *httptest.Server
	// databases has URLs, by the name that a page gives.
	databases map[string]string

	mu      sync.Mutex
	server  *exec.Cmd
	address *url.URL
}

func newStandIns(t *testing.T, folder string) *standIns {
	s := &standIns{test: t, folder: folder, databases: map[string]string{}}
	s.model = modeltest.NewFunc(t, func(request modeltest.Request) modeltest.Reply {
		for cue, answer := range map[string]string{"lamp arrived": "order", "page is blank": "fault", "France": "The capital of France is Paris."} {
			if strings.Contains(request.Messages[len(request.Messages)-1].Content, cue) {
				return modeltest.Reply{Text: answer}
			}
		}
		return modeltest.Reply{Text: "Good day."}
	})
	var refused atomic.Bool
	s.receiver = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/refuse-once" && !refused.Swap(true) {
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	s.front = httptest.NewServer(http.HandlerFunc(s.passOn))
	t.Cleanup(func() {
		s.stopServer()
		s.front.Close()
		s.receiver.Close()
	})
	return s
}

// environment leaves no command a default address.
func (s *standIns) environment() []string {
	return []string{
		noLookups + "=1", "HOME=" + s.folder, "PATH=" + os.Getenv("PATH"), "TENON_API_KEY=" + adminKey,
		"TENON_ADDR=127.0.0.1:0", "TENON_SERVER=" + s.front.URL, "TENON_CONNECTIONS=" + filepath.Join(s.folder, "connections.yaml"),
	}
}

func (s *standIns) passOn(w http.ResponseWriter, r *http.Request) {
	address, err := s.startServer()
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	proxy := httputil.ReverseProxy{Rewrite: func(passed *httputil.ProxyRequest) { passed.SetURL(address) }}
	proxy.ServeHTTP(w, r)
}

func (s *standIns) startServer() (*url.URL, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server != nil {
		return s.address, nil
	}
	cmd := exec.Command("tenon", "serve")
	cmd.Dir, cmd.Env, cmd.Stderr = s.folder, append(s.environment(), "TENON_ADMIN_KEY="+adminKey), s.test.Output()
	ready, err := startService(cmd)
	if err == nil {
		s.server = cmd
		s.address, err = url.Parse(strings.TrimPrefix(ready, "Tenon is serving at "))
	}
	return s.address, err
}

func (s *standIns) stopServer() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server != nil {
		if err := stopService(s.server); err != nil {
			s.test.Errorf("stopping the server: %v", err)
		}
		s.server = nil
	}
}

func (s *standIns) namesADatabase(args []string) bool {
	for _, database := range s.databases {
		if slices.Contains(args, database) || slices.Contains(args, "--dbname="+database) {
			return true
		}
	}
	return false
}

// confine points a text's addresses at the stand-ins, and ends the test at one that has none.
func (s *standIns) confine(place, text string) string {
	text, err := redirect(text, func(origin string) string {
		switch name, isDatabase := strings.CutPrefix(origin, "postgres://tenon:PASSWORD@db.internal:5432/"); {
		case isDatabase:
			if s.databases[name] == "" {
				s.databases[name] = storetest.Database(s.test)
			}
			return s.databases[name]
		case origin == "http://127.0.0.1:7300", origin == "https://tenon.example.com":
			return s.front.URL
		case origin == "https://model.example":
			return s.model.URL
		case origin == "http://127.0.0.1:4318", keptForExamples.MatchString(origin):
			return s.receiver.URL
		}
		return ""
	})
	if err != nil {
		s.test.Fatalf("%s: %v", place, err)
	}
	return text
}

var (
	// Ollama's preset stands for a port of this machine.
	anAddress       = regexp.MustCompile(`postgres(?:ql)?://[^\s'"]+|\w+://[^\s'"/,}]*|\bollama\b`)
	keptForExamples = regexp.MustCompile(`^https://([\w-]+\.)*example(\.com)?$`)
	listenAddress   = regexp.MustCompile(`(-addr[ =]|_ADDR=)\S+`)
)

// redirect replaces each origin with its stand-in, and each address to listen on with a free port.
func redirect(text string, standIn func(origin string) string) (_ string, err error) {
	text = anAddress.ReplaceAllStringFunc(text, func(origin string) string {
		to := standIn(origin)
		if to == "" {
			err = fmt.Errorf("%s has no stand-in: use a host under .example, or 127.0.0.1:7300 for Tenon", origin)
		}
		return to
	})
	return listenAddress.ReplaceAllString(text, "${1}127.0.0.1:0"), err
}

func TestTheManualsAddressesAreRedirectedOrRefused(t *testing.T) {
	t.Parallel()
	known := func(origin string) string { return map[string]string{"https://a.example": "MOCK"}[origin] }
	for text, want := range map[string]string{
		`curl "https://a.example/b"`:                     `curl "MOCK/b"`,
		"tenon serve --addr :80 --metrics-addr=[::]:81":  "tenon serve --addr 127.0.0.1:0 --metrics-addr=127.0.0.1:0",
		"curl https://a.example https://a.example.org/b": "",
		"curl https://a.example:8443":                    "",
		"curl https://a.example@b.example":               "",
		"pg_dump postgres:///tenon":                      "",
		"{type: openai_compatible, preset: ollama}":      "",
	} {
		if got, err := redirect(text, known); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s: got %q and %v, want %q", text, got, err, want)
		}
	}
}
