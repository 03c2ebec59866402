// Package web is Tenon over HTTP: the API under /api/v1, graphs as models under /v1 and as
// tools at /mcp, the accounts that guard them, and the canvas's files. It turns requests
// into calls on the engine and the store, and knows neither how a graph runs nor any SQL.
package web

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"tenon/nodes"
	"tenon/runtime"
	"tenon/store"
)

const prefix = "/api/v1"

// Config is what a Server is made of.
type Config struct {
	Store       *store.Store
	Engine      *runtime.Engine
	Connections *runtime.Connections
	Types       nodes.Registry
	// AdminKey, unless empty, is an API key that is not stored.
	AdminKey string
	// TrustedProxies are the addresses whose forwarded headers are believed.
	TrustedProxies []netip.Prefix
	// PublicURL, unless empty, is what links begin with.
	PublicURL string
	// RateLimit is DefaultRateLimit if it is 0.
	RateLimit int
	Log       *slog.Logger

	// bodyTimeout is shorter in tests.
	bodyTimeout time.Duration
}

// Server is the http.Handler for the API and the canvas.
type Server struct {
	store       *store.Store
	engine      *runtime.Engine
	connections *runtime.Connections
	types       nodes.Registry
	log         *slog.Logger

	router    *gin.Engine
	gate      gate
	passwords passwords
	publicURL string
	// life ends when the server is shutting down.
	life        context.Context
	keepAlive   time.Duration
	bodyTimeout time.Duration
}

// New makes a Server, and stores as drafts the examples that the database has never
// had. When ctx ends, so do event streams and waits, which would hold a shutdown up.
func New(ctx context.Context, c Config) (*Server, error) {
	s := &Server{
		store: c.Store, engine: c.Engine, connections: c.Connections, types: c.Types,
		log: cmp.Or(c.Log, slog.Default()), life: ctx, keepAlive: keepAlive, bodyTimeout: cmp.Or(c.bodyTimeout, bodyTimeout),
		router: gin.New(), gate: newGate(c), passwords: newPasswords(), publicURL: c.PublicURL,
	}
	if err := s.storeExamples(ctx); err != nil {
		return nil, fmt.Errorf("storing the examples: %w", err)
	}
	s.router.RedirectTrailingSlash = false
	s.router.HandleMethodNotAllowed = true
	s.router.Use(s.survivePanic, secureHeaders, s.expectBody, s.believeProxy, s.guard)
	s.router.NoRoute(s.noRoute)
	s.router.NoMethod(s.noMethod)

	s.declare(s.router)
	s.public("/healthz", func(c *gin.Context) { c.JSON(http.StatusOK, gin.H{"status": "ok"}) })
	s.public("/readyz", gin.WrapF(Ready(ctx, s.engine)))
	s.public(prefix+"/openapi.json", s.serveOpenAPI)
	s.hookRoutes()
	s.chatRoutes()
	s.mcpRoutes()
	return s, nil
}

// ServeHTTP answers one request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }

// public adds a page that anyone may read.
func (s *Server) public(path string, handler gin.HandlerFunc) {
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		s.router.Handle(method, path, handler)
		s.gate.allow(method, path, access{Limited: byHandler})
	}
}

// contentPolicy lets a page reach this server only, and run no inline script. Browsers put style attributes into
// text that is being edited. It ends with the style sheets, to which the canvas's page adds a nonce.
const contentPolicy = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; " +
	"frame-ancestors 'none'; style-src-attr 'unsafe-inline'; style-src 'self'"

func secureHeaders(c *gin.Context) {
	c.Header("Content-Security-Policy", contentPolicy)
	c.Header("X-Frame-Options", "DENY")
	c.Header("X-Content-Type-Options", "nosniff")
	c.Header("Referrer-Policy", "same-origin")
	c.Header("Cache-Control", "no-store")
}

func (s *Server) survivePanic(c *gin.Context) {
	defer func() {
		if cause := recover(); cause != nil {
			s.deny(c, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	c.Next()
}

func (s *Server) noRoute(c *gin.Context) {
	r := c.Request
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	switch {
	case inFolder(r, chatPrefix):
		s.deny(c, notFound("there is no route %s %s: of OpenAI's API, only chat/completions and models are served", r.Method, r.URL.Path))
	// An MCP client that was refused looks under .well-known for a way to sign in, and must not find a page.
	case reads && !inFolder(r, "/api") && !inFolder(r, "/.well-known"):
		serveCanvas(c)
	default:
		abort(c, notFound("there is no route %s %s: see %s/openapi.json", r.Method, r.URL.Path, prefix))
	}
}

func inFolder(r *http.Request, folder string) bool {
	return strings.HasPrefix(r.URL.Path+"/", folder+"/")
}

func (s *Server) noMethod(c *gin.Context) {
	s.deny(c, refuse(http.StatusMethodNotAllowed, "method_not_allowed", "%s takes %s, not %s",
		c.Request.URL.Path, c.Writer.Header().Get("Allow"), c.Request.Method))
}
