package store

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"
)

// How long a link is good for.
const (
	InvitationLife = 7 * 24 * time.Hour
	ResetLife      = 24 * time.Hour
)

// Invitation is a link that sets a password, once. An email has at most one, and its token is not kept.
type Invitation struct {
	ID    string
	Hash  string
	Email string
	Role  Role
	// UserID is set if the person has an account, whose password the link resets.
	UserID *string
	// InviterID is the admin whose role the link rests on, if it is a person's doing.
	InviterID *string
	CreatedBy string
	ExpiresAt time.Time
}

// Invite stores a link for a new person, and returns it with its token. It is ErrConflict if the email has an account.
func (s *Store) Invite(ctx context.Context, link Invitation) (_ Invitation, token string, err error) {
	link.Email, link.ExpiresAt = foldEmail(link.Email), time.Now().UTC().Add(InvitationLife)
	err = s.writeAccounts(ctx, func(t *tx) (err error) {
		switch _, err := one[User](t.Where("email = ?", link.Email)); {
		case err == nil:
			return ErrConflict
		case !errors.Is(err, ErrNotFound):
			return err
		}
		s.Audit(ctx).Describe(link.Email, string(link.Role))
		token, err = t.addInvitation(&link)
		return err
	})
	return link, token, err
}

// Reset stores a link that sets a new password for link.UserID, or is ErrNotFound. The old password holds until it is used.
func (s *Store) Reset(ctx context.Context, link Invitation) (_ Invitation, token string, err error) {
	link.ExpiresAt = time.Now().UTC().Add(ResetLife)
	err = s.writeAccounts(ctx, func(t *tx) error {
		user, err := one[User](t.Where("id = ?", link.UserID))
		if err != nil {
			return err
		}
		link.Email, link.Role = user.Email, user.Role
		s.Audit(ctx).Describe(link.Email, "")
		token, err = t.addInvitation(&link)
		return err
	})
	return link, token, err
}

func (t *tx) addInvitation(link *Invitation) (token string, err error) {
	if link.InviterID != nil { // The role may have gone while the request was on its way.
		if _, err := one[User](t.Where("id = ? AND role = ?", link.InviterID, Admin)); err != nil {
			return "", err
		}
	}
	token = rand.Text()
	link.ID, link.Hash = uuid.NewString(), hashToken(token)
	if err := t.Exec("DELETE FROM invitations WHERE email = ? OR expires_at <= ?", link.Email, time.Now()).Error; err != nil {
		return "", err
	}
	return token, t.Create(link).Error
}

func liveInvitations(db *gorm.DB) *gorm.DB { return db.Where("expires_at > ?", time.Now()) }

// Invitations lists the links that can still be used, by email.
func (s *Store) Invitations(ctx context.Context) ([]Invitation, error) {
	return all[Invitation](liveInvitations(s.read(ctx)).Order("email"))
}

// InvitationByToken is ErrNotFound for a link that is unknown, used, revoked or expired.
func (s *Store) InvitationByToken(ctx context.Context, token string) (Invitation, error) {
	return one[Invitation](liveInvitations(s.read(ctx)).Where("hash = ?", hashToken(token)))
}

// DeleteInvitation revokes a link, or is ErrNotFound.
func (s *Store) DeleteInvitation(ctx context.Context, id string) error {
	return s.writeAccounts(ctx, func(t *tx) error {
		link, err := one[Invitation](t.Where("id = ?", id))
		if err != nil {
			return err
		}
		s.Audit(ctx).Describe(link.Email, "")
		return t.Exec("DELETE FROM invitations WHERE id = ?", id).Error
	})
}

// Join spends a link on a password, and returns its user. A reset ends all of that user's
// sessions. It is ErrNotFound as InvitationByToken is, and ErrConflict if the email has got an account since.
func (s *Store) Join(ctx context.Context, token, passwordHash string) (user User, err error) {
	err = s.changeAccess(ctx, func(t *tx) error {
		link, err := one[Invitation](liveInvitations(t.DB).Where("hash = ?", hashToken(token)))
		if err != nil {
			return err
		}
		if err := t.Exec("DELETE FROM invitations WHERE id = ?", link.ID).Error; err != nil {
			return err
		}
		if link.UserID == nil {
			user = User{ID: uuid.NewString(), Email: link.Email, PasswordHash: passwordHash, Role: link.Role, CreatedAt: time.Now().UTC()}
			return t.Create(&user).Error
		}
		if err := t.setPassword(*link.UserID, passwordHash, ""); err != nil {
			return err
		}
		user, err = one[User](t.Where("id = ?", link.UserID))
		return err
	})
	return user, err
}
