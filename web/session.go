package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/mail"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/store"
)

const (
	sessionCookie = "tenon_session"
	sessionLife   = 30 * 24 * time.Hour
)

type session struct {
	User       *user      `json:"user,omitempty" doc:"Who is signed in."`
	Key        string     `json:"key,omitempty" doc:"The name of the API key that was sent."`
	Role       store.Role `json:"role,omitempty" enum:"viewer,approver,builder,admin" doc:"What the caller may do."`
	Graphs     []string   `json:"graphs,omitempty" doc:"What the key is limited to."`
	NeedsSetup bool       `json:"needs_setup" doc:"No admin exists yet."`
}

type user struct {
	Email string `json:"email"`
}

type setupRequest struct {
	Token    string `json:"token" doc:"From the link that the server printed."`
	Email    string `json:"email" maxLength:"254"`
	Password string `json:"password" minLength:"8" maxLength:"1024" writeOnly:"true"`
}

type signInRequest struct {
	Email    string `json:"email" maxLength:"254"`
	Password string `json:"password" maxLength:"1024" writeOnly:"true"`
}

// fromBrowser is a request that takes a password.
type fromBrowser[T any] struct {
	Agent string `header:"User-Agent" hidden:"true"`
	Mark  string `cookie:"tenon_browser" hidden:"true"`
	Body  T
}

type sessionReply struct {
	Cookies []http.Cookie `header:"Set-Cookie"`
	Body    session
}

type cookieReply struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

func (s *Server) sessionRoutes(api huma.API) {
	handle(s, api, public(operation("getSession", "GET /session", "Say who the caller is")), s.getSession)
	handle(s, api, audited("person.joined", public(operation("setUp", "POST /setup", "Make the first admin, and sign in"))), s.setUp)
	handle(s, api, public(operation("signIn", "POST /session", "Sign in")), s.signIn)
	handle(s, api, public(operation("signOut", "DELETE /session", "Sign out")), s.signOut)
}

// SetupToken returns the token for the link /setup#TOKEN, which makes the first
// admin, and voids any earlier one. It returns "" once an admin exists.
func (s *Server) SetupToken(ctx context.Context) (string, error) { return s.store.NewSetupToken(ctx) }

func (s *Server) getSession(ctx context.Context, _ *nothing) (*reply[session], error) {
	who := callerOf(ctx)
	hasAdmin, err := s.store.HasAdmin(ctx)
	current := session{Key: who.key, Role: who.role, Graphs: who.graphs, NeedsSetup: !hasAdmin}
	if who.session != "" {
		current.User = &user{Email: who.email}
	}
	return &reply[session]{current}, err
}

func readEmail(text string) (string, error) {
	email := strings.ToLower(strings.TrimSpace(text))
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email {
		return "", invalidRequest("body.email: %q is not an email address", text)
	}
	return email, nil
}

func (s *Server) setUp(ctx context.Context, in *fromBrowser[setupRequest]) (*sessionReply, error) {
	email, err := readEmail(in.Body.Email)
	if err != nil {
		return nil, err
	}
	alreadySetUp := refuse(http.StatusConflict, "already_set_up", "the first admin exists already: sign in")
	// Asking first spares a stranger's password the cost of a hash.
	if done, err := s.store.HasAdmin(ctx); done && err == nil {
		return nil, alreadySetUp
	}
	s.auditAs(ctx, email, "admin, by the setup link")
	admin, err := s.store.CreateFirstAdmin(ctx, in.Body.Token, email, s.passwords.hash(in.Body.Password))
	switch {
	case errors.Is(err, store.ErrConflict):
		return nil, alreadySetUp
	case errors.Is(err, store.ErrNotFound):
		return nil, refuse(http.StatusForbidden, "invalid_setup_token", "the setup token is wrong: use the link that the server printed at its last start")
	case err != nil:
		return nil, err
	}
	return s.openSession(ctx, admin, in.Agent)
}

func (s *Server) signIn(ctx context.Context, in *fromBrowser[signInRequest]) (*sessionReply, error) {
	u, right, err := s.checkPassword(ctx, in.Body.Email, in.Body.Password, in.Mark)
	if err != nil {
		return nil, err
	}
	if !right {
		return nil, wrongCredentials()
	}
	return s.openSession(ctx, u, in.Agent)
}

func wrongCredentials() error {
	return refuse(http.StatusUnauthorized, "invalid_credentials", "the email or the password is wrong")
}

func (s *Server) openSession(ctx context.Context, u store.User, agent string) (*sessionReply, error) {
	token, err := s.store.CreateSession(ctx, u, store.Session{
		ExpiresAt: time.Now().Add(sessionLife), Address: callerOf(ctx).address.String(), Browser: fmt.Sprintf("%.300s", agent),
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil, wrongCredentials()
	}
	return &sessionReply{
		Cookies: []http.Cookie{cookie(ctx, sessionCookie, token, sessionLife), s.markBrowser(ctx, u)},
		Body:    session{User: &user{Email: u.Email}, Role: u.Role},
	}, err
}

func (s *Server) signOut(ctx context.Context, _ *nothing) (*cookieReply, error) {
	if who := callerOf(ctx); who.session != "" {
		if err := s.store.DeleteSession(ctx, who.userID, store.SessionID(who.session)); err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	return &cookieReply{cookie(ctx, sessionCookie, "", -time.Second)}, nil
}

func cookie(ctx context.Context, name, value string, life time.Duration) http.Cookie {
	return http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: callerOf(ctx).secure,
	}
}
