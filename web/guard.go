package web

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"tenon/store"
)

// adminKeyName stands for Config.AdminKey wherever a key's name is shown.
const adminKeyName = "TENON_ADMIN_KEY"

// gate holds what guard decides by. A route that is not listed is for admins.
type gate struct {
	routes map[endpoint]access
	// adminKey is a digest, so that comparing it does not tell its length. Nil matches nothing.
	adminKey []byte
	origins  *http.CrossOriginProtection
}

type endpoint struct{ method, path string }

func newGate(adminKey string) gate {
	g := gate{routes: map[endpoint]access{}, origins: http.NewCrossOriginProtection()}
	if adminKey != "" {
		sum := sha256.Sum256([]byte(adminKey))
		g.adminKey = sum[:]
	}
	return g
}

// allow says who may call a route, whose path is in gin's form.
func (g gate) allow(method, path string, a access) { g.routes[endpoint{method, path}] = a }

func (g gate) accessTo(c *gin.Context) access {
	if a, ok := g.routes[endpoint{c.Request.Method, c.FullPath()}]; ok {
		return a
	}
	return access{Role: store.Admin}
}

// caller is who sent a request: a person with a session, a key, or on an open route nobody.
type caller struct {
	email, session string
	key            string
	role           store.Role
	// graphs are those that a key is limited to, or nil. decides counts only with them.
	graphs  []string
	decides bool

	address string
	overTLS bool
}

// name is how a journal records the caller.
func (c caller) name() string {
	if c.key != "" {
		return "key:" + c.key
	}
	return c.email
}

type callerKey struct{}

func callerOf(ctx context.Context) caller {
	who, _ := ctx.Value(callerKey{}).(caller)
	return who
}

// guard stands before every route.
func (s *Server) guard(c *gin.Context) {
	if c.FullPath() == "" { // No route matched: what follows is a file of the canvas, or an error.
		return
	}
	allowed := s.gate.accessTo(c)
	who, err := s.identify(c.Request)
	_, unknown := errors.AsType[*httpProblem](err)
	if err != nil && (!unknown || allowed.Role != "") {
		if unknown {
			c.Header("WWW-Authenticate", "Bearer")
		}
		s.deny(c, err)
		return
	}
	// A browser adds a cookie by itself, whichever page asks. It never adds a key.
	if who.key == "" && s.gate.origins.Check(c.Request) != nil {
		s.deny(c, crossOrigin())
		return
	}
	if err := s.permit(c.Request.Context(), who, allowed, c.Param); err != nil {
		s.deny(c, err)
		return
	}
	who.address = c.RemoteIP()
	who.overTLS = c.Request.TLS != nil || c.GetHeader("X-Forwarded-Proto") == "https"
	c.Request = c.Request.WithContext(context.WithValue(c.Request.Context(), callerKey{}, who))
}

func crossOrigin() *httpProblem {
	return refuse(http.StatusForbidden, "cross_origin", "the request came from a page of another origin; behind a proxy, pass the Host header on")
}

// identify finds the caller by its bearer key, or else by its cookie. If there
// is no such caller, the error is an *httpProblem.
func (s *Server) identify(r *http.Request) (caller, error) {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.identifyKey(r.Context(), strings.TrimSpace(secret))
	}
	token, err := r.Cookie(sessionCookie)
	if err != nil {
		return caller{}, unauthorized("send an API key as Authorization: Bearer KEY, or sign in")
	}
	u, err := s.store.UserBySession(r.Context(), token.Value)
	if errors.Is(err, store.ErrNotFound) {
		return caller{}, unauthorized("the session has ended: sign in again")
	}
	return caller{email: u.Email, session: token.Value, role: u.Role}, err
}

func (s *Server) identifyKey(ctx context.Context, secret string) (caller, error) {
	if sum := sha256.Sum256([]byte(secret)); subtle.ConstantTimeCompare(sum[:], s.gate.adminKey) == 1 {
		return caller{key: adminKeyName, role: store.Admin}, nil
	}
	k, err := s.store.APIKeyBySecret(ctx, secret)
	if errors.Is(err, store.ErrNotFound) {
		return caller{}, unauthorized("the API key is unknown, or was revoked")
	}
	return caller{key: k.Name, role: store.Admin}, err
}

func unauthorized(detail string) error {
	return refuse(http.StatusUnauthorized, "unauthorized", "%s", detail)
}
