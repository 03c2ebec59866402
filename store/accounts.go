package store

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"
)

// User is a person who can sign in.
type User struct {
	ID string
	// Email is kept, and looked up, in lower case.
	Email string
	// PasswordHash is made and checked by the caller.
	PasswordHash string
	Role         Role
	CreatedAt    time.Time
}

// APIKey describes a key. The key itself is not kept.
type APIKey struct {
	ID   string
	Name string
	// Prefix is the key's first characters, for people to know it by.
	Prefix    string
	Hash      string
	CreatedBy string
	CreatedAt time.Time
}

type session struct {
	Hash      string
	UserID    string
	ExpiresAt time.Time
}

const (
	setupMark = "setup_token"
	keyPrefix = "tenon_"
)

// hashToken is all that is stored of a token. Tokens are random, so a fast hash is enough.
func hashToken(token string) string { return Digest([]byte(token)) }

func foldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

// HasUsers reports whether the first admin has been made.
func (s *Store) HasUsers(ctx context.Context) (bool, error) { return hasUsers(s.read(ctx)) }

func hasUsers(db *gorm.DB) (bool, error) {
	_, err := one[User](db)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// NewSetupToken returns a token for CreateFirstAdmin, and on SQLite voids any earlier one.
// Processes that share a database each print their own, so there all stay valid. It returns "" once a user exists.
func (s *Store) NewSetupToken(ctx context.Context) (string, error) {
	var token string
	err := s.write(ctx, func(t *tx) error {
		token = ""
		if done, err := hasUsers(t.DB); done || err != nil {
			return err
		}
		token = rand.Text()
		return t.setMark(s.setupMark(token), hashToken(token))
	})
	return token, err
}

func (s *Store) setupMark(token string) string {
	if s.Shared() {
		return setupMark + " " + hashToken(token)
	}
	return setupMark
}

// CreateFirstAdmin spends the setup token on the first user. It is ErrConflict
// if a user exists, and otherwise ErrNotFound if the token is not valid.
func (s *Store) CreateFirstAdmin(ctx context.Context, token, email, passwordHash string) (User, error) {
	user := User{ID: uuid.NewString(), Email: foldEmail(email), PasswordHash: passwordHash, Role: Admin, CreatedAt: time.Now().UTC()}
	err := s.write(ctx, func(t *tx) error {
		if err := t.lock(setupMark); err != nil {
			return err
		}
		done, err := hasUsers(t.DB)
		if err != nil {
			return err
		}
		if done {
			return ErrConflict
		}
		if err := affected(t.Exec("DELETE FROM marks WHERE name = ? AND value = ?", s.setupMark(token), hashToken(token)), ErrNotFound); err != nil {
			return err
		}
		return t.Create(&user).Error
	})
	return user, err
}

// UserByEmail returns a user, or ErrNotFound.
func (s *Store) UserByEmail(ctx context.Context, email string) (User, error) {
	return one[User](s.read(ctx).Where("email = ?", foldEmail(email)))
}

// CreateSession signs a user in until a time, and returns the session's token.
func (s *Store) CreateSession(ctx context.Context, userID string, expiresAt time.Time) (string, error) {
	token := rand.Text()
	return token, s.write(ctx, func(t *tx) error {
		if err := t.Exec("DELETE FROM sessions WHERE expires_at <= ?", time.Now()).Error; err != nil {
			return err
		}
		return t.Create(&session{Hash: hashToken(token), UserID: userID, ExpiresAt: expiresAt}).Error
	})
}

// UserBySession returns who a token signs in. An unknown or expired one is ErrNotFound.
func (s *Store) UserBySession(ctx context.Context, token string) (User, error) {
	return one[User](s.read(ctx).Where("id = (SELECT user_id FROM sessions WHERE hash = ? AND expires_at > ?)", hashToken(token), time.Now()))
}

// DeleteSession signs a token out. An unknown one is no error.
func (s *Store) DeleteSession(ctx context.Context, token string) error {
	return s.write(ctx, func(t *tx) error { return t.Exec("DELETE FROM sessions WHERE hash = ?", hashToken(token)).Error })
}

// CreateAPIKey makes a key. Its secret is returned here, and never again.
func (s *Store) CreateAPIKey(ctx context.Context, name, createdBy string) (key APIKey, secret string, err error) {
	secret = keyPrefix + rand.Text() + rand.Text()[:8]
	key = APIKey{
		ID: uuid.NewString(), Name: name, Prefix: secret[:len(keyPrefix)+4], Hash: hashToken(secret),
		CreatedBy: createdBy, CreatedAt: time.Now().UTC(),
	}
	err = s.write(ctx, func(t *tx) error { return t.Create(&key).Error })
	return key, secret, err
}

// APIKeyBySecret returns the key that a request presents, or ErrNotFound.
func (s *Store) APIKeyBySecret(ctx context.Context, secret string) (APIKey, error) {
	return one[APIKey](s.read(ctx).Where("hash = ?", hashToken(secret)))
}

// APIKeys lists the keys, newest first.
func (s *Store) APIKeys(ctx context.Context) ([]APIKey, error) {
	return all[APIKey](s.read(ctx).Order("created_at DESC, id"))
}

// DeleteAPIKey revokes a key, or is ErrNotFound.
func (s *Store) DeleteAPIKey(ctx context.Context, id string) error {
	return s.write(ctx, func(t *tx) error { return affected(t.Exec("DELETE FROM api_keys WHERE id = ?", id), ErrNotFound) })
}
