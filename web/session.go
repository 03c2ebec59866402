package web

import (
	"context"
	"errors"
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

type sessionReply struct {
	Cookie http.Cookie `header:"Set-Cookie"`
	Body   session
}

type signOutReply struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

func (s *Server) sessionRoutes(api huma.API) {
	handle(s, api, public(operation("getSession", "GET /session", "Say who the caller is")), s.getSession)
	handle(s, api, public(operation("setUp", "POST /setup", "Make the first admin, and sign in")), s.setUp)
	handle(s, api, public(operation("signIn", "POST /session", "Sign in")), s.signIn)
	handle(s, api, public(operation("signOut", "DELETE /session", "Sign out")), s.signOut)
}

// SetupToken returns the token for the link /setup#TOKEN, which makes the first
// admin, and voids any earlier one. It returns "" once an admin exists.
func (s *Server) SetupToken(ctx context.Context) (string, error) { return s.store.NewSetupToken(ctx) }

func (s *Server) getSession(ctx context.Context, _ *nothing) (*reply[session], error) {
	who := callerOf(ctx)
	hasUsers, err := s.store.HasUsers(ctx)
	current := session{Key: who.key, Role: who.role, NeedsSetup: !hasUsers}
	if who.email != "" {
		current.User = &user{Email: who.email}
	}
	return &reply[session]{current}, err
}

func (s *Server) setUp(ctx context.Context, in *struct{ Body setupRequest }) (*sessionReply, error) {
	email := strings.TrimSpace(in.Body.Email)
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email {
		return nil, refuse(http.StatusUnprocessableEntity, "invalid_request", "body.email: %q is not an email address", email)
	}
	admin, err := s.store.CreateFirstAdmin(ctx, in.Body.Token, email, s.passwords.hash(in.Body.Password))
	switch {
	case errors.Is(err, store.ErrConflict):
		return nil, refuse(http.StatusConflict, "already_set_up", "the first admin exists already: sign in")
	case errors.Is(err, store.ErrNotFound):
		return nil, refuse(http.StatusForbidden, "invalid_setup_token", "the setup token is wrong: use the link that the server printed at its last start")
	case err != nil:
		return nil, err
	}
	return s.openSession(ctx, admin)
}

func (s *Server) signIn(ctx context.Context, in *struct{ Body signInRequest }) (*sessionReply, error) {
	known, err := s.store.UserByEmail(ctx, in.Body.Email)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if !s.passwords.verify(in.Body.Password, known.PasswordHash) {
		return nil, refuse(http.StatusUnauthorized, "invalid_credentials", "the email or the password is wrong")
	}
	return s.openSession(ctx, known)
}

func (s *Server) openSession(ctx context.Context, u store.User) (*sessionReply, error) {
	token, err := s.store.CreateSession(ctx, u.ID, time.Now().Add(sessionLife))
	return &sessionReply{Cookie: cookie(ctx, token, int(sessionLife.Seconds())), Body: session{User: &user{Email: u.Email}, Role: u.Role}}, err
}

func (s *Server) signOut(ctx context.Context, _ *nothing) (*signOutReply, error) {
	var err error
	if token := callerOf(ctx).session; token != "" {
		err = s.store.DeleteSession(ctx, token)
	}
	return &signOutReply{Cookie: cookie(ctx, "", -1)}, err
}

func cookie(ctx context.Context, token string, maxAge int) http.Cookie {
	return http.Cookie{
		Name: sessionCookie, Value: token, Path: "/", MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: callerOf(ctx).overTLS,
	}
}
