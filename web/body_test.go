package web

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"
)

const hookedEcho = `version: 1
name: hooked
nodes:
  start: {type: input, settings: {webhook: {}}}
  result: {type: output.response, settings: {value: done}}
edges:
  - {from: start, to: result}
`

// waysIn publishes a graph, and returns a route for each way in which a body reaches the server.
func (s *site) waysIn() []string {
	s.publish("hooked", hookedEcho)
	hook := s.expect(call{route: "GET /graphs/hooked/webhook", status: 200}).text("path")
	return []string{"POST /graphs/hooked/runs", "POST /session", "POST //v1/chat/completions", "POST //mcp", "POST /" + hook, "POST /files"}
}

// promise sends a request's head and the first byte of its body, and returns the answer.
func (s *site) promise(c call, length int) answer {
	req := s.request(s.t.Context(), c)
	conn, err := new(net.Dialer).DialContext(s.t.Context(), "tcp", req.Host)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(patience))
	_, _ = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: %s\r\nContent-Length: %d\r\n\r\n{", req.URL.Path, req.Host, req.Header.Get("Authorization"), length)
	res, err := http.ReadResponse(bufio.NewReader(conn), req)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer func() { _ = res.Body.Close() }()
	body, _ := io.ReadAll(res.Body)
	return answer{res.StatusCode, res.Header, string(body)}
}

func TestEveryWayInRefusesALargeOrDeepBody(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	nested := func(depth int) string {
		return `{"input":` + strings.Repeat("[", depth) + `"]\"["` + strings.Repeat("]", depth) + "}"
	}
	for _, route := range s.waysIn() {
		if a := s.promise(call{route: route}, 1<<30); a.status != 413 || !strings.Contains(a.body, "body_too_large") {
			t.Errorf("%s answers a large body with %d %s", route, a.status, a.body)
		}
		a := s.send(t.Context(), call{route: route, body: nested(20_000)})
		if route != "POST /files" && (a.status != 400 || !strings.Contains(a.body, "nested more than 512 deep")) {
			t.Errorf("%s answers a deep body with %d %s", route, a.status, a.body)
		}
	}
	s.expect(call{route: "POST /graphs/hooked/runs?wait=60s", body: nested(400), status: 200})

	// This one does not say how long it is.
	req := s.request(t.Context(), call{route: "POST //mcp"})
	req.Body, req.ContentLength = io.NopCloser(strings.NewReader(strings.Repeat(" ", largeBody+1))), -1
	res, err := http.DefaultTransport.RoundTrip(req)
	must(t, err)
	if must(t, res.Body.Close()); res.StatusCode != 413 {
		t.Errorf("a long body in chunks gets %s", res.Status)
	}
}

func TestEveryWayInGivesUpOnASlowBody(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	calls := []call{{route: "POST /keys", header: anonymous, status: 401}, {route: "POST /nowhere", status: 404}}
	for _, route := range s.waysIn() {
		calls = append(calls, call{route: route, status: 408})
	}
	s.with(func(c *Config) { c.bodyTimeout = 50 * time.Millisecond })
	var wg sync.WaitGroup
	for _, c := range calls {
		wg.Go(func() {
			if a := s.promise(c, 100); a.status != c.status {
				t.Errorf("%s answers with %d %s", c.route, a.status, a.body)
			}
		})
	}
	wg.Wait()
}
