package web

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"tenon/runtime"
)

type socket struct {
	t *testing.T
	*websocket.Conn
}

func (s *site) dial(path string, header headers) socket {
	s.t.Helper()
	req := s.request(s.t.Context(), call{route: "GET " + path, header: header})
	req.URL.Scheme = "ws"
	conn, res, err := websocket.DefaultDialer.DialContext(s.t.Context(), req.URL.String(), req.Header)
	must(s.t, err)
	must(s.t, res.Body.Close())
	must(s.t, conn.SetReadDeadline(time.Now().Add(patience)))
	s.t.Cleanup(func() { _ = conn.Close() })
	return socket{s.t, conn}
}

func (s socket) next() (update runtime.Update) {
	s.t.Helper()
	must(s.t, s.ReadJSON(&update))
	return update
}

// untilClosed reads to the end, which must be a close with this code.
func (s socket) untilClosed(code int) (events []runtime.Event, last *runtime.Run) {
	s.t.Helper()
	for {
		var update runtime.Update
		if err := s.ReadJSON(&update); err != nil {
			if !websocket.IsCloseError(err, code) {
				s.t.Fatalf("want a close with %d: %v", code, err)
			}
			return events, last
		}
		events, last = append(events, update.Events...), update.Run
	}
}

func TestASocketResumesWithoutAGap(t *testing.T) {
	s := newSite(t, sendAnswer)
	path, decision := s.waitingRun()
	first := s.dial(path+"/watch", headers{"Test-Notify": "1"})
	update := first.next()
	if update.Run.Status != runtime.Waiting {
		t.Fatalf("the first update has the run %+v", update.Run)
	}
	must(t, first.Close())
	<-s.handled

	seen := update.Events[:3]
	second := s.dial(path+"/watch?after=3", nil)
	s.expect(call{route: "POST " + path + "/decisions", body: decision + `,"decision":"approve"}`, status: 200})
	rest, run := second.untilClosed(websocket.CloseNormalClosure)
	seen = append(seen, rest...)
	s.isJournal(path, seen)
	if run.Status != runtime.Succeeded {
		t.Errorf("the last update has the run %+v", run)
	}

	rest, run = s.dial(fmt.Sprint(path, "/watch?after=", len(committed(seen))), nil).untilClosed(websocket.CloseNormalClosure)
	if len(rest) != 0 || run == nil || run.Status != runtime.Succeeded {
		t.Errorf("past the end, a viewer got %v and %+v", rest, run)
	}
}

func TestWhoMayOpenASocket(t *testing.T) {
	s := newSite(t, sendAnswer)
	path, _ := s.waitingRun()
	cookie := s.setUp()["Cookie"]
	handshake := func(cookie, origin string) headers {
		return headers{
			"Authorization": "", "Cookie": cookie, "Origin": origin,
			"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
		}
	}
	watch := "GET " + path + "/watch"
	s.table([]call{
		{name: "not signed in", route: watch, header: handshake("", s.url), status: 401, code: "unauthorized"},
		{name: "another origin", route: watch, header: handshake(cookie, "https://other.example"), status: 403, code: "cross_origin"},
		{name: "unknown run", route: "GET /runs/none/watch", header: handshake(cookie, s.url), status: 404, code: "not_found"},
		{name: "no handshake", route: watch, status: http.StatusBadRequest, code: "websocket_required"},
	})
	if run := s.dial(path+"/watch", headers{"Authorization": "", "Cookie": cookie, "Origin": s.url}).next().Run; run == nil {
		t.Error("the canvas got no run")
	}
}

func TestASocketIsPinged(t *testing.T) {
	s := newSite(t, sendAnswer)
	s.server.keepAlive = time.Millisecond
	path, _ := s.waitingRun()
	socket, pinged := s.dial(path+"/watch", nil), errors.New("pinged")
	socket.SetPingHandler(func(string) error { return pinged })
	var err error
	for err == nil {
		_, _, err = socket.ReadMessage()
	}
	if !errors.Is(err, pinged) {
		t.Errorf("want a ping: %v", err)
	}
}

func TestViewersThatDoNotReadHoldNobodyUp(t *testing.T) {
	s := newSite(t, sendAnswer)
	s.publish("desk", desk)
	// Each update repeats this input, which is more than a connection's buffers hold.
	input := `{"input":{"id":7,"pad":"` + strings.Repeat("x", largeBody-100) + `"}}`
	run := s.expect(call{route: "POST /graphs/desk/runs?wait=60s", body: input, status: 200})
	path := "/runs/" + run.text("id")
	s.dial(path+"/watch", nil)
	s.listen(path, nil)
	reader := s.dial(path+"/watch", nil)

	s.expect(call{
		route: "POST " + path + "/decisions?wait=60s", body: `{"id":` + run.raw("pending.0.id") + `,"decision":"approve"}`,
		status: 200, want: fields{"status": `"succeeded"`},
	})
	seen, _ := reader.untilClosed(websocket.CloseNormalClosure)
	s.isJournal(path, seen)
}

func TestShuttingDownSendsViewersAway(t *testing.T) {
	s := newSite(t, sendAnswer)
	path, _ := s.waitingRun()
	socket, stream := s.dial(path+"/watch", nil), s.listen(path, nil)
	stream.until("run.waiting")
	s.shutDown()
	socket.untilClosed(websocket.CloseGoingAway)
	if block := stream.block(); len(block) > 0 {
		t.Errorf("the stream went on with %q", block)
	}
}
