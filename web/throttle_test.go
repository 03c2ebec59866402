package web

import (
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"
)

// with replaces the site's server by one with another configuration.
func (s *site) with(change func(*Config)) *site {
	s.t.Helper()
	change(&s.config)
	var err error
	s.server, err = New(s.t.Context(), s.config)
	must(s.t, err)
	return s
}

func trustLoopback(c *Config) {
	c.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
}

// from says that a request comes from an address that is kept for documentation. Nothing is sent there.
func from(host int) headers {
	return headers{"Authorization": "", "X-Forwarded-For": fmt.Sprint("192.0.2.", host)}
}

func TestGuessingIsThrottledAndLocksNobodyOut(t *testing.T) {
	t.Parallel()
	s := newSite(t).with(trustLoopback)
	s.setUp()
	try := func(header headers, body string, status int) call {
		return call{route: "POST /session", header: header, body: body, status: status}
	}
	mark, err := http.ParseSetCookie(s.expect(try(from(1), signIn, 200)).header.Values("Set-Cookie")[1])
	must(t, err)
	guess := strings.Replace(signIn, "long", "wrong", 1)

	for _, body := range []string{guess, strings.Replace(guess, "admin@", "nobody@", 1)} {
		answers := s.atOnce(8, func(int) call { return try(from(2), body, 0) })
		if len(answers[401]) != 5 || len(answers[429]) != 3 {
			t.Fatalf("%s is answered with %v", body, answers)
		}
		if refusal := answers[429][0]; refusal.text("code") != "too_many_tries" || refusal.header.Get("Retry-After") == "" {
			t.Errorf("the refusal is %v", refusal)
		}
	}
	s.expect(try(from(2), signIn, 429))
	s.expect(try(from(3), signIn, 200))

	// Many addresses use up the email's tries. They are spent directly, since each would cost a hash.
	for host := range 40 {
		_, err := s.config.Store.Try(t.Context(), time.Now().Add(time.Hour), allowances(" ADMIN@example.com", fmt.Sprint(host), ""))
		must(t, err)
	}
	known := from(2)
	s.expect(try(from(4), signIn, 429))
	known["Cookie"] = browserCookie + "=X" + mark.Value
	s.expect(try(known, signIn, 429))
	known["Cookie"] = browserCookie + "=" + mark.Value
	s.expect(try(known, signIn, 200))
}

func TestRates(t *testing.T) {
	r, now := newRates(10, 2), time.Now()
	got := []bool{r.allow("a", now), r.allow("a", now), r.allow("a", now), r.allow("b", now), r.allow("a", now.Add(100*time.Millisecond))}
	if fmt.Sprint(got) != "[true true false true true]" {
		t.Errorf("got %v", got)
	}
	if r.allow("c", now.Add(time.Minute)); len(r.buckets) != 1 {
		t.Errorf("%d names are still kept", len(r.buckets))
	}
}

func TestAskingTooOftenIsRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t).with(trustLoopback)
	key := s.key(nil, `{"name":"loop"}`)
	// Nothing refills, so that no outcome rests on the clock.
	s.server.gate.callers, s.server.gate.strangers = newRates(0, 2), newRates(0, 3)
	refused := func(name, route string, header headers) call {
		return call{name: name, route: route, header: header, status: 429, code: "rate_limited", wantHeader: headers{"Retry-After": "1"}}
	}
	s.table([]call{
		{route: "GET /graphs", header: from(1), status: 401},
		{route: "GET /session", header: from(1), status: 200},
		{route: "POST //hooks/guess", header: from(1), status: 404},
		refused("a stranger", "GET /session", from(1)),
		refused("at a webhook", "POST //hooks/guess", from(1)),
		{name: "but for its health", route: "GET //healthz", header: from(1), status: 200},
		{name: "another stranger", route: "GET /session", header: from(2), status: 200},
		{name: "a key at that address", route: "GET /graphs", header: headers{"X-Forwarded-For": "192.0.2.1"}, status: 200},
		{route: "GET /graphs", header: key, status: 200},
		{route: "GET /graphs", header: key, status: 200},
		refused("a key", "GET /graphs", key),
		{name: "in OpenAI's shape", route: "GET //v1/models", header: key, status: 429, want: fields{"error.code": `"rate_limited"`}, wantHeader: headers{"Retry-After": "1"}},
		{name: "another key", route: "GET /graphs", status: 200},
	})
}

func TestEachCallOfAnMCPBatchIsCounted(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.publish("echo", echo("echo"))
	s.server.gate.callers = newRates(0, 3)
	batch := rawMCP("tools/call", `{"name":"echo"}`)
	var calls []string
	for id := range 5 {
		calls = append(calls, strings.Replace(batch.body, `"id":1`, fmt.Sprint(`"id":`, id+1), 1))
	}
	batch.body, batch.status = "["+strings.Join(calls, ",")+"]", 200
	if got := s.expect(batch).body; strings.Count(got, `"tenon/run"`) != 3 || strings.Count(got, "rate_limited") != 2 {
		t.Errorf("three of five calls should run, but got %s", got)
	}
}
