package nodes

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"tenon/nodes/model"
)

// World is everything outside the process. Fixtures replace it and nothing else.
// Each method makes one attempt: retries, the ledger and the journal sit above it.
type World interface {
	Now() time.Time
	// Sleep returns early only with the context's error.
	Sleep(ctx context.Context, d time.Duration) error
	// Go starts a node. A test's world runs it to its end, so that branches always take turns in one order.
	Go(task func())
	// Parallel returns when all tasks have. A scripted world runs them in order.
	Parallel(tasks []func())
	// Connection finds a connection that can be used for the purpose. Its error is an *Error.
	Connection(ctx context.Context, name string, purpose Purpose) (Connection, error)
	// Facts says what is known of a connection's model.
	Facts(conn Connection, name string) model.Facts
	// Model hands text to onText as it arrives. A provider's failure is a *model.Error.
	Model(ctx context.Context, at Site, conn Connection, req model.Request, onText func(string)) (model.Response, error)
	// HTTP sends a request, to a private address only if WithTypedHost marks it. Its error wraps ErrNotSent if no byte can have reached the receiver.
	HTTP(at Site, req *http.Request) (*http.Response, error)
	// Errand makes an attempt over another protocol.
	Errand(ctx context.Context, at Site, errand Errand) (json.RawMessage, error)
}

// ErrNotSent marks a failure that came before anything left the process.
var ErrNotSent = errors.New("no connection")

// Site says where in a run an attempt is made. An *Error from a World fails the
// run's node as it is, with no retry.
type Site struct {
	// Node is the path of the node that acts: the agent, the tool or the output.
	Node string
	Act  Act
	// Turn counts this node's earlier attempts of the same Act in this run, from 0. Reads and writes count together.
	// An attempt that a crash kept out of the journal is made again with the same Turn.
	Turn int
}

// Act is the kind of an attempt.
type Act string

// The acts.
const (
	ActModel Act = "model"
	ActJudge Act = "judge"
	ActRead  Act = "read"
	ActWrite Act = "write"
)
