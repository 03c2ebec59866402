// Package modeltest is a scripted Chat Completions server for tests. It speaks
// the real wire format, and shares no code with the client that it is used against.
package modeltest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Request is what the server received.
type Request struct {
	Model    string    `json:"model"`
	Messages []Message `json:"messages"`
	// Tools holds the names of the tools on offer.
	Tools  []string    `json:"-"`
	Header http.Header `json:"-"`
	Body   []byte      `json:"-"`
}

// Message is one message of a request. Body has the rest of it.
type Message struct {
	Role       string `json:"role"`
	Content    string `json:"content"`
	ToolCallID string `json:"tool_call_id"`
}

// Server answers POST /v1/chat/completions on a local port.
type Server struct {
	// URL is a connection's base_url. It ends in /v1.
	URL string

	answer   func(Request) Reply
	http     *httptest.Server
	mu       sync.Mutex
	requests []Request
}

// New starts a server that gives the replies in order, and closes with the test.
func New(t testing.TB, replies ...Reply) *Server {
	return NewFunc(t, Queue(replies...))
}

// NewFunc starts a server that asks answer for each reply, and closes with the test.
func NewFunc(t testing.TB, answer func(Request) Reply) *Server {
	s := Start(answer)
	t.Cleanup(s.Close)
	return s
}

// Start starts a server that the caller must close. answer may be called concurrently.
func Start(answer func(Request) Reply) *Server {
	s := &Server{answer: answer}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.serve)
	s.http = httptest.NewServer(mux)
	s.URL = s.http.URL + "/v1"
	return s
}

// Queue gives the replies in order, and then a 400, which no client retries.
func Queue(replies ...Reply) func(Request) Reply {
	var mu sync.Mutex
	return func(Request) Reply {
		mu.Lock()
		defer mu.Unlock()
		if len(replies) == 0 {
			return Reply{Status: http.StatusBadRequest, Text: "modeltest: no reply is left for this request"}
		}
		next := replies[0]
		replies = replies[1:]
		return next
	}
}

// Requests returns the requests so far, in order.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Close stops the server, and cuts the replies that are being held.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	req, err := readRequest(r)
	if err != nil {
		Reply{Status: http.StatusBadRequest, Text: err.Error()}.write(w, r, 0)
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, req)
	serial := len(s.requests)
	s.mu.Unlock()
	s.answer(req).write(w, r, serial)
}

func readRequest(r *http.Request) (Request, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	var wire struct {
		Request
		Tools []struct{ Function struct{ Name string } } `json:"tools"`
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	req := wire.Request
	req.Header, req.Body = r.Header, body
	for _, tool := range wire.Tools {
		req.Tools = append(req.Tools, tool.Function.Name)
	}
	return req, nil
}
