//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"
	"time"
)

// outside is a model, and the service whose tool it calls: /next/N answers with N+1.
// The model calls the tool on the last number that it was told, a set number of times, and then answers with that number.
type outside struct {
	*httptest.Server
	calls int
	// delay is how long the model takes.
	delay time.Duration

	responses, toolCalls atomic.Int64
}

func startOutside(b *testing.B, calls int, delay time.Duration) *outside {
	o, routes := &outside{calls: calls, delay: delay}, http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", o.respond)
	routes.HandleFunc("GET /next/{n}", func(w http.ResponseWriter, r *http.Request) {
		o.toolCalls.Add(1)
		n, _ := strconv.Atoi(r.PathValue("n"))
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, n+1)
	})
	o.Server = httptest.NewServer(routes)
	b.Cleanup(o.Close)
	return o
}

var lastNumber = regexp.MustCompile(`(\d*)\D*$`)

func (o *outside) respond(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []struct{ Role, Content string }
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	o.responses.Add(1)
	time.Sleep(o.delay)
	results := 0
	for _, message := range request.Messages {
		if message.Role == "tool" {
			results++
		}
	}
	last := lastNumber.FindStringSubmatch(request.Messages[len(request.Messages)-1].Content)[1]
	delta, finish := fmt.Sprintf(`{"content": %q}`, last), "stop"
	if results < o.calls {
		delta = fmt.Sprintf(`{"tool_calls": [{"index": 0, "id": "c%d", "function": {"name": "next", "arguments": %q}}]}`, results, `{"n": `+last+`}`)
		finish = "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, `data: {"choices": [{"delta": %s}]}

data: {"choices": [{"delta": {}, "finish_reason": %q}]}

data: {"choices": [], "usage": {"prompt_tokens": 40, "completion_tokens": 8}}

data: [DONE]

`, delta, finish)
}

// check fails unless a number of runs made just the calls that they had to.
func (o *outside) check(b *testing.B, runs int) {
	got, want := [2]int64{o.responses.Swap(0), o.toolCalls.Swap(0)}, [2]int64{int64(runs * (o.calls + 1)), int64(runs * o.calls)}
	if got != want {
		b.Fatalf("the model and the tool were called %v times, want %v", got, want)
	}
}
