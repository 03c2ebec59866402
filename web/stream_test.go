package web

import (
	"bufio"
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tenon/fixtures"
	"tenon/nodes/model/modeltest"
)

// talker is a graph that answers with the text of an agent, which has these settings too.
func talker(name, settings string) string {
	return `version: 1
name: ` + name + `
description: Talks.
nodes:
  start: {type: input}
  clerk: {type: agent, settings: {model: fed/small, system: SECRET rules., prompt: "{{ input.message }}", stream: true, ` + settings + `}}
  result: {type: output.response, settings: {value: "{{ nodes.clerk.text }}"}}
edges:
  - {from: start, to: clerk}
  - {from: clerk, to: result}
`
}

// withTool gives a talker's agent a tool.
func withTool(source, tool string) string {
	return strings.Replace(source, "edges:\n", "  tool: "+tool+"\nedges:\n  - {from: tool, to: clerk.tools}\n", 1)
}

// openStream makes a call that answers with server-sent events.
func (s *site) openStream(c call) (*stream, http.Header) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	s.t.Cleanup(cancel)
	res, err := http.DefaultTransport.RoundTrip(s.request(ctx, c))
	must(s.t, err)
	hangUp := func() { _ = res.Body.Close() }
	s.t.Cleanup(hangUp)
	if res.StatusCode != http.StatusOK || res.Header.Get("Content-Type") != eventStream {
		s.t.Fatalf("the stream began with %s and %v", res.Status, res.Header)
	}
	return &stream{t: s.t, lines: bufio.NewScanner(res.Body), close: hangUp}, res.Header
}

// endUser applies a run's public events.
type endUser struct {
	*stream
	site              *site
	run, lastID, text string
	// all is every event's data, and last the latest one's.
	all       string
	last      gjson.Result
	withdrawn int
}

func (s *site) ask(name string) *endUser {
	s.t.Helper()
	stream, header := s.openStream(call{route: "POST /graphs/" + name + "/runs?stream=true", body: `{"input":{"message":"Hi."}}`})
	u := &endUser{stream: stream, site: s}
	if u.next() != "progress" || header.Get("Location") != prefix+"/runs/"+u.last.Get("run").Str {
		s.t.Fatalf("the stream began with %s, under %v", u.all, header)
	}
	u.run = "/runs/" + u.last.Get("run").Str
	return u
}

func (u *endUser) next() (event string) {
	u.t.Helper()
	block := u.block()
	if !slices.Contains([]string{"text.delta", "text.withdrawn", "progress", "pending", "done"}, block["event"]) || block["id"] == "" {
		u.t.Fatalf("after %s came %q", u.all, block)
	}
	u.lastID, u.last, u.all = block["id"], gjson.Parse(block["data"]), u.all+block["data"]
	if u.text += u.last.Get("text").Str; block["event"] == "text.withdrawn" {
		u.text, u.withdrawn = "", u.withdrawn+1
	}
	return block["event"]
}

func (u *endUser) upTo(event string) {
	u.t.Helper()
	for got := ""; got != event; {
		got = u.next()
	}
}

func (u *endUser) reads(text string) {
	u.t.Helper()
	for u.text != text {
		u.next()
	}
}

func (u *endUser) reconnect() {
	u.close()
	u.stream, _ = u.site.openStream(call{route: "GET " + u.run + "/stream", header: headers{"Last-Event-ID": u.lastID}})
}

func (u *endUser) endsWith(status, text string) {
	u.t.Helper()
	if u.upTo("done"); u.last.Get("status").Str != status || u.text != text || strings.Contains(u.all, "SECRET") || len(u.block()) > 0 {
		u.t.Errorf("the end user has %q, want %q and %s; was sent %s", u.text, text, status, u.all)
	}
}

