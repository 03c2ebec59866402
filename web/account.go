package web

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/store"
)

type passwordRequest struct {
	Current string `json:"current" maxLength:"1024" writeOnly:"true"`
	New     string `json:"new" minLength:"8" maxLength:"1024" writeOnly:"true"`
}

type sessionList struct {
	Sessions []sessionSummary `json:"sessions" doc:"Newest first."`
}

type sessionSummary struct {
	ID        string     `json:"id"`
	Current   bool       `json:"current" doc:"It is the one that asks."`
	Address   string     `json:"address,omitempty" doc:"Where it signed in from."`
	Browser   string     `json:"browser,omitempty" doc:"Its User-Agent then."`
	CreatedAt *time.Time `json:"created_at,omitempty"`
	ExpiresAt time.Time  `json:"expires_at"`
}

func (s *Server) accountRoutes(api huma.API) {
	handle(s, api, audited("person.password_changed", signedIn(operation("changePassword", "PUT /account/password", "Change one's password, which ends one's other sessions"))), s.changePassword)
	handle(s, api, signedIn(operation("listSessions", "GET /account/sessions", "List one's sessions")), s.listSessions)
	handle(s, api, audited("session.ended", signedIn(operation("endSession", "DELETE /account/sessions/{id}", "End one of one's sessions"))), s.endSession)
}

func (s *Server) changePassword(ctx context.Context, in *fromBrowser[passwordRequest]) (*cookieReply, error) {
	who := callerOf(ctx)
	u, right, err := s.checkPassword(ctx, who.email, in.Body.Current, in.Mark)
	if err != nil {
		return nil, err
	}
	wrong := refuse(http.StatusForbidden, "wrong_password", "the current password is wrong")
	if !right {
		return nil, wrong
	}
	s.auditSubject(ctx, who.email)
	hash := s.passwords.hash(in.Body.New)
	err = s.store.SetPassword(ctx, u, hash, who.session)
	if errors.Is(err, store.ErrConflict) || errors.Is(err, store.ErrNotFound) {
		return nil, wrong
	}
	u.PasswordHash = hash
	return &cookieReply{s.markBrowser(ctx, u)}, err
}

func (s *Server) listSessions(ctx context.Context, _ *nothing) (*reply[sessionList], error) {
	who := callerOf(ctx)
	stored, err := s.store.Sessions(ctx, who.userID)
	sessions := make([]sessionSummary, len(stored))
	for i, each := range stored {
		sessions[i] = sessionSummary{
			ID: each.ID(), Current: each.ID() == store.SessionID(who.session),
			Address: each.Address, Browser: each.Browser, CreatedAt: each.CreatedAt, ExpiresAt: each.ExpiresAt,
		}
	}
	return &reply[sessionList]{sessionList{sessions}}, err
}

func (s *Server) endSession(ctx context.Context, in *idInput) (*nothing, error) {
	who := callerOf(ctx)
	s.auditSubject(ctx, who.email)
	return nil, missing(s.store.DeleteSession(ctx, who.userID, in.ID), "you have no session with the id %.80q", in.ID)
}
