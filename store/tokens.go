package store

import (
	"context"
	"crypto/rand"
	"time"

	"gorm.io/gorm/clause"
)

// TokenState is what has become known of tokens since they were issued.
type TokenState string

// The states.
const (
	TokenGood TokenState = "good"
	// TokenRejected means that the access token is of no use, or that there is none yet.
	TokenRejected TokenState = "rejected"
	// TokenLapsed means that the refresh token is of no use either.
	TokenLapsed TokenState = "lapsed"
)

// Token is a connection's OAuth2 tokens. Each change is made only if Version is still the stored one.
type Token struct {
	// Basis names the settings that the tokens were issued for.
	Name, Basis string
	// Consent names the authorization that they stem from. It is empty for client credentials.
	Consent string
	Version string
	State   TokenState
	// Data is stored encrypted.
	Data   []byte `gorm:"-"`
	Sealed []byte
}

const (
	tokenRow     = "name = ? AND basis = ?"
	tokenVersion = tokenRow + " AND version = ?"
)

func (t Token) place() string { return "token " + t.Name + " " + t.Basis }

// Token returns a connection's tokens. If it has none, they are TokenRejected, with no Version.
func (s *Store) Token(ctx context.Context, name, basis string) (Token, error) {
	found, err := all[Token](s.read(ctx).Where(tokenRow, name, basis))
	if len(found) == 0 {
		return Token{Name: name, Basis: basis, State: TokenRejected}, err
	}
	token := found[0]
	if len(token.Sealed) > 0 {
		token.Data, err = s.keys.open(token.Sealed, token.place())
	}
	return token, err
}

// Authorize stores the tokens of a new consent in place of all that the connection had, and changes ConnectionsRevision.
func (s *Store) Authorize(ctx context.Context, name, basis string, data []byte) error {
	token := Token{Name: name, Basis: basis, Consent: rand.Text(), Version: rand.Text(), State: TokenGood}
	token.Sealed = s.keys.seal(data, token.place())
	s.Audit(ctx).Describe(name, "")
	return s.changeConnections(ctx, func(t *tx) error {
		if err := t.dropTokens(name); err != nil {
			return err
		}
		return t.Create(&token).Error
	})
}

// DropTokens removes a connection's tokens, and changes ConnectionsRevision.
func (s *Store) DropTokens(ctx context.Context, name string) error {
	return s.changeConnections(ctx, func(t *tx) error { return t.dropTokens(name) })
}

func (t *tx) dropTokens(name string) error {
	return t.Exec("DELETE FROM tokens WHERE name = ?", name).Error
}

// LeaseToken makes holder the one who renews tokens, for a time. It is ErrConflict if another's
// lease is running, or they are no longer as they were read.
func (s *Store) LeaseToken(ctx context.Context, token Token, holder string, lease time.Duration) error {
	return s.write(ctx, func(t *tx) error {
		if token.Version == "" {
			if err := t.Clauses(clause.OnConflict{DoNothing: true}).Create(&token).Error; err != nil {
				return err
			}
		}
		return affected(t.Exec("UPDATE tokens SET holder = ?, lease_until = ? WHERE "+tokenVersion+" AND state = ? AND (holder IS NULL OR lease_until < ?)",
			holder, fromNow(lease), token.Name, token.Basis, token.Version, token.State, fromNow(0)), ErrConflict)
	})
}

// ReleaseToken ends a lease that brought no new tokens.
func (s *Store) ReleaseToken(ctx context.Context, token Token, holder string) error {
	return s.write(ctx, func(t *tx) error {
		return t.Exec("UPDATE tokens SET holder = NULL WHERE "+tokenRow+" AND holder = ?", token.Name, token.Basis, holder).Error
	})
}

// RenewToken stores the successors of tokens, and ends the lease. It takes them even from
// a holder that is late, since the provider may honour no others. It is safe to repeat.
func (s *Store) RenewToken(ctx context.Context, old Token, data []byte) error {
	return s.write(ctx, func(t *tx) error {
		return t.Exec("UPDATE tokens SET version = ?, state = ?, sealed = ?, holder = NULL WHERE "+tokenVersion,
			rand.Text(), TokenGood, s.keys.seal(data, old.place()), old.Name, old.Basis, old.Version).Error
	})
}

// MarkToken changes the state of tokens, unless they have lapsed.
func (s *Store) MarkToken(ctx context.Context, token Token, state TokenState) error {
	return s.write(ctx, func(t *tx) error {
		return t.Exec("UPDATE tokens SET state = ? WHERE "+tokenVersion+" AND state <> ?", state, token.Name, token.Basis, token.Version, TokenLapsed).Error
	})
}

func authorizationPlace(id string) string { return "authorization " + id }

// BeginAuthorization keeps data for a time, encrypted, for whoever knows the ticket.
func (s *Store) BeginAuthorization(ctx context.Context, ticket string, data []byte, life time.Duration) error {
	id := s.Fingerprint([]byte(ticket))
	return s.write(ctx, func(t *tx) error {
		if err := t.Exec("DELETE FROM authorizations WHERE expires_at < ?", fromNow(0)).Error; err != nil {
			return err
		}
		return t.Table("authorizations").Create(&struct {
			ID        string
			Sealed    []byte
			ExpiresAt fromNow
		}{id, s.keys.seal(data, authorizationPlace(id)), fromNow(life)}).Error
	})
}

// TakeAuthorization returns a ticket's data, once. After that, or its time, it is ErrNotFound.
func (s *Store) TakeAuthorization(ctx context.Context, ticket string) ([]byte, error) {
	id := s.Fingerprint([]byte(ticket))
	var row struct{ Sealed []byte }
	// An audit entry belongs with the tokens that may follow.
	err := s.write(s.Audited(ctx, nil), func(t *tx) error {
		return affected(t.Raw("DELETE FROM authorizations WHERE id = ? AND expires_at >= ? RETURNING sealed", id, fromNow(0)).Scan(&row), ErrNotFound)
	})
	if err != nil {
		return nil, err
	}
	return s.keys.open(row.Sealed, authorizationPlace(id))
}
