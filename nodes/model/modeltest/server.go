// Package modeltest is a scripted model server for tests. It speaks Chat Completions, OpenAI's
// Responses and Anthropic's Messages, refuses what those providers refuse, and shares no code
// with the clients that it is used against.
package modeltest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Request is what the server received, in the same form for every API.
type Request struct {
	Model string
	// Messages start with the system prompt, if there is one. Each result of a tool is a message.
	Messages []Message
	// Tools holds the names of the tools that the model can see.
	Tools []string
	// Files are the images and PDFs of all its messages.
	Files []File
	// Thoughts are the Thinking of earlier replies that came back intact.
	Thoughts []string
	Header   http.Header
	Body     []byte

	// conversation is a digest of what Anthropic binds the reply's thinking to.
	conversation string
}

// Message is one message of a request. Body has the rest of it.
type Message struct {
	Role       string `json:"role"`
	Content    string `json:"content"`
	ToolCallID string `json:"tool_call_id"`
}

// An api is a wire format.
type api interface {
	// read returns an error for a request that the provider would refuse.
	read(body []byte) (Request, error)
	failure(status int, code, message string) object
	// stream gives the events of a reply.
	stream(reply Reply, req Request, serial int) script
}

// Server answers POST /v1/chat/completions, /v1/responses and /v1/messages on a local port.
// A request that it refuses gets a 400, takes no reply, and is not among its Requests.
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
	for path, format := range map[string]api{"chat/completions": chat{}, "responses": responses{}, "messages": messages{}} {
		mux.HandleFunc("POST /v1/"+path, func(w http.ResponseWriter, r *http.Request) { s.serve(format, w, r) })
	}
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

func (s *Server) serve(format api, w http.ResponseWriter, r *http.Request) {
	// A body that breaks off is not JSON.
	body, _ := io.ReadAll(r.Body)
	req, err := format.read(body)
	if err != nil {
		Reply{Status: http.StatusBadRequest, Text: err.Error()}.write(format, script{}, w, r)
		return
	}
	req.Header, req.Body = r.Header, body
	s.mu.Lock()
	s.requests = append(s.requests, req)
	serial := len(s.requests)
	s.mu.Unlock()
	reply := s.answer(req)
	reply.write(format, format.stream(reply, req, serial), w, r)
}
