// Package slacktest is a Slack for tests: chat.postMessage, on loopback. It knows nothing of Tenon.
package slacktest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Token is the one bot token that a Server accepts.
const Token = "xoxb-for-tests-only"

// ChannelID is the id that a Server gives every channel.
const ChannelID = "C0TEST"

// Message is a message that was posted.
type Message struct {
	Channel     string          `json:"channel"`
	Text        string          `json:"text"`
	Thread      string          `json:"thread_ts"`
	Blocks      json.RawMessage `json:"blocks"`
	UnfurlLinks bool            `json:"unfurl_links"`
	UnfurlMedia bool            `json:"unfurl_media"`
	// TS is the id that the server gave it.
	TS string `json:"-"`
}

// Fault is how one request fails.
type Fault struct {
	// Error is Slack's code, such as not_in_channel. ratelimited comes with the status 429, and any other with 200.
	Error string
	// Posted means that the message is posted all the same, as can happen with internal_error.
	Posted bool
}

// Server keeps what is posted to it.
type Server struct {
	// URL is a slack connection's base_url.
	URL string

	mu       sync.Mutex
	messages []Message
	faults   []Fault
}

// New starts a server that ends with the test. Its first valid requests meet the faults, in order.
func New(t testing.TB, faults ...Fault) *Server {
	s := &Server{faults: faults}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/chat.postMessage", s.post)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/api"
	return s
}

// Messages returns what has been posted, oldest first.
func (s *Server) Messages() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.messages)
}

func (s *Server) post(w http.ResponseWriter, r *http.Request) {
	ts, code := s.accept(r)
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	if code == "ratelimited" {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	if code != "" {
		_, _ = fmt.Fprintf(w, `{"ok":false,"error":%q}`, code)
		return
	}
	_, _ = fmt.Fprintf(w, `{"ok":true,"channel":%q,"ts":%q}`, ChannelID, ts)
}

// accept returns the new message's ts, or an error's code.
func (s *Server) accept(r *http.Request) (ts, code string) {
	m := Message{UnfurlMedia: true}
	switch token := r.Header.Get("Authorization"); {
	case token == "":
		return "", "not_authed"
	case token != "Bearer "+Token:
		return "", "invalid_auth"
	case !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json"):
		return "", "invalid_post_type"
	case json.NewDecoder(r.Body).Decode(&m) != nil:
		return "", "invalid_json"
	case m.Channel == "":
		return "", "channel_not_found"
	case m.Text == "" && m.Blocks == nil:
		return "", "no_text"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	fault := Fault{Posted: true}
	if len(s.faults) > 0 {
		fault, s.faults = s.faults[0], s.faults[1:]
	}
	if fault.Posted {
		m.TS = fmt.Sprintf("1736154000.%06d", len(s.messages)+1)
		s.messages = append(s.messages, m)
	}
	return m.TS, fault.Error
}
