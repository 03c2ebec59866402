package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/nodes"
)

// An exchange is what became of one request, as the layers beneath the SDK saw it. It travels in the request's context.
type exchange struct {
	// handshake marks the several requests that open a session, and key a write.
	handshake bool
	key       string
	abort     context.CancelCauseFunc

	// sent says that the server may have the request.
	sent     atomic.Bool
	response atomic.Pointer[jsonrpc.Response]
	// refusal is an HTTP status outside 2xx, or the connection's refusal to send.
	refusal atomic.Pointer[nodes.Failure]
}

type exchangeKey struct{}

func (x *exchange) begin(ctx context.Context) (_ context.Context, done func()) {
	ctx, x.abort = context.WithCancelCause(context.WithValue(ctx, exchangeKey{}, x))
	return ctx, func() { x.abort(nil) }
}

// exchangeOf gives what the SDK sends of its own accord an exchange that no one reads.
func exchangeOf(ctx context.Context) *exchange {
	if x, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		return x
	}
	return &exchange{abort: func(error) {}}
}

// classify turns the SDK's error, which does not say whether the request went out, into an errand's.
func (s *session) classify(ctx context.Context, x *exchange, err error) error {
	if refusal := x.refusal.Load(); refusal != nil {
		return new(*refusal)
	}
	if response := x.response.Load(); response != nil && !x.handshake {
		if answered, ok := errors.AsType[*jsonrpc.Error](response.Error); ok {
			// Only these say that the request was not understood. Any other may come of a tool that got halfway.
			refused := answered.Code == jsonrpc.CodeParseError || answered.Code == jsonrpc.CodeInvalidRequest ||
				answered.Code == jsonrpc.CodeMethodNotFound || answered.Code == jsonrpc.CodeInvalidParams
			return &nodes.Failure{Refused: refused, Cause: nodes.Errorf(CodeError, "the MCP server answered error %d: %.2000s", answered.Code, s.conn.Mask(answered.Message))}
		}
	}
	if errors.Is(err, mcp.ErrConnectionClosed) || s.process != nil && ctx.Err() == nil {
		s.broken.Store(true)
	}
	if errors.Is(err, errTooLarge) || errors.Is(context.Cause(ctx), errTooLarge) {
		return &nodes.Failure{Cause: nodes.Errorf("too_large", "%v", errTooLarge)}
	}
	if s.process != nil {
		err = fmt.Errorf("%w%s", err, s.process.lastWords(ctx, s.conn))
	}
	if !x.sent.Load() {
		return unsent(err)
	}
	return err
}

// tap stands between the SDK and its transport, and hands each response to its exchange.
type tap struct {
	mcp.Transport
	mcp.Connection
	session *session
	waiting sync.Map // jsonrpc.ID to *exchange
}

func (t *tap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.Transport.Connect(ctx)
	return t, err
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	x := exchangeOf(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		t.waiting.Store(request.ID, x)
	} else if !x.handshake { // The notice that a call was given up has the call's context, and says nothing of its fate.
		ctx = context.WithValue(ctx, exchangeKey{}, nil)
		x = exchangeOf(ctx)
	}
	if t.session.process == nil {
		return t.Connection.Write(ctx, message)
	}
	// A write to a pipe heeds no context, and blocks if the server has stopped reading.
	written := make(chan error, 1)
	go func() { written <- t.Connection.Write(ctx, message) }()
	select {
	case err := <-written:
		x.sent.Store(err == nil)
		return err
	case <-ctx.Done():
		x.sent.Store(true)
		return ctx.Err()
	}
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	response, ok := message.(*jsonrpc.Response)
	if !ok {
		return message, err
	}
	if found, ok := t.waiting.LoadAndDelete(response.ID); ok {
		x := found.(*exchange)
		x.response.Store(response)
		var agreed struct{ ProtocolVersion string }
		if x.handshake && json.Unmarshal(response.Result, &agreed) == nil && agreed.ProtocolVersion != "" {
			t.session.version.Store(&agreed.ProtocolVersion)
		}
	}
	return message, err
}
