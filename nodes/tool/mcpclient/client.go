// Package mcpclient holds a session with an MCP server, over streamable HTTP or stdio.
//
// It sends each call once, and its errors are those of a nodes.Errand, so they say whether
// a call can have been carried out. It knows nothing of settings, effects or results' content.
package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/graph"
	"tenon/nodes"
)

// The codes of failures.
const (
	CodeError       = "mcp_error"
	CodeUnknownTool = "unknown_tool"
)

// keyInMeta carries a write's key, which stdio has no header for.
const keyInMeta = "tenon/idempotency-key"

// Client opens a session when it needs one, and again if that broke.
type Client struct {
	// turn is held to use current. Unlike a mutex, it can be waited for with a deadline.
	turn    chan struct{}
	current *session
	closing sync.WaitGroup
}

// Server is how to reach a server.
type Server struct {
	Connection nodes.Connection
	Dial       nodes.Dial
}

// Call is a call of one tool.
type Call struct {
	Tool string
	Args json.RawMessage
	// Key is a write's, and empty for a read.
	Key string
}

// New returns a client with no session yet.
func New() *Client { return &Client{turn: make(chan struct{}, 1)} }

// Close ends the session, and returns once the server's process, if it has one, is gone.
func (c *Client) Close() error {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	c.retire()
	c.closing.Wait()
	return nil
}

// retire lets the calls that are still in the session end first.
func (c *Client) retire() {
	if c.current != nil {
		c.closing.Go(c.current.close)
		c.current = nil
	}
}

// with gives use a session that is not known to be broken.
func (c *Client) with(ctx context.Context, server Server, use func(*session) error) (err error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if c.current != nil && c.current.broken.Load() {
		c.retire()
	}
	if c.current == nil {
		c.current = new(session)
		if err := c.current.open(ctx, server); err != nil {
			c.retire()
			return err
		}
	}
	return use(c.current)
}

// List returns the server's tools, each as the server wrote it.
func (c *Client) List(ctx context.Context, server Server) (tools []json.RawMessage, err error) {
	err = c.with(ctx, server, func(s *session) error {
		tools, err = s.list(ctx)
		return err
	})
	return tools, unsent(err)
}

// Call returns the result as the server wrote it, which may be an error result.
func (c *Client) Call(ctx context.Context, server Server, call Call) (json.RawMessage, error) {
	var in *session
	err := c.with(ctx, server, func(s *session) error {
		// The SDK needs the listing too: a tool's schema may ask for arguments in headers.
		if in = s; !slices.Contains(s.names, call.Tool) {
			if _, err := s.list(ctx); err != nil {
				return err
			}
		}
		return CheckName(call.Tool, s.names)
	})
	if err != nil {
		return nil, unsent(err)
	}
	params := &mcp.CallToolParams{Name: call.Tool, Arguments: call.Args}
	if call.Key != "" {
		params.Meta = mcp.Meta{keyInMeta: call.Key}
	}
	return in.ask(ctx, &exchange{key: call.Key}, func(ctx context.Context) (any, error) { return in.sdk.CallTool(ctx, params) })
}

// CheckName refuses, with a *nodes.Failure, a tool that is not among a server's.
func CheckName(name string, names []string) error {
	if slices.Contains(names, name) {
		return nil
	}
	cause := nodes.Errorf(CodeUnknownTool, "the MCP server has no tool %.80q", name)
	if nearest := graph.Nearest(name, names); nearest != "" {
		cause.Message += fmt.Sprintf(" (did you mean %q?)", nearest)
	} else {
		cause.Message += fmt.Sprintf("; it has %d, such as %.80q", len(names), names[:min(len(names), 10)])
	}
	return &nodes.Failure{Refused: true, Cause: cause}
}
