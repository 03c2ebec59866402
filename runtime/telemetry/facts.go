// Package telemetry makes logs, Prometheus metrics and OpenTelemetry traces of the events that runs commit.
//
// It knows nothing of how a run moves, and reads of an event only what facts has: never an input, a prompt, a result or a message.
package telemetry

import (
	"encoding/json"
	"strings"
	"time"

	"tenon/nodes/model"
	"tenon/runtime"
	"tenon/store"
)

// facts is all that is read of an event's data. Its texts are names that an author or Tenon chose.
type facts struct {
	Error *struct{ Code, Node string }
	Model string
	// Kind is that of a model's failure, or of a question.
	Kind  string
	Tool  string
	Usage *model.Usage
	Took  int64 `json:"took_ms"`
	// Status is an HTTP status or, at a run's end, a text.
	Status json.RawMessage

	// These are of run.started.
	Carried int
	Trace   runtime.Trace
}

// factsOf reads what it can. The runtime reports a damaged event.
func factsOf(e store.Event) (f facts) {
	_ = json.Unmarshal(e.Data, &f)
	return f
}

func (f facts) took() time.Duration { return time.Duration(f.Took) * time.Millisecond }

func (f facts) code() string {
	if f.Error == nil {
		return ""
	}
	return f.Error.Code
}

// endsModelCall reports whether an event is the end of one attempt at a model, an agent's or a judge's.
func endsModelCall(eventType string) bool {
	act, ending, _ := strings.Cut(eventType, ".")
	return (act == "model" || act == "judge") && (ending == "responded" || ending == "retried" || ending == "failed")
}

// endsWrite reports whether an event is the end of one attempt at a write.
func endsWrite(eventType string) bool {
	return eventType == "effect.delivered" || eventType == "effect.failed" || eventType == "effect.in_doubt"
}

// rests reports whether a commit leaves its run waiting or ended. Its last event then says so.
func rests(c store.Commit) bool {
	return runtime.Status(c.Status) == runtime.Waiting || runtime.Status(c.Status).Ended()
}