func TestAnEndUserFollowsARunThroughAnApproval(t *testing.T) {
	t.Parallel()
	narrated, answered := make(chan struct{}), make(chan struct{})
	s, _ := newTalkingSite(t,
		modeltest.Reply{Text: "Let me refund that.", Hold: narrated, Calls: []modeltest.Call{{Name: "tool", Args: `{"note":"SECRET"}`}}},
		modeltest.Reply{Text: "It is\n\n<b>refunded</b>.", Hold: answered})
	s.publish("shop", withTool(talker("shop", ""), `{type: http, settings: {description: Refund., method: POST, url: RECEIVER/SECRET,
    parameters: {type: object, properties: {note: {type: string}}}}}`))
	u := s.ask("shop")
	u.reads("Let me refund that.")
	close(narrated)
	if u.upTo("pending"); u.text != "" {
		t.Errorf("the narration stays: %q", u.text)
	}
	u.reconnect()
	u.upTo("pending")
	s.expect(call{route: "POST " + u.run + "/decisions", body: `{"decision":"approve","id":` + u.last.Get("pending.0.id").Raw + `}`, status: 200})
	u.reads("It is\n\n<b>refunded</b>.")

	late := &endUser{site: s, run: u.run}
	late.stream, _ = s.openStream(call{route: "GET " + u.run + "/stream"})
	late.reads(u.text)
	u.reconnect()
	close(answered)
	for _, reader := range []*endUser{u, late} {
		reader.endsWith("succeeded", "It is\n\n<b>refunded</b>.")
	}
	if u.withdrawn != 1 || late.withdrawn != 0 || u.last.Get("output").Str != u.text {
		t.Errorf("the readers were sent %s and %s", u.all, late.all)
	}
	s.table([]call{
		{name: "past the end", route: "GET " + u.run + "/stream?after=" + u.lastID, status: 204},
		{name: "a bad id", route: "GET " + u.run + "/stream", header: headers{"Last-Event-ID": "x"}, status: 422, code: "invalid_request", detail: "not the id"},
		{name: "unknown run", route: "GET /runs/none/stream", status: 404, code: "not_found"},
		{name: "no run is made", route: "POST /graphs/none/runs?stream=true", status: 404, code: "not_found"},
	})
}

func TestAnEndUserEndsWithTheAnswerAlone(t *testing.T) {
	t.Parallel()
	s, replies := newTalkingSite(t)
	callTool := []modeltest.Call{{Name: "tool", Args: "{}"}}
	for name, c := range map[string]struct {
		source       string
		replies      []modeltest.Reply
		status, text string
	}{
		"a rejected candidate": {talker("g", "output_schema: {type: integer}"), []modeltest.Reply{{Text: "Seven."}, {Text: "7"}}, "succeeded", "7"},
		"a failed agent":       {talker("g", "provider_retries: 0"), []modeltest.Reply{{Text: "Well", Fail: "SECRET outage"}}, "failed", ""},
		"a guard that redacts": {talker("g", "guards: [{at: round_end, pattern: SECRET, action: redact}]"), []modeltest.Reply{{Text: "A SECRET word."}}, "succeeded", "A [redacted] word."},
		"a guard that blocks":  {talker("g", "guards: [{at: after_model, pattern: SECRET, message: SECRET}]"), []modeltest.Reply{{Text: "A SECRET word."}}, "failed", ""},
		"no stream":            {strings.Replace(talker("g", ""), "stream: true", "stream: false", 1), []modeltest.Reply{{Text: "Hello."}}, "succeeded", ""},
		"a terminal tool": {
			withTool(talker("g", ""), `{type: http, settings: {description: Send., method: POST, url: RECEIVER/send, terminal: true, approval: never, answer: Sent.}}`),
			[]modeltest.Reply{{Text: "I will send it.", Calls: callTool}}, "succeeded", "Sent.",
		},
		"an agent as a tool": {
			withTool(talker("g", ""), `{type: agent, settings: {description: Ask., model: fed/small, prompt: Go., stream: true}}`),
			[]modeltest.Reply{{Calls: callTool}, {Text: "A SECRET result."}, {Text: "Done."}}, "succeeded", "Done.",
		},
	} {
		t.Log(name)
		s.publish("g", c.source)
		u := s.ask("g")
		for _, reply := range c.replies {
			replies <- reply
		}
		u.endsWith(c.status, c.text)
	}
}

func TestAStreamedRunOutlivesItsCaller(t *testing.T) {
	t.Parallel()
	held := make(chan struct{})
	s, _ := newTalkingSite(t, modeltest.Reply{Text: "All of it.", Hold: held})
	s.publish("g", talker("g", ""))
	stream, header := s.openStream(call{route: "POST /graphs/g/runs?stream=true", body: `{"input":{"message":"Hi."}}`, header: headers{"Test-Notify": "1"}})
	stream.close()
	<-s.handled
	close(held)
	s.expect(call{route: "GET /" + header.Get("Location") + "?wait=60s", status: 200, want: fields{"output": `"All of it."`}})
}

func TestTheChatPagesGraph(t *testing.T) {
	t.Parallel()
	fixtures.Run(t, "../docs/chat-page")
}

// newTalkingSite is a site whose connection "fed" is a model that gives these replies, and then those that are sent to it.
func newTalkingSite(t *testing.T, first ...modeltest.Reply) (*site, chan<- modeltest.Reply) {
	s, replies := newSite(t), make(chan modeltest.Reply, 10)
	for _, reply := range first {
		replies <- reply
	}
	s.model = modeltest.NewFunc(t, func(modeltest.Request) modeltest.Reply {
		select {
		case reply := <-replies:
			return reply
		case <-t.Context().Done():
			return modeltest.Reply{Status: http.StatusBadRequest}
		}
	})
	s.expect(call{route: "PUT /connections/fed", body: `{"type":"openai_compatible","base_url":"` + s.model.URL + `"}`, status: 200})
	return s, replies
}
