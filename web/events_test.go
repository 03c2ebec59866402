package web

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tenon/nodes/model/modeltest"
	"tenon/runtime"
)

// stream is the reading end of server-sent events.
type stream struct {
	t     *testing.T
	lines *bufio.Scanner
	close func()
}

func (s *site) listen(path string, header headers) *stream {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	s.t.Cleanup(cancel)
	req := s.request(ctx, call{route: "GET " + path + "/events", header: header})
	req.Header.Set("Accept", eventStream)
	res, err := http.DefaultTransport.RoundTrip(req)
	must(s.t, err)
	hangUp := func() { _ = res.Body.Close() }
	s.t.Cleanup(hangUp)
	if res.StatusCode != http.StatusOK || res.Header.Get("Content-Type") != eventStream {
		s.t.Fatalf("the stream began with %s and %v", res.Status, res.Header)
	}
	return &stream{t: s.t, lines: bufio.NewScanner(res.Body), close: hangUp}
}

// block returns the fields up to the next blank line, a comment under "". At the end it is empty.
func (s *stream) block() map[string]string {
	block := map[string]string{}
	for s.lines.Scan() && s.lines.Text() != "" {
		name, value, _ := strings.Cut(s.lines.Text(), ": ")
		block[name] = value
	}
	return block
}

// until returns the events up to the first of a type, and checks how each is framed.
func (s *stream) until(eventType string) (events []runtime.Event) {
	s.t.Helper()
	for len(events) == 0 || events[len(events)-1].Type != eventType {
		block := s.block()
		if block[""] != "" {
			continue
		}
		var event runtime.Event
		if err := json.Unmarshal([]byte(block["data"]), &event); err != nil {
			s.t.Fatalf("before %s came %q: %v", eventType, block, err)
		}
		id, hasID := block["id"]
		if block["event"] != event.Type || hasID != (event.Seq > 0) || hasID && id != strconv.Itoa(event.Seq) {
			s.t.Fatalf("badly framed: %q", block)
		}
		events = append(events, event)
	}
	return events
}

// isJournal fails the test unless the committed events among those seen are the run's whole journal.
func (s *site) isJournal(path string, seen []runtime.Event) {
	s.t.Helper()
	var journal eventList
	must(s.t, json.Unmarshal([]byte(s.expect(call{route: "GET " + path + "/events", status: 200}).body), &journal))
	asText := cmp.Transformer("text", func(data json.RawMessage) string { return string(data) })
	if diff := cmp.Diff(journal.Events, committed(seen), asText); diff != "" {
		s.t.Errorf("the journal (-) is not what the viewer saw (+):\n%s", diff)
	}
}

func committed(events []runtime.Event) (kept []runtime.Event) {
	for _, event := range events {
		if event.Seq > 0 {
			kept = append(kept, event)
		}
	}
	return kept
}

func TestAStreamResumesWithoutAGap(t *testing.T) {
	s := newSite(t, sendAnswer)
	path, decision := s.waitingRun()
	first := s.listen(path, nil)
	seen := first.until("approval.requested")
	first.close()

	second := s.listen(path, headers{"Last-Event-ID": strconv.Itoa(len(seen))})
	s.expect(call{route: "POST " + path + "/decisions", body: decision + `,"decision":"approve"}`, status: 200})
	seen = append(seen, second.until("run.finished")...)
	if rest := second.block(); len(rest) > 0 {
		t.Errorf("after the end came %q", rest)
	}
	s.isJournal(path, seen)

	last := strconv.Itoa(len(committed(seen)))
	s.table([]call{
		{name: "a stream of nothing", route: "GET " + path + "/events", header: headers{"Accept": eventStream, "Last-Event-ID": last}, status: 204},
		{name: "a list of nothing", route: "GET " + path + "/events?after=" + last, status: 200, want: fields{"events": "[]"}},
		{name: "a list from the middle", route: "GET " + path + "/events?after=2", status: 200, want: fields{"events.0.seq": "3"}},
		{name: "a bad id", route: "GET " + path + "/events", header: headers{"Last-Event-ID": "x"}, status: 422, code: "invalid_request", detail: "Last-Event-ID"},
		{name: "unknown run", route: "GET /runs/none/events", header: headers{"Accept": eventStream}, status: 404, code: "not_found"},
	})
}

func TestStreamedTextHasNoID(t *testing.T) {
	s := newSite(t, sendAnswer, modeltest.Reply{Text: "It <shipped>.", Hold: make(chan struct{})})
	path, decision := s.waitingRun()
	stream := s.listen(path, nil)
	s.expect(call{route: "POST " + path + "/decisions", body: decision + `,"decision":"reject"}`, status: 200})
	events := stream.until("text.delta")
	if delta := events[len(events)-1]; delta.Seq != 0 || delta.Node != "clerk" || !strings.Contains(string(delta.Data), "It") {
		t.Errorf("the delta is %+v", delta)
	}
}

func TestAStreamIsKeptAliveUntilItsKeyIsRevoked(t *testing.T) {
	s := newSite(t, sendAnswer)
	s.server.keepAlive = time.Millisecond
	path, _ := s.waitingRun()
	key := s.expect(call{route: "POST /keys", body: `{"name":"viewer"}`, status: 201})
	stream := s.listen(path, headers{"Authorization": "Bearer " + key.text("key")})
	stream.until("run.waiting")
	if block := stream.block(); block[""] != "keep-alive" {
		t.Fatalf("an idle stream sent %q", block)
	}
	s.expect(call{route: "DELETE /keys/" + key.text("id"), status: 204})
	for block := stream.block(); len(block) > 0; block = stream.block() {
		if block[""] == "" {
			t.Fatalf("an idle stream sent %q", block)
		}
	}
	must(t, stream.lines.Err())
}
