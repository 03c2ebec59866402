package web

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tenon/fixtures"
	"tenon/nodes/builtin"
	"tenon/nodes/model/modeltest"
)

// record asks for a run's fixture, which must have each text, and keeps it to be replayed.
func (e *liveExample) record(run answer, texts ...string) string {
	e.t.Helper()
	fixture := e.expect(call{route: "GET /runs/" + run.text("id") + "/fixture", status: 200}).text("fixture")
	e.t.Log(fixture)
	for _, text := range texts {
		if !strings.Contains(fixture, text) {
			e.t.Errorf("the fixture lacks %q", text)
		}
	}
	for _, secret := range []string{"the-shops-own-key", "the-bots-own-token", "s3cr3t"} {
		if strings.Contains(fixture, secret) {
			e.t.Errorf("the fixture has %s", secret)
		}
	}
	e.recorded = append(e.recorded, fixture)
	return fixture
}

func runRecorded(t *testing.T, source string, recorded []string, o fixtures.Options) (failures []string) {
	runner, err := fixtures.NewRunner(context.Background(), builtin.Registry())
	must(t, err)
	defer func() { must(t, runner.Close()) }()
	var all []byte
	for _, fixture := range recorded {
		all, err = fixtures.AddCase(all, []byte(fixture))
		must(t, err)
	}
	for _, result := range runner.Run(context.Background(), fixtures.Suite{File: "recorded", Fixture: all, Source: []byte(source)}, o).Results {
		failures = append(failures, result.Failures...)
	}
	return failures
}

func replayRecorded(t *testing.T, source string, recorded []string) {
	if len(recorded) == 0 {
		return
	}
	for _, failure := range runRecorded(t, source, recorded, fixtures.Options{Crash: true}) {
		t.Error(failure)
	}
}

const typedSecrets = `version: 1
name: typed
nodes:
  start: {type: input}
  login:
    type: http
    settings:
      url: https://api.example/login?api_key=s3cr3t-in-query&v=2
      headers: {Authorization: Bearer s3cr3t-in-header, X-Key: s3cr3t-short-name, Cookie: "a=s3cr3t-in-cookie"}
  order:
    type: http
    settings:
      method: POST
      connection: shop
      url: "https://shop.example/orders?token=s3cr3t&at={{ run.started_at }}"
      headers: {X-Session: "{{ nodes.login.body.access_token }}"}
      body: {run: "{{ run.id }}", item: lamp, pass: "{{ input.password }}", version: "{{ nodes.login.headers.etag }}"}
  result:
    type: output.response
    settings:
      value: {run: "{{ run.id }}", echo: "{{ nodes.login.body.echo }}", cookie: "{{ nodes.login.headers['set-cookie'] }}", said: "Order {{ nodes.order.body.n }} at {{ now() }}"}
edges:
  - {from: start, to: login}
  - {from: login, to: order}
  - {from: order, to: result}
`

func TestARecordingHasNoCredentialAndNothingThatVaries(t *testing.T) {
	t.Parallel()
	e := newLiveGraph(t, "typed", typedSecrets)
	e.hosts.HandleFunc("GET /login", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "sid=s3cr3t-set-cookie; Path=/")
		w.Header().Set("X-Auth-Token", "s3cr3t-reply-header")
		w.Header().Set("ETag", "v7")
		_, _ = io.WriteString(w, `{"access_token":"s3cr3t-issued","echo":"`+r.Header.Get("Authorization")+" "+r.Header.Get("X-Key")+" "+r.Header.Get("Cookie")+" "+r.URL.String()+`"}`)
	})
	e.serve("POST /orders", "application/json", `{"n":12,"session":"s3cr3t-issued"}`)

	run := e.run(`{"password":"s3cr3t-typed","token":"s3cr3t","note":"My key is the-shops-own-key, and s3cr3t-typed."}`, wellEnded)
	fixture := e.record(run, `"item":"lamp"`, `"version":"v7"`, "etag: v7", `output.said contains "Order 12 at"`)
	for _, varies := range []string{run.text("id"), "00000000-", "2025-", "content-length"} {
		if strings.Contains(fixture, varies) {
			t.Errorf("the fixture has %s", varies)
		}
	}
	source := e.expect(call{route: "GET /runs/" + run.text("id") + "/fixture?beside=true", status: 200}).text("graphs.typed")
	for was, is := range map[string]string{"item: lamp": "item: vase", "/login": "/signin", "Order {{": "Bill {{"} {
		if runRecorded(t, strings.Replace(source, was, is, 1), e.recorded, fixtures.Options{}) == nil {
			t.Errorf("the fixture passes with %q in place of %q", is, was)
		}
	}
}

