package web

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// patience only turns a hang into a failure.
const patience = 90 * time.Second

// call is a request, sent as curl -d would with the admin key, and what its answer must be.
type call struct {
	name string
	// route is a method and a path under /api/v1. A path that starts with // is from the root.
	route string
	// header overrides the defaults. An empty value removes one.
	header headers
	body   string

	status int
	// code, if set, makes the answer a problem with this code, whose detail contains detail.
	code, detail string
	want         fields
	wantHeader   headers
}

type headers map[string]string

// fields maps a gjson path to the JSON text there, so that digits are compared. "" means absent.
type fields map[string]string

var anonymous = headers{"Authorization": ""}

type answer struct {
	status int
	header http.Header
	body   string
}

func (a answer) raw(path string) string  { return gjson.Get(a.body, path).Raw }
func (a answer) text(path string) string { return gjson.Get(a.body, path).String() }

func (s *site) request(ctx context.Context, c call) *http.Request {
	method, path, _ := strings.Cut(c.route, " ")
	url := s.url + prefix + path
	if strings.HasPrefix(path, "//") {
		url = s.url + path[1:]
	}
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(c.body))
	if err != nil {
		panic(err)
	}
	req.Header.Set("Authorization", "Bearer "+adminKey)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for name, value := range c.header {
		if req.Header.Set(name, value); value == "" {
			req.Header.Del(name)
		}
	}
	return req
}

// send checks nothing. A failure to get an answer shows as status 0.
func (s *site) send(ctx context.Context, c call) answer {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	res, err := http.DefaultTransport.RoundTrip(s.request(ctx, c))
	if err != nil {
		return answer{body: err.Error()}
	}
	defer func() { _ = res.Body.Close() }()
	body, err := io.ReadAll(res.Body)
	if err != nil {
		return answer{body: err.Error()}
	}
	return answer{status: res.StatusCode, header: res.Header, body: string(body)}
}

func (s *site) expect(c call) answer {
	s.t.Helper()
	return c.check(s.t, s.send(s.t.Context(), c))
}

// table makes the calls in order, each as a subtest.
func (s *site) table(calls []call) {
	s.t.Helper()
	for _, c := range calls {
		s.t.Run(c.name, func(t *testing.T) { c.check(t, s.send(t.Context(), c)) })
	}
}

// atOnce makes n calls at the same moment, and groups the answers by status.
func (s *site) atOnce(n int, nth func(int) call) map[int][]answer {
	var wg sync.WaitGroup
	begin, answers := make(chan struct{}), make([]answer, n)
	for i := range n {
		wg.Go(func() {
			<-begin
			answers[i] = s.send(s.t.Context(), nth(i))
		})
	}
	close(begin)
	wg.Wait()
	byStatus := map[int][]answer{}
	for _, a := range answers {
		byStatus[a.status] = append(byStatus[a.status], a)
	}
	return byStatus
}

func (c call) check(t *testing.T, a answer) answer {
	t.Helper()
	fail := func(what, got, want string) {
		t.Helper()
		t.Fatalf("%s: %s is %s, want %s\n%.3000s", c.route, what, got, want, a.body)
	}
	if a.status != c.status {
		fail("the status", strconv.Itoa(a.status), strconv.Itoa(c.status))
	}
	if c.code != "" {
		if got := a.header.Get("Content-Type"); got != problemType {
			fail("the content type", got, problemType)
		}
		if a.text("code") != c.code || a.raw("status") != strconv.Itoa(c.status) || a.text("title") != http.StatusText(c.status) {
			fail("the problem", a.text("code"), c.code)
		}
		if detail := a.text("detail"); detail == "" || !strings.Contains(detail, c.detail) {
			fail("the detail", detail, "it to contain "+c.detail)
		}
	}
	for path, want := range c.want {
		if got := a.raw(path); got != want {
			fail(path, got, want)
		}
	}
	for name, want := range c.wantHeader {
		if got := a.header.Get(name); got != want {
			fail(name, got, want)
		}
	}
	return a
}
