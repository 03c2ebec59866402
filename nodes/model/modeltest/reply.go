package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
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
	// Finish is the finish_reason. It defaults to stop, or to tool_calls.
	Finish string
	// Hold pauses the stream after its text, until it is closed or the client hangs up.
	Hold <-chan struct{}
	// Cut drops the connection after the text.
	Cut bool

	Status int
	Header http.Header
	// Raw is sent as the whole body, in place of the stream or error that would be made.
	Raw string
}

// Call is a tool call. Args is the text of its arguments.
type Call struct{ Name, Args string }

type object = map[string]any

// write sends the reply to the serial-th request.
func (reply Reply) write(w http.ResponseWriter, r *http.Request, serial int) {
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
		send(w, encode(object{"error": object{"message": cmp.Or(reply.Text, http.StatusText(reply.Status))}}))
	default:
		sendDelta(w, object{"role": "assistant", "content": ""}, nil)
		for word := range strings.SplitAfterSeq(reply.Text, " ") {
			sendDelta(w, object{"content": word}, nil)
		}
	}
	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-r.Context().Done():
			return
		}
	}
	if reply.Cut {
		panic(http.ErrAbortHandler)
	}
	if reply.Raw == "" && reply.Status == 0 {
		reply.finish(w, serial)
	}
}

// finish sends the calls, each with its arguments in two pieces, and the end of the stream.
func (reply Reply) finish(w http.ResponseWriter, serial int) {
	reason := "stop"
	for i, call := range reply.Calls {
		reason = "tool_calls"
		args := []rune(call.Args)
		for _, piece := range []object{
			{"index": i, "id": fmt.Sprintf("call_%d_%d", serial, i), "type": "function", "function": object{"name": call.Name, "arguments": ""}},
			{"index": i, "function": object{"arguments": string(args[:len(args)/2])}},
			{"index": i, "function": object{"arguments": string(args[len(args)/2:])}},
		} {
			sendDelta(w, object{"tool_calls": []object{piece}}, nil)
		}
	}
	sendDelta(w, object{}, new(cmp.Or(reply.Finish, reason)))
	usage := object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	send(w, Events(encode(object{"object": "chat.completion.chunk", "choices": []object{}, "usage": usage}), "[DONE]"))
}

// Events frames each text as the data of a server-sent event, for Reply.Raw.
func Events(data ...string) string {
	return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n"
}

func sendDelta(w http.ResponseWriter, delta object, finish *string) {
	choice := object{"index": 0, "delta": delta, "finish_reason": finish}
	send(w, Events(encode(object{"object": "chat.completion.chunk", "choices": []object{choice}})))
}

// send drops errors: a client is free to hang up.
func send(w http.ResponseWriter, text string) {
	_, _ = w.Write([]byte(text))
	_ = http.NewResponseController(w).Flush()
}

func encode(v object) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
