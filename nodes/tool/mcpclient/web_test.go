package mcpclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"tenon/nodes"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const apiKey = "a-key-to-hide"

// shop is a server with three tools, a page each, that give their arguments back.
type shop struct {
	Server
	client          *Client
	sessions, calls atomic.Int32
	// mishap, once, takes the place of the answer to a call.
	mishap atomic.Pointer[http.HandlerFunc]
}

func newShop(t *testing.T, stateless bool) *shop {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, &mcp.ServerOptions{PageSize: 1})
	for _, name := range []string{"buy", "look", "sell"} {
		schema := json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`)
		server.AddTool(&mcp.Tool{Name: name, InputSchema: schema}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{StructuredContent: r.Params.Arguments}, nil
		})
	}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: stateless, JSONResponse: !stateless})
	s := &shop{client: New()}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		switch {
		case r.Header.Get("Authorization") != "Bearer "+apiKey:
			http.Error(w, "not "+r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		case bytes.Contains(body, []byte(`"server/discover"`)):
			s.sessions.Add(1)
		case bytes.Contains(body, []byte(`"tools/call"`)):
			if s.calls.Add(1); r.Header.Get(versionHeader) == "" {
				t.Error("a call did not say its protocol's version")
			}
			if mishap := s.mishap.Swap(nil); mishap != nil {
				(*mishap)(w, r)
				return
			}
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		_ = s.client.Close()
		for session := range server.Sessions() {
			_ = session.Close()
		}
		web.Close()
	})
	s.Server = Server{Connection: nodes.Connection{Type: "mcp", BaseURL: web.URL, APIKey: apiKey}, Dial: new(net.Dialer).DialContext}
	return s
}

var buy = Call{Tool: "buy", Args: json.RawMessage(`{"id":9007199254740993,"region":"north"}`), Key: "k"}

// fate words an error as the ledger would class it.
func fate(err error) string {
	failure, ok := errors.AsType[*nodes.Failure](nodes.Attempt{}.NoReply("call", 0, err))
	switch {
	case !ok:
		return err.Error()
	case failure.Refused && failure.Transient:
		return "try again: " + failure.Cause.Code
	case failure.Refused:
		return "refused: " + failure.Cause.Code
	}
	return "in doubt: " + failure.Cause.Code
}

func TestOneSessionListsAndCalls(t *testing.T) {
	t.Parallel()
	for _, stateless := range []bool{false, true} {
		s := newShop(t, stateless)
		if result, err := s.client.Call(t.Context(), s.Server, buy); !bytes.Contains(result, buy.Args) {
			t.Errorf("the call gave %s, %v", result, err)
		}
		if tools, err := s.client.List(t.Context(), s.Server); fmt.Sprint(namesOf(tools)) != "[buy look sell]" {
			t.Errorf("the listing is %s, %v", tools, err)
		}
		_, err := s.client.Call(t.Context(), s.Server, Call{Tool: "sel"})
		if fate(err) != "refused: unknown_tool" || !strings.Contains(err.Error(), `did you mean "sell"`) || s.sessions.Load() != 1 || s.calls.Load() != 1 {
			t.Errorf("%v, after %d sessions and %d calls", err, s.sessions.Load(), s.calls.Load())
		}
	}
}

func TestAWriteIsSentOnceWhateverBecomesOfIt(t *testing.T) {
	t.Parallel()
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/again", code) }
	}
	answer := func(contentType, format string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			var request struct{ ID int }
			_ = json.NewDecoder(r.Body).Decode(&request)
			w.Header().Set("Content-Type", contentType)
			_, _ = fmt.Fprintf(w, format, request.ID)
		}
	}
	for name, c := range map[string]struct {
		mishap   http.HandlerFunc
		want     string
		sessions int32
	}{
		"cut":             {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "in doubt: no_reply", 1},
		"stream ends":     {answer("text/event-stream", ": working on %d\n\n"), "in doubt: no_reply", 1},
		"silence":         {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "in doubt: timeout", 1},
		"endless":         {answer("application/json", "%d"+strings.Repeat(" ", maxMessage)), "in doubt: too_large", 1},
		"internal error":  {answer("application/json", `{"jsonrpc":"2.0","id":%d,"error":{"code":-32603,"message":"oops"}}`), "in doubt: mcp_error", 1},
		"invalid params":  {answer("application/json", `{"jsonrpc":"2.0","id":%d,"error":{"code":-32602,"message":"no"}}`), "refused: mcp_error", 1},
		"500":             {status(500), "in doubt: http_status", 1},
		"503":             {status(503), "try again: http_status", 1},
		"403":             {status(403), "refused: http_status", 1},
		"307":             {status(307), "refused: http_status", 1},
		"session expired": {status(404), "try again: http_status", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, false)
			if _, err := s.client.List(t.Context(), s.Server); err != nil { // It leaves a connection that Go would reuse.
				t.Fatal(err)
			}
			ctx, limit := t.Context(), time.Minute
			if name == "silence" {
				limit = 500 * time.Millisecond
			}
			ctx, cancel := context.WithTimeout(ctx, limit)
			defer cancel()
			s.mishap.Store(&c.mishap)
			if result, err := s.client.Call(ctx, s.Server, buy); err == nil || fate(err) != c.want || s.calls.Load() != 1 {
				t.Fatalf("%d calls gave %s, %v; want %s", s.calls.Load(), result, err, c.want)
			}
			if _, err := s.client.Call(t.Context(), s.Server, buy); err != nil || s.sessions.Load() != c.sessions {
				t.Errorf("the next call gave %v, in session %d", err, s.sessions.Load())
			}
		})
	}
}

func TestACallThatCannotGoOut(t *testing.T) {
	t.Parallel()
	s := newShop(t, false)
	wrong := s.Server
	wrong.Connection.APIKey = "another-key-to-hide"
	if _, err := s.client.Call(t.Context(), wrong, buy); fate(err) != "refused: http_status" || !strings.Contains(err.Error(), "401 Unauthorized: not Bearer [secret]") {
		t.Errorf("with a wrong key: %v", err)
	}

	var down atomic.Bool
	s.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if down.Load() {
			return nil, errors.New("the network is down")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	for _, when := range []string{"with no session", "in a session"} {
		down.Store(true)
		if _, err := s.client.Call(t.Context(), s.Server, buy); err == nil || fate(err) != "try again: no_connection" {
			t.Errorf("%s: %v", when, err)
		}
		down.Store(false)
		if _, err := s.client.List(t.Context(), s.Server); err != nil {
			t.Fatal(err)
		}
	}
}
