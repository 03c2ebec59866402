package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"sync/atomic"

	"github.com/gin-gonic/gin"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/runtime"
	"tenon/store"
)

// mcpRoutes takes only POST: with no sessions, there is no stream to open and none to end.
func (s *Server) mcpRoutes() {
	s.gate.allow(http.MethodPost, "/mcp", access{Role: store.Builder, Limited: byHandler})
	s.router.POST("/mcp", s.serveMCP)
}

// An mcpExchange is one HTTP request. Each has an MCP server of its own, so the tools are always those that are published now.
type mcpExchange struct {
	*Server
	c      *gin.Context
	out    *sharedWriter
	server *mcp.Server
	// counted says that the guard's count of the request has been used.
	counted atomic.Bool
}

// admit counts each further listing or call of a batch as a request of its own.
func (x *mcpExchange) admit(ctx context.Context) error {
	if !x.counted.Swap(true) {
		return nil
	}
	return x.gate.callers.admit(callerOf(ctx).id())
}

func (s *Server) serveMCP(c *gin.Context) {
	if fromWebPage(c.GetHeader("Origin")) {
		abort(c, refuse(http.StatusForbidden, "cross_origin", "MCP is not served to web pages: call it from a backend, with no Origin header"))
		return
	}
	body, err := readBody(c, largeBody)
	if err != nil {
		s.fail(c, err)
		return
	}
	if err := checkBounds(body); err != nil {
		s.fail(c, badBody("%v", err))
		return
	}
	c.Request.Body = io.NopCloser(bytes.NewReader(body))
	x := &mcpExchange{Server: s, c: c, out: &sharedWriter{ResponseWriter: c.Writer}}
	x.server = mcp.NewServer(&mcp.Implementation{Name: "tenon", Title: "Tenon", Version: "1"}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	x.server.AddReceivingMiddleware(x.route)
	c.Header("X-Accel-Buffering", "no")
	mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return x.server }, &mcp.StreamableHTTPOptions{
		Stateless: true, MaxRequestBodyBytes: largeBody,
		// That would refuse a proxy on this machine which passes Host on. fromWebPage does its job.
		DisableLocalhostProtection: true,
	}).ServeHTTP(x.out, c.Request)
}

// fromWebPage is the check of Origin that MCP requires. Host is no guide: a page that has rebound its name to this machine matches it.
// Pages on this machine, and desktop programs with schemes of their own, are let through.
func fromWebPage(origin string) bool {
	u, err := url.Parse(origin)
	if err != nil || origin == "null" {
		return true
	}
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()
}

func (x *mcpExchange) route(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer func() { // The library calls this on a goroutine of its own.
			if cause := recover(); cause != nil {
				result, err = nil, x.internal(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		switch req := req.(type) {
		case *mcp.ListToolsRequest:
			return x.list(x.c.Request.Context())
		case *mcp.CallToolRequest:
			x.server.AddTool(&mcp.Tool{Name: req.Params.Name, InputSchema: json.RawMessage(`{"type":"object"}`)}, x.call)
		}
		return next(ctx, method, req)
	}
}

func (x *mcpExchange) internal(err error) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: x.problem(x.c.Request.Context(), "POST /mcp", err).Detail}
}

func (x *mcpExchange) list(ctx context.Context) (mcp.Result, error) {
	if err := x.admit(ctx); err != nil {
		return nil, x.internal(err)
	}
	offered, err := x.offerings(ctx)
	if err != nil {
		return nil, x.internal(err)
	}
	result := &mcp.ListToolsResult{Tools: []*mcp.Tool{}, Cacheable: mcp.Cacheable{CacheScope: "private"}}
	for _, o := range offered {
		result.Tools = append(result.Tools, mcpToolOf(o.Name, o.plan))
	}
	return result, nil
}

func (x *mcpExchange) call(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	// The request's context ends when the caller hangs up, and the library's does not.
	waiting, cancel := context.WithTimeout(x.c.Request.Context(), maxWait)
	defer cancel()
	token, patience := req.Params.GetProgressToken(), wait{x.keepAlive}
	if token != nil {
		patience = noWait
	}
	run, err := x.begin(waiting, req.Params, patience)
	if errors.Is(err, store.ErrNotFound) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %.80q: no published graph has that name", req.Params.Name)}
	}
	if err != nil {
		p := x.problem(waiting, "POST /mcp", err)
		return mcpText(fmt.Sprintf("%s (%s)", p.Detail, p.Code), true), nil
	}
	if token != nil {
		run = x.attend(waiting, x.c, run, mcpProgress(ctx, req.Session, token))
	} else if !atRest(run) {
		run = x.attend(waiting, x.c, run, attendant{keepAlive: sseViewer{x.out}.ping})
	}
	return mcpResult(run), nil
}

func (x *mcpExchange) begin(ctx context.Context, call *mcp.CallToolParamsRaw, patience wait) (*runtime.Run, error) {
	if err := x.admit(ctx); err != nil {
		return nil, err
	}
	name, err := x.graphOf(ctx, call.Name)
	if err != nil {
		return nil, err
	}
	v, plan, err := x.latest(ctx, name)
	if err != nil {
		return nil, err
	}
	input, err := mcpInput(plan, call.Arguments)
	if err != nil {
		return nil, err
	}
	if err := x.mayGiveFiles(ctx, input); err != nil {
		return nil, err
	}
	begun, err := x.start(ctx, runtime.Start{Graph: name, Version: v.Number, Source: v.Source, Input: input}, patience)
	if err != nil {
		return nil, err
	}
	return begun.Body, nil
}

// graphOf undoes mcpName.
func (x *mcpExchange) graphOf(ctx context.Context, tool string) (string, error) {
	if !strings.HasPrefix(tool, "_") {
		return tool, nil
	}
	graphs, err := x.store.Graphs(ctx)
	for _, g := range graphs {
		if mcpName(g.Name) == tool {
			return g.Name, nil
		}
	}
	return tool, err
}

// mcpProgress notifies of each step, and again when all is quiet, since a notice resets a client's time-out.
func mcpProgress(ctx context.Context, session *mcp.ServerSession, token any) attendant {
	notice := mcp.ProgressNotificationParams{ProgressToken: token}
	notify := func() error {
		notice.Progress++
		return session.NotifyProgress(ctx, new(notice))
	}
	return attendant{keepAlive: notify, hear: func(e runtime.PublicEvent) error {
		if e.Type != runtime.PublicProgress {
			return nil
		}
		notice.Message = e.Data.Kind + " " + cmp.Or(e.Data.Node, e.Data.Run)
		return notify()
	}}
}
