package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/graph"
	"tenon/nodes"
)

const (
	// maxMessage has room for the largest file, in base64.
	maxMessage = 36 << 20
	maxPages   = 100
	maxListing = 5 << 20
)

var errTooLarge = fmt.Errorf("the MCP server's reply is larger than %d MiB", maxMessage>>20)

type session struct {
	conn nodes.Connection
	sdk  *mcp.ClientSession
	// One of web and process is set.
	web     *web
	process *process
	// version is the protocol's, once the server has said it.
	version atomic.Pointer[string]
	broken  atomic.Bool
	// names are those of the last listing.
	names []string
}

// open leaves a session that must be closed, even if it fails.
func (s *session) open(ctx context.Context, server Server) (err error) {
	s.conn = server.Connection
	var transport mcp.Transport
	if s.conn.Command == "" {
		s.web = newWeb(s, server.Dial)
		transport = s.web.transport()
	} else {
		if s.process, err = start(s.conn); err != nil {
			return &nodes.Failure{Refused: true, Cause: nodes.Errorf("no_connection", "cannot start the MCP server: %s", s.conn.Mask(err.Error()))}
		}
		transport = s.process.transport()
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "tenon", Version: "1"}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{},
		// The SDK would answer a server's request for input by sending the call again.
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	x := &exchange{handshake: true}
	ctx, done := x.begin(ctx)
	defer done()
	if s.sdk, err = client.Connect(ctx, &tap{Transport: transport, session: s}, nil); err != nil {
		return s.classify(ctx, x, err)
	}
	go func() {
		_ = s.sdk.Wait()
		s.broken.Store(true)
	}()
	return nil
}

func (s *session) close() {
	if s.sdk != nil {
		_ = s.sdk.Close() // Nothing more can be done for a server that does not hear of it.
	}
	if s.web != nil {
		s.web.pooled.CloseIdleConnections()
	}
	if s.process != nil {
		s.process.stop()
	}
}

// ask makes one request through the SDK, and returns the result as it was on the wire.
// The SDK's own reading rounds integers, reorders keys, and fails whole on a part that it does not know.
func (s *session) ask(ctx context.Context, x *exchange, request func(context.Context) (any, error)) (json.RawMessage, error) {
	ctx, done := x.begin(ctx)
	defer done()
	cached, err := request(ctx)
	if response := x.response.Load(); response != nil && response.Error == nil {
		return response.Result, nil
	}
	if err != nil {
		return nil, s.classify(ctx, x, err)
	}
	return graph.JSON(cached), nil // A server may let its listing be kept for a time.
}

func (s *session) list(ctx context.Context) ([]json.RawMessage, error) {
	tools, size := []json.RawMessage{}, 0
	var cursor string
	for range maxPages {
		result, err := s.ask(ctx, new(exchange), func(ctx context.Context) (any, error) {
			return s.sdk.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		})
		if err != nil {
			return nil, err
		}
		var page struct {
			Tools      []json.RawMessage `json:"tools"`
			NextCursor string            `json:"nextCursor"`
		}
		if json.Unmarshal(result, &page) != nil {
			return nil, &nodes.Failure{Cause: nodes.Errorf(CodeError, "the MCP server's listing is not a list of tools")}
		}
		if tools, cursor, size = append(tools, page.Tools...), page.NextCursor, size+len(result); size > maxListing {
			break
		}
		if cursor == "" {
			s.names = namesOf(tools)
			return tools, nil
		}
	}
	return nil, &nodes.Failure{Cause: nodes.Errorf("too_large", "the MCP server's listing has more than %d pages or %d MiB", maxPages, maxListing>>20)}
}

func namesOf(tools []json.RawMessage) (names []string) {
	for _, written := range tools {
		var tool struct{ Name string }
		if json.Unmarshal(written, &tool) == nil && tool.Name != "" {
			names = append(names, tool.Name)
		}
	}
	return names
}

// unsent marks a failure that came before any call.
func unsent(err error) error {
	if failure, ok := errors.AsType[*nodes.Failure](err); ok {
		failure.Refused = true
		return failure
	}
	if err == nil || errors.Is(err, nodes.ErrNotSent) {
		return err
	}
	return fmt.Errorf("%w: %w", nodes.ErrNotSent, err)
}