const incident = `version: 1
name: incident
nodes:
  start: {type: input}
  each:
    type: for_each
    settings:
      items: "{{ [1, 2, 3] }}"
      body: {nodes: {ping: {type: http, settings: {url: "https://api.example/ping", response: xml}}}}
  clerk: {type: agent, settings: {model: local/qwen3, prompt: Go., provider_retries: 1}}
  look:
    type: http
    settings:
      description: Look.
      parameters: {type: object, properties: {at: {type: string}}}
      url: "https://api.example/look/{{ args.at }}"
      max_size: 1kB
  send: {type: output.webhook, settings: {url: "https://api.example/send", body: "{{ nodes.clerk.text }}", on_doubt: fail}}
edges:
  - {from: start, to: each}
  - {from: each, to: clerk}
  - {from: look, to: clerk.tools}
  - {from: clerk, to: send}
`

func TestAFailedRunAndItsRetryAreRecorded(t *testing.T) {
	t.Parallel()
	looks := modeltest.Reply{Calls: []modeltest.Call{{Name: "look", Args: `{"at":"slow"}`}, {Name: "look", Args: `{"at":"large"}`}, {Name: "look", Args: `{"at":`}}}
	e := newLiveGraph(t, "incident", incident, modeltest.Reply{Status: 429, Text: "Pay up.", Code: "insufficient_quota"}, looks, saying("no"))
	e.serve("GET /ping", "text/xml", `<pong n="007"/>`)
	second := make(chan struct{})
	e.hosts.HandleFunc("GET /look/large", func(w http.ResponseWriter, _ *http.Request) {
		defer close(second)
		_, _ = io.WriteString(w, strings.Repeat("x", 1<<20))
	})
	e.hosts.HandleFunc("GET /look/slow", func(w http.ResponseWriter, _ *http.Request) {
		<-second
		http.Error(w, "Line one.\nLine two.", http.StatusNotFound)
	})
	var sent atomic.Int32
	e.hosts.HandleFunc("POST /send", func(http.ResponseWriter, *http.Request) {
		if sent.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
	})
	retry := func(run answer, want fields) answer {
		return e.expect(call{route: "POST /runs/" + run.text("id") + "/retry?wait=60s", body: `{"evidence":["` + run.text("id") + `"]}`, status: 200, want: want})
	}

	run := e.run("{}", fields{"error.code": `"provider_error"`})
	e.record(run, "each[*]/ping:", `"@n": "007"`, "code: insufficient_quota", "error: {code: provider_error, node: clerk}")
	run = retry(run, fields{"error.code": `"in_doubt"`})
	e.record(run, "error: cut", "code: too_large", "body: |\n", `text: "no"`, "{node: send, status: in_doubt}")
	run = e.decide(retry(run, fields{"pending.#.node": `["send"]`}), `"decision":"approve"`, wellEnded)
	if fixture := e.record(run, "{node: send, status: delivered}"); strings.Contains(fixture, "decisions") {
		t.Error("the fixture answers a question that only a retry asks")
	}
}

const patient = `version: 1
name: patient
nodes:
  start: {type: input}
  form:
    type: approval
    settings: {message: Well?, timeout: 1h, fields: [{name: a, value: one}, {name: b, value: two}]}
  pause: {type: wait, settings: {for: 2h}}
  when: {type: switch, settings: {cases: [{port: lately, when: 'run.started_at > "2025-06"'}]}}
edges:
  - {from: start, to: when}
  - {from: when.lately, to: form}
  - {from: form.approved, to: pause}
`

func TestAWaitingRunAndACancelledOneAreRecorded(t *testing.T) {
	t.Parallel()
	e := newLiveGraph(t, "patient", patient)
	run := e.decide(e.run("{}", fields{"status": `"waiting"`}), `"decision":"approve","args":{"b":"three"}`, fields{"nodes.pause.status": `"waiting"`})
	e.record(run, "now: ", "clock: still", "{approve: {b: three}}")
	e.expect(call{route: "POST /runs/" + run.text("id") + "/cancel", status: 200})
	e.record(e.expect(call{route: "GET /runs/" + run.text("id") + "?wait=60s", status: 200, want: fields{"status": `"cancelled"`}}), "cancel: first")
	e.expect(call{route: "GET /runs/none/fixture", status: 404})
}

const slow = `version: 1
name: slow
nodes:
  start: {type: input}
  clerk: {type: agent, settings: {model: local/qwen3, prompt: Go., timeout: 200ms}}
edges:
  - {from: start, to: clerk}
`

func TestARunThatTimedOutIsRecorded(t *testing.T) {
	t.Parallel()
	e := newLiveGraph(t, "slow", slow, modeltest.Reply{Text: "Well", Hold: make(chan struct{})})
	e.record(e.run("{}", fields{"error.code": `"timeout"`}), "error: {code: timeout, node: clerk}")
}

