package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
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

// ErrLastAdmin refuses a change that would leave no admin.
var ErrLastAdmin = errors.New("there would be no admin left")

const (
	setupMark = "setup_token"
	// accountsLock makes changes to people, and what rests on their roles and passwords, take turns.
	accountsLock = "accounts"
)

// hashToken is all that is stored of a token. Tokens are random, so a fast hash is enough.
func hashToken(token string) string { return Digest([]byte(token)) }

func foldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

// HasAdmin reports whether a person is an admin.
func (s *Store) HasAdmin(ctx context.Context) (bool, error) { return hasAdmin(s.read(ctx)) }

func hasAdmin(db *gorm.DB) (bool, error) { return exists(db.Table("users").Where("role = ?", Admin)) }

// NewSetupToken returns a token for CreateFirstAdmin, and on SQLite voids any earlier one.
// Processes that share a database each print their own, so there all stay valid. It returns "" once an admin exists.
func (s *Store) NewSetupToken(ctx context.Context) (string, error) {
	var token string
	err := s.write(ctx, func(t *tx) error {
		token = ""
		if done, err := hasAdmin(t.DB); done || err != nil {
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

// CreateFirstAdmin spends the setup token on the first admin. It is ErrConflict
// if there is one, and otherwise ErrNotFound if the token is not valid.
func (s *Store) CreateFirstAdmin(ctx context.Context, token, email, passwordHash string) (User, error) {
	user := User{ID: uuid.NewString(), Email: foldEmail(email), PasswordHash: passwordHash, Role: Admin, CreatedAt: time.Now().UTC()}
	err := s.write(ctx, func(t *tx) error {
		if err := t.lock(accountsLock); err != nil {
			return err
		}
		done, err := hasAdmin(t.DB)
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

// Users lists everyone by email.
func (s *Store) Users(ctx context.Context) ([]User, error) {
	return all[User](s.read(ctx).Order("email"))
}

// SetRole gives a user a role, and returns the user. The links that an admin made end with that role.
func (s *Store) SetRole(ctx context.Context, id string, role Role) (User, error) {
	user, err := s.changeUser(ctx, id, func(t *tx, u User) error {
		s.Audit(ctx).Describe(u.Email, fmt.Sprintf("from %s to %s", u.Role, role))
		if role != Admin {
			if err := t.Exec("DELETE FROM invitations WHERE inviter_id = ?", id).Error; err != nil {
				return err
			}
		}
		return t.Exec("UPDATE users SET role = ? WHERE id = ?", role, id).Error
	})
	user.Role = role
	return user, err
}

// DeleteUser removes a user, with their sessions, keys and links.
func (s *Store) DeleteUser(ctx context.Context, id string) error {
	_, err := s.changeUser(ctx, id, func(t *tx, u User) error {
		s.Audit(ctx).Describe(u.Email, string(u.Role))
		return t.Exec("DELETE FROM users WHERE id = ?", id).Error
	})
	return err
}

// SetPassword replaces a user's password hash, and ends each of their sessions but one.
// It is ErrConflict if the password is no longer the one in known.
func (s *Store) SetPassword(ctx context.Context, known User, hash, keptSession string) error {
	_, err := s.changeUser(ctx, known.ID, func(t *tx, u User) error {
		if u.PasswordHash != known.PasswordHash {
			return ErrConflict
		}
		return t.setPassword(u.ID, hash, keptSession)
	})
	return err
}

func (t *tx) setPassword(userID, hash, keptSession string) error {
	if err := t.Exec("DELETE FROM sessions WHERE user_id = ? AND hash <> ?", userID, hashToken(keptSession)).Error; err != nil {
		return err
	}
	if err := t.Exec("DELETE FROM invitations WHERE user_id = ?", userID).Error; err != nil {
		return err
	}
	return t.Exec("UPDATE users SET password_hash = ? WHERE id = ?", hash, userID).Error
}

// changeUser returns the user as before the change. It is ErrNotFound or ErrLastAdmin.
func (s *Store) changeUser(ctx context.Context, id string, change func(*tx, User) error) (user User, err error) {
	err = s.changeAccess(ctx, func(t *tx) (err error) {
		if user, err = one[User](t.Where("id = ?", id)); err != nil {
			return err
		}
		if err := change(t, user); err != nil || user.Role != Admin {
			return err
		}
		if left, err := hasAdmin(t.DB); left || err != nil {
			return err
		}
		return ErrLastAdmin
	})
	return user, err
}
