package nodes

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"tenon/graph"
	"tenon/nodes/model"
)

// ModelName is a setting of the form <connection>/<model>.
type ModelName string

// Split parts the name at its first slash.
func (m ModelName) Split() (connection, name string) {
	connection, name, _ = strings.Cut(string(m), "/")
	return connection, name
}

// AddTo notes the name's connection on a shape, or the problem with it.
func (m ModelName) AddTo(shape *graph.Shape, field string) {
	switch connection, name := m.Split(); {
	case m == "":
	case connection == "" || name == "" || strings.Contains(string(m), "{{"):
		shape.Invalid(field, "%s must be a connection, a slash and a model, such as local/qwen3, not %.80q", field, m)
	default:
		ForModel.AddTo(shape, connection)
	}
}

// Recovery holds the settings of a node that calls a model. Embed it.
type Recovery struct {
	ProviderRetries int       `json:"provider_retries" default:"3" min:"0" max:"20" use:"rare" help:"Further attempts at one call after a rate limit, an overload or a broken stream."`
	Fallback        ModelName `json:"fallback" kind:"model" use:"rare" title:"Fallback model" unset:"none" help:"A second model, for when provider_retries are spent or the quota is."`
}

// ModelCall is a request, and how to make it.
type ModelCall struct {
	// Public says that the response's text may be streamed to the run's end user.
	Public bool
	// Act is ActModel or ActJudge.
	Act   Act
	Model ModelName
	Recovery
	// Request has no Model of its own.
	Request model.Request
	// Screen sees a response before the journal or any viewer does, and returns
	// what they may have. With it set, no text is streamed. A replay does not call it.
	Screen func(model.Response) model.Response
}

// Generated is a response, and what getting it cost. The costs are set after a failure too.
type Generated struct {
	model.Response
	Retries int
	// FellBack says that the fallback was turned to.
	FellBack bool
	// Took covers every attempt and wait, and is the same on a replay.
	Took time.Duration
}

// Budget limits what a node's model calls may cost, with those of the nodes that it calls. Zero is no limit.
type Budget struct {
	Tokens int     `json:"tokens" min:"1" unset:"no limit" help:"Input and output tokens in all."`
	USD    float64 `json:"usd" min:"0.000001" title:"US dollars" unset:"no limit" help:"US dollars in all. Each model's price must be known."`
}

// The codes of failures that any node which calls a model can have.
const (
	ProviderError  = "provider_error"
	BudgetExceeded = "budget_exceeded"
	UnknownPrice   = "unknown_price"
)

// bytesPerToken errs towards too many tokens in English, and is near enough in other scripts.
const bytesPerToken = 3

// Tokens estimates how many tokens some bytes of text make.
func Tokens(bytes int) int { return (bytes + bytesPerToken - 1) / bytesPerToken }

// Bytes estimates how much text fits in some tokens.
func Bytes(tokens int) int { return tokens * bytesPerToken }

// RequestSize is the bytes of a request's text, calls and tools.
func RequestSize(r model.Request) int {
	size := len(r.System)
	for _, tool := range r.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	for _, m := range r.Messages {
		size += MessageSize(m)
	}
	return size
}

// MessageSize is the bytes of a message's text and calls, and a little for its frame.
// An attachment counts as the text that would cost as much.
func MessageSize(m model.Message) int {
	size := 12 + len(m.Text)
	for _, call := range m.Calls {
		size += len(call.ID) + len(call.Name) + len(call.Args)
	}
	for _, a := range m.Attachments {
		size += Bytes(a.Tokens())
	}
	return size
}

var fenced = regexp.MustCompile("(?s)^```(?i:json)?(.*)```$")

// ParseReply reads a model's reply that is JSON alone, which models often put in a code fence.
func ParseReply(text string) (any, error) {
	data, err := graph.ParseJSON([]byte(fenced.ReplaceAllString(strings.TrimSpace(text), "$1")))
	if err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	return data, nil
}
