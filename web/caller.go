package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"

	"tenon/store"
)

// adminKeyName stands for Config.AdminKey wherever a key's name is shown.
const adminKeyName = "TENON_ADMIN_KEY"

// caller is who sent a request: a person with a session, a key, or on an open route nobody.
type caller struct {
	// userID and email are the person's, or those of the key's owner if it has one.
	userID, email string
	session       string
	key, keyID    string
	role          store.Role
	// graphs are those that a key is limited to, or nil. decides counts only with them.
	graphs  []string
	decides bool

	arrival
}

// name is how a journal records the caller.
func (c caller) name() string {
	if c.key != "" {
		return "key:" + c.key
	}
	return c.email
}

// id tells callers apart, as a key's name does not.
func (c caller) id() string { return cmp.Or(c.keyID, c.userID) }

// owner is the person whose role the caller's doings rest on, or nil.
func (c caller) owner() *string {
	if c.userID == "" {
		return nil
	}
	return &c.userID
}

type callerKey struct{}

func callerOf(ctx context.Context) caller {
	who, _ := ctx.Value(callerKey{}).(caller)
	return who
}

// A credential is a request's bearer key, or else its session's token.
type credential struct {
	secret string
	bearer bool
}

func credentialOf(r *http.Request) credential {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return credential{secret: strings.TrimSpace(secret), bearer: true}
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		return credential{secret: cookie.Value}
	}
	return credential{}
}

// holderOf finds who has a credential. If nobody has, the error is an *httpProblem.
func (s *Server) holderOf(ctx context.Context, c credential) (caller, error) {
	if c.bearer {
		return s.holderOfKey(ctx, c.secret)
	}
	if c.secret == "" {
		return caller{}, unauthorized("send an API key as Authorization: Bearer KEY, or sign in")
	}
	u, err := s.store.UserBySession(ctx, c.secret)
	if errors.Is(err, store.ErrNotFound) {
		return caller{}, sessionEnded()
	}
	return caller{userID: u.ID, email: u.Email, session: c.secret, role: u.Role}, err
}

func (s *Server) holderOfKey(ctx context.Context, secret string) (caller, error) {
	if sum := sha256.Sum256([]byte(secret)); subtle.ConstantTimeCompare(sum[:], s.gate.adminKey) == 1 {
		return caller{key: adminKeyName, keyID: adminKeyName, role: store.Admin}, nil
	}
	k, err := s.store.APIKeyBySecret(ctx, secret)
	if errors.Is(err, store.ErrNotFound) {
		return caller{}, unauthorized("the API key is unknown, or was revoked")
	}
	who := caller{email: k.OwnerEmail, key: k.Name, keyID: k.ID, role: k.Effective(), graphs: k.Graphs, decides: k.Decides}
	if k.OwnerID != nil {
		who.userID = *k.OwnerID
	}
	return who, err
}

func sessionEnded() error { return unauthorized("the session has ended: sign in again") }

func unauthorized(detail string) error {
	return refuse(http.StatusUnauthorized, "unauthorized", "%s", detail)
}
