package store

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"
)

const keyPrefix = "tenon_"

// APIKey describes a key. The key itself is not kept.
type APIKey struct {
	ID   string
	Name string
	// Prefix is the key's first characters, for people to know it by.
	Prefix    string
	Hash      string
	CreatedBy string
	CreatedAt time.Time
	// Role is what it was given. What it may do is Effective.
	Role Role
	// Graphs, unless nil, are all that it may run and read the runs of. Decides counts only with them.
	Graphs  []string `gorm:"serializer:json"`
	Decides bool
	// OwnerID is the person who made it, or made the key that did. It is nil if there is none.
	OwnerID    *string
	OwnerEmail string `gorm:"->"`
	OwnerRole  Role   `gorm:"->"`
}

// Effective is the key's role, or its owner's if that is lower now.
func (k APIKey) Effective() Role {
	if k.OwnerID == nil {
		return k.Role
	}
	return k.Role.AtMost(k.OwnerRole)
}

// CreateAPIKey stores a key as described, and returns it with its secret, which is not to be had again.
// It is ErrNotFound if the owner has been removed.
func (s *Store) CreateAPIKey(ctx context.Context, key APIKey) (_ APIKey, secret string, err error) {
	secret = keyPrefix + rand.Text() + rand.Text()[:8]
	key.ID, key.Prefix, key.Hash, key.CreatedAt = uuid.NewString(), secret[:len(keyPrefix)+4], hashToken(secret), time.Now().UTC()
	err = s.writeAccounts(ctx, func(t *tx) error {
		if key.OwnerID != nil {
			owner, err := one[User](t.Where("id = ?", *key.OwnerID))
			if err != nil {
				return err
			}
			key.OwnerEmail, key.OwnerRole = owner.Email, owner.Role
		}
		s.Audit(ctx).Describe(key.Name, key.describe())
		return t.Create(&key).Error
	})
	return key, secret, err
}

func (k APIKey) describe() string {
	text := k.Prefix + "…, " + string(k.Role)
	if k.Graphs != nil {
		text += ", limited to " + strings.Join(k.Graphs, " ")
	}
	if k.Decides {
		text += ", may decide"
	}
	return text
}

func apiKeys(db *gorm.DB) *gorm.DB {
	return db.Select("api_keys.*, users.email AS owner_email, users.role AS owner_role").Joins("LEFT JOIN users ON users.id = owner_id")
}

// ownedKeys chooses one person's keys, or for "" all keys.
func ownedKeys(db *gorm.DB, ownerID string) *gorm.DB {
	if ownerID == "" {
		return apiKeys(db)
	}
	return apiKeys(db).Where("owner_id = ?", ownerID)
}

// APIKeyBySecret returns the key that a request presents, or ErrNotFound.
func (s *Store) APIKeyBySecret(ctx context.Context, secret string) (APIKey, error) {
	return one[APIKey](apiKeys(s.read(ctx)).Where("hash = ?", hashToken(secret)))
}

// APIKeys lists a person's keys, or for "" all keys, newest first.
func (s *Store) APIKeys(ctx context.Context, ownerID string) ([]APIKey, error) {
	return all[APIKey](ownedKeys(s.read(ctx), ownerID).Order("api_keys.created_at DESC, api_keys.id"))
}

// DeleteAPIKey revokes one of the keys that APIKeys lists, or is ErrNotFound.
func (s *Store) DeleteAPIKey(ctx context.Context, ownerID, id string) error {
	return s.changeAccess(ctx, func(t *tx) error {
		key, err := one[APIKey](ownedKeys(t.DB, ownerID).Where("api_keys.id = ?", id))
		if err != nil {
			return err
		}
		s.Audit(ctx).Describe(key.Name, key.describe())
		return t.Exec("DELETE FROM api_keys WHERE id = ?", id).Error
	})
}

// GrantFile notes that a key has shown that it has a file's bytes.
func (s *Store) GrantFile(ctx context.Context, keyID, digest string) error {
	return s.write(ctx, func(t *tx) error {
		return t.Exec("INSERT INTO key_files (key_id, digest) SELECT id, ? FROM api_keys WHERE id = ? ON CONFLICT DO NOTHING", digest, keyID).Error
	})
}

// FileGranted reports whether GrantFile was called.
func (s *Store) FileGranted(ctx context.Context, keyID, digest string) (bool, error) {
	return exists(s.read(ctx).Table("key_files").Where("key_id = ? AND digest = ?", keyID, digest))
}

// dropStaleGrants forgets those of files that are gone.
func (s *Store) dropStaleGrants(ctx context.Context) error {
	return s.write(ctx, func(t *tx) error {
		return t.Exec("DELETE FROM key_files WHERE NOT EXISTS (SELECT 1 FROM files WHERE files.digest = key_files.digest)").Error
	})
}