func TestARunThatWasCancelledDuringAReadIsRecorded(t *testing.T) {
	t.Parallel()
	e := newLiveGraph(t, "typed", typedSecrets)
	reached := make(chan struct{})
	e.hosts.HandleFunc("GET /login", func(_ http.ResponseWriter, r *http.Request) {
		close(reached)
		<-r.Context().Done()
	})
	path := "/runs/" + e.expect(call{route: "POST /graphs/typed/runs", body: "{}", status: 202}).text("id")
	<-reached
	e.expect(call{route: "GET " + path + "/fixture", status: 422, want: fields{"code": `"still_running"`}})
	e.expect(call{route: "POST " + path + "/cancel", status: 200})
	e.record(e.expect(call{route: "GET " + path + "?wait=60s", status: 200, want: fields{"status": `"cancelled"`}}), "error: unanswered", "cancel: first")
}

const raced = `version: 1
name: raced
nodes:
  start: {type: input}
  clerk: {type: agent, settings: {model: local/qwen3, prompt: Go.}}
  look:
    type: http
    settings: {description: Look., parameters: {type: object, properties: {at: {type: string}}}, url: "https://api.example/look/{{ args.at }}"}
  each:
    type: for_each
    settings:
      items: "{{ [1, 2] }}"
      concurrency: 2
      body: {nodes: {ping: {type: http, settings: {url: "https://api.example/look/slow"}}}}
  check: {type: http, settings: {url: "https://api.example/check"}}
edges:
  - {from: start, to: clerk}
  - {from: look, to: clerk.tools}
  - {from: start, to: each}
  - {from: start, to: check}
`

func TestARunThatFailedWithOtherCallsInFlightIsRecorded(t *testing.T) {
	t.Parallel()
	e := newLiveGraph(t, "raced", raced, modeltest.Reply{Calls: []modeltest.Call{{Name: "look", Args: `{"at":"slow"}`}, {Name: "look", Args: `{"at":"fast"}`}}})
	var inFlight sync.WaitGroup
	inFlight.Add(4)
	e.hosts.HandleFunc("GET /look/slow", func(_ http.ResponseWriter, r *http.Request) {
		inFlight.Done()
		<-r.Context().Done()
	})
	e.hosts.HandleFunc("GET /look/fast", func(w http.ResponseWriter, _ *http.Request) { // Its node closes the connection once it has its answer.
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 5\r\n\r\nHere.")
		_, _ = io.Copy(io.Discard, conn)
		_ = conn.Close()
		inFlight.Done()
	})
	e.hosts.HandleFunc("GET /check", func(w http.ResponseWriter, _ *http.Request) {
		inFlight.Wait()
		w.WriteHeader(http.StatusNotFound)
	})
	e.record(e.run("{}", fields{"error.node": `"check"`}), "each[*]/ping: [{error: unanswered", "/look/slow\"}\n        - {body: Here.")
}

const overtaken = `version: 1
name: overtaken
nodes:
  start: {type: input}
  check: {type: http, settings: {url: "https://api.example/check"}}
  look: {type: http, settings: {url: "https://api.example/look"}}
  again: {type: http, settings: {url: "https://api.example/look"}}
  send: {type: output.webhook, settings: {url: "https://api.example/send", body: a}}
edges:
  - {from: start, to: check}
  - {from: start, to: look}
  - {from: look, to: again}
  - {from: again, to: send}
`

func TestARunThatFailedAfterAnotherBranchHadWrittenIsRecorded(t *testing.T) {
	t.Parallel()
	e := newLiveGraph(t, "overtaken", overtaken)
	sent := make(chan struct{})
	e.serve("GET /look", "text/plain", "Here.")
	e.hosts.HandleFunc("POST /send", func(http.ResponseWriter, *http.Request) { close(sent) })
	e.hosts.HandleFunc("GET /check", func(w http.ResponseWriter, _ *http.Request) {
		<-sent
		w.WriteHeader(http.StatusNotFound)
	})
	e.record(e.run("{}", fields{"error.node": `"check"`}), "check: [{status: 404, last: true", "{node: send, status: delivered}")
}

const lottery = `version: 1
name: lottery
nodes:
  start: {type: input}
  draw: {type: code, settings: {code: "return Math.random()"}}
  send: {type: output.webhook, settings: {url: "https://api.example/send", body: {n: "{{ nodes.draw }}", game: six}}}
  result: {type: output.response, settings: {value: {n: "{{ nodes.draw }}", game: six}}}
edges:
  - {from: start, to: draw}
  - {from: draw, to: send}
  - {from: send, to: result}
`

func TestARecordingExpectsNoRandomNumber(t *testing.T) {
	t.Parallel()
	e := newLiveGraph(t, "lottery", lottery)
	e.serve("POST /send", "application/json", "{}")
	if fixture := e.record(e.run("{}", wellEnded), `output.game == "six"`, `"game":"six"`); regexp.MustCompile(`0\.\d{4}`).MatchString(fixture) {
		t.Error("the fixture has a random number")
	}
}
