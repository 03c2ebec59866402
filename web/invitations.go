package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/store"
)

// JoinLink is the canvas's page for an invitation's token. A fragment is sent to no server, and so stays out of their logs.
func JoinLink(site, token string) string { return strings.TrimRight(site, "/") + "/join#" + token }

type invitationList struct {
	Invitations []invitation `json:"invitations" doc:"Those that can still be used, by email."`
}

type invitation struct {
	ID        string     `json:"id"`
	Email     string     `json:"email"`
	Role      store.Role `json:"role" enum:"viewer,approver,builder,admin"`
	Reset     bool       `json:"reset" doc:"The person has an account, and the link sets a new password."`
	CreatedBy string     `json:"created_by"`
	ExpiresAt time.Time  `json:"expires_at"`
	URL       string     `json:"url,omitempty" doc:"Shown only when it is made. Its fragment is the token."`
}

type invitationRequest struct {
	Email string     `json:"email" maxLength:"254"`
	Role  store.Role `json:"role" enum:"viewer,approver,builder,admin"`
}

type tokenRequest struct {
	Token string `json:"token" writeOnly:"true" doc:"The fragment of the link."`
}

type joinRequest struct {
	Token    string `json:"token" writeOnly:"true" doc:"The fragment of the link."`
	Password string `json:"password" minLength:"8" maxLength:"1024" writeOnly:"true"`
}

func (s *Server) invitationRoutes(api huma.API) {
	invite := audited("invitation.created", operation("invite", "POST /invitations", "Make a link with which one person can join, in place of any earlier one"))
	reset := audited("person.reset_link_made", operation("resetPassword", "POST /people/{id}/reset", "Make a link with which a person can set a new password"))
	invite.DefaultStatus, reset.DefaultStatus = http.StatusCreated, http.StatusCreated
	handle(s, api, invite, s.invite)
	handle(s, api, reset, s.resetPassword)
	handle(s, api, operation("listInvitations", "GET /invitations", "List the links that can still be used"), s.listInvitations)
	handle(s, api, audited("invitation.revoked", operation("revokeInvitation", "DELETE /invitations/{id}", "Revoke a link")), s.revokeInvitation)
	handle(s, api, public(operation("checkInvitation", "POST /join/check", "Say whom a link is for, and spend nothing")), s.checkInvitation)
	handle(s, api, audited("person.joined", public(operation("join", "POST /join", "Spend a link on a password, and sign in"))), s.join)
}

func invitationOf(link store.Invitation) invitation {
	return invitation{ID: link.ID, Email: link.Email, Role: link.Role, Reset: link.UserID != nil, CreatedBy: link.CreatedBy, ExpiresAt: link.ExpiresAt}
}

func (s *Server) newInvitation(who caller, link store.Invitation, token string) *reply[invitation] {
	shown := invitationOf(link)
	shown.URL = JoinLink(cmp.Or(s.publicURL, who.site), token)
	return &reply[invitation]{shown}
}

func (s *Server) invite(ctx context.Context, in *struct{ Body invitationRequest }) (*reply[invitation], error) {
	email, err := readEmail(in.Body.Email)
	if err != nil {
		return nil, err
	}
	who := callerOf(ctx)
	link, token, err := s.store.Invite(ctx, store.Invitation{Email: email, Role: in.Body.Role, InviterID: who.owner(), CreatedBy: who.name()})
	switch {
	case errors.Is(err, store.ErrConflict):
		return nil, refuse(http.StatusConflict, "already_joined", "%s has an account already", email)
	case errors.Is(err, store.ErrNotFound):
		return nil, forbidden("you are no longer an admin")
	}
	return s.newInvitation(who, link, token), err
}

func (s *Server) resetPassword(ctx context.Context, in *idInput) (*reply[invitation], error) {
	who := callerOf(ctx)
	link, token, err := s.store.Reset(ctx, store.Invitation{UserID: &in.ID, InviterID: who.owner(), CreatedBy: who.name()})
	return s.newInvitation(who, link, token), missing(err, noPerson, in.ID)
}

func (s *Server) listInvitations(ctx context.Context, _ *nothing) (*reply[invitationList], error) {
	links, err := s.store.Invitations(ctx)
	invitations := make([]invitation, len(links))
	for i, link := range links {
		invitations[i] = invitationOf(link)
	}
	return &reply[invitationList]{invitationList{invitations}}, err
}

func (s *Server) revokeInvitation(ctx context.Context, in *idInput) (*nothing, error) {
	return nil, missing(s.store.DeleteInvitation(ctx, in.ID), "there is no invitation with the id %.80q", in.ID)
}

func (s *Server) checkInvitation(ctx context.Context, in *struct{ Body tokenRequest }) (*reply[invitation], error) {
	link, err := s.store.InvitationByToken(ctx, in.Body.Token)
	return &reply[invitation]{invitationOf(link)}, orDeadLink(err)
}

func (s *Server) join(ctx context.Context, in *fromBrowser[joinRequest]) (*sessionReply, error) {
	link, err := s.store.InvitationByToken(ctx, in.Body.Token)
	if err != nil {
		return nil, orDeadLink(err)
	}
	s.auditAs(ctx, link.Email, string(link.Role)+", invited by "+link.CreatedBy)
	if link.UserID != nil {
		s.store.Audit(ctx).Action = "person.password_changed"
		s.auditDetail(ctx, "by a link from %s", link.CreatedBy)
	}
	u, err := s.store.Join(ctx, in.Body.Token, s.passwords.hash(in.Body.Password))
	if err != nil {
		return nil, orDeadLink(err)
	}
	return s.openSession(ctx, u, in.Agent)
}

func orDeadLink(err error) error {
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrConflict) {
		return refuse(http.StatusForbidden, "invalid_invitation", "this link has been used, has expired or was revoked: ask an admin for a new one")
	}
	return err
}
