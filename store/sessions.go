package store

import (
	"context"
	"crypto/rand"
	"time"
)

// Session is one browser's sign-in. Its token is not kept.
type Session struct {
	Hash   string
	UserID string
	// CreatedAt is nil for one that an older Tenon made.
	CreatedAt        *time.Time
	ExpiresAt        time.Time
	Address, Browser string
}

// ID names a session to its user. It cannot sign anyone in.
func (s Session) ID() string { return s.Hash }

// SessionID is the ID of the session that has this token.
func SessionID(token string) string { return hashToken(token) }

// CreateSession signs a user in, and returns the session's token. It is ErrNotFound if
// the user has been removed, or their password changed, since u was read.
func (s *Store) CreateSession(ctx context.Context, u User, session Session) (string, error) {
	token, now := rand.Text(), time.Now().UTC()
	session.Hash, session.UserID, session.CreatedAt, session.Browser = hashToken(token), u.ID, &now, plainText(session.Browser)
	return token, s.writeAccounts(ctx, func(t *tx) error {
		if _, err := one[User](t.Where("id = ? AND password_hash = ?", u.ID, u.PasswordHash)); err != nil {
			return err
		}
		if err := t.Exec("DELETE FROM sessions WHERE expires_at <= ?", now).Error; err != nil {
			return err
		}
		return t.Create(&session).Error
	})
}

// UserBySession returns who a token signs in. An unknown or expired one is ErrNotFound.
func (s *Store) UserBySession(ctx context.Context, token string) (User, error) {
	return one[User](s.read(ctx).Where("id = (SELECT user_id FROM sessions WHERE hash = ? AND expires_at > ?)", hashToken(token), time.Now()))
}

// Sessions lists a user's live sessions, newest first.
func (s *Store) Sessions(ctx context.Context, userID string) ([]Session, error) {
	return all[Session](s.read(ctx).Where("user_id = ? AND expires_at > ?", userID, time.Now()).Order("expires_at DESC, hash"))
}

// DeleteSession ends one of a user's sessions, or is ErrNotFound.
func (s *Store) DeleteSession(ctx context.Context, userID, id string) error {
	return s.changeAccess(ctx, func(t *tx) error {
		return affected(t.Exec("DELETE FROM sessions WHERE user_id = ? AND hash = ?", userID, id), ErrNotFound)
	})
}
