package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"net/http"

	"github.com/gin-gonic/gin"

	"tenon/store"
)

// gate holds what guard decides by. A route that is not listed is for admins.
type gate struct {
	routes map[endpoint]access
	// adminKey is a digest, so that comparing it does not tell its length. Nil matches nothing.
	adminKey []byte
	origins  *http.CrossOriginProtection
	proxies  *proxies
	// callers counts requests by key, person or webhook, and strangers all others by address.
	callers, strangers *rates
}

type endpoint struct{ method, path string }

func newGate(c Config) gate {
	perSecond := cmp.Or(c.RateLimit, DefaultRateLimit)
	g := gate{
		routes: map[endpoint]access{}, origins: http.NewCrossOriginProtection(), proxies: &proxies{trusted: c.TrustedProxies},
		callers: newRates(perSecond, callerBurst*perSecond), strangers: newRates(strangerRate, strangerBurst),
	}
	if c.AdminKey != "" {
		sum := sha256.Sum256([]byte(c.AdminKey))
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

// guard stands before every route. It costs one read for a stored key or a session, and no write.
func (s *Server) guard(c *gin.Context) {
	allowed := s.gate.accessTo(c)
	// What follows no route is a file of the canvas, or an error. A health check must be answered whoever else is asking.
	if c.FullPath() == "" || allowed.Role == "" && !inFolder(c.Request, prefix) {
		return
	}
	revocation, held := s.store.NextRevocation(), credentialOf(c.Request)
	who, err := s.admit(c, held, allowed)
	if err != nil {
		s.deny(c, err)
		return
	}
	ctx := context.WithValue(c.Request.Context(), callerKey{}, who)
	if allowed.Role != "" && who.keyID != adminKeyName {
		var end context.CancelFunc
		ctx, end = context.WithCancel(ctx)
		defer end()
		defer context.AfterFunc(revocation, func() {
			s.awaitLoss(ctx, held, allowed.Role)
			end()
		})()
	}
	c.Request = c.Request.WithContext(ctx)
	c.Next()
}

// admit returns the caller, if the route is for them and they are not asking too often.
func (s *Server) admit(c *gin.Context, held credential, allowed access) (caller, error) {
	ctx := c.Request.Context()
	who, err := s.holderOf(ctx, held)
	who.arrival = arrivalOf(c.Request)
	_, stranger := errors.AsType[*httpProblem](err)
	if err != nil && !stranger {
		return who, err
	}
	counted, name := s.gate.callers, who.id()
	if stranger {
		counted, name = s.gate.strangers, who.network()
	}
	if err := counted.admit(name); err != nil {
		return who, err
	}
	if stranger && allowed.Role != "" {
		c.Header("WWW-Authenticate", "Bearer")
		return who, err
	}
	// A browser adds a cookie by itself, whichever page asks. It never adds a key.
	if who.key == "" && s.gate.origins.Check(c.Request) != nil {
		return who, crossOrigin()
	}
	return who, s.permit(ctx, who, allowed, c.Param)
}

// awaitLoss returns once a credential no longer has a role, or ctx has ended.
// Ending the request then closes whatever it holds open: a wait, a stream or a socket.
func (s *Server) awaitLoss(ctx context.Context, held credential, role store.Role) {
	for ctx.Err() == nil {
		revocation := s.store.NextRevocation()
		if who, err := s.holderOf(ctx, held); err != nil || !who.role.Covers(role) {
			return
		}
		select {
		case <-revocation.Done():
		case <-ctx.Done():
		}
	}
}

func crossOrigin() *httpProblem {
	return refuse(http.StatusForbidden, "cross_origin", "the request came from a page of another origin; behind a proxy, pass the Host header on")
}
