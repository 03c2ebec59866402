package modeltest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"strings"
)

// The usage that every generated stream reports.
const (
	InputTokens  = 10
	OutputTokens = 5
)

// Reply is one answer of the server: a stream, or an error if Status is set.
type Reply struct {
	// Text is streamed a word at a time. With Status, it is the error's message.
	Text  string
	Calls []Call
	// Thinking is sent signed or encrypted, and must come back so. Chat Completions
	// sends it as Gemini does: with a call, for a model named gemini-….
	Thinking string
	// Finish is a finish_reason. The other APIs translate length and content_filter, and Messages takes its own too.
	Finish string
	// Cached is how many of InputTokens were read from the cache.
	Cached  int
	NoUsage bool

	// Hold pauses the stream after its text, until it is closed or the client hangs up.
	Hold <-chan struct{}
	// Cut drops the connection after the text, and Early ends the body there in good order.
	Cut, Early bool
	// Fail sends an error event with this message after the text.
	Fail string

	Status int
	// Code is the code or type of the error, with Status or Fail.
	Code   string
	Header http.Header
	// Raw is sent as the whole body, in place of the stream or error that would be made.
	Raw string
}

// Call is a tool call. Args is the text of its arguments.
type Call struct{ Name, Args string }

// halves cuts the arguments in two, as they are streamed.
func (c Call) halves() []string {
	args := []rune(c.Args)
	return []string{string(args[:len(args)/2]), string(args[len(args)/2:])}
}

type object = map[string]any

// script is a stream: the events up to the end of the text, and then either the rest or an error.
type script struct {
	head, rest []string
	failure    string
}

func (reply Reply) write(format api, events script, w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	if reply.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
	}
	maps.Copy(w.Header(), reply.Header)
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	switch {
	case reply.Raw != "":
		send(w, reply.Raw)
	case reply.Status != 0:
		send(w, encode(format.failure(reply.Status, reply.Code, cmp.Or(reply.Text, http.StatusText(reply.Status)))))
	default:
		send(w, events.head...)
	}
	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-r.Context().Done():
			return
		}
	}
	switch {
	case reply.Cut:
		panic(http.ErrAbortHandler)
	case reply.Fail != "":
		send(w, events.failure)
	case reply.Raw == "" && reply.Status == 0 && !reply.Early:
		send(w, events.rest...)
	}
}

// Events frames each text as the data of a server-sent event, for Reply.Raw.
func Events(data ...string) string {
	return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n"
}

// event frames a named event, whose data repeats the name as its type.
func event(name string, data object) string {
	data["type"] = name
	return "event: " + name + "\n" + Events(encode(data))
}

// send drops errors: a client is free to hang up.
func send(w http.ResponseWriter, texts ...string) {
	for _, text := range texts {
		_, _ = w.Write([]byte(text))
		_ = http.NewResponseController(w).Flush()
	}
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
