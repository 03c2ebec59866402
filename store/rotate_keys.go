package store

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gorm.io/gorm"
)

// fingerprintMark holds the key of fingerprints once the secret key has been rotated, sealed by the current one.
// Approvals and OAuth2 tokens are bound to fingerprints, so those must stay as they were.
const fingerprintMark = "fingerprint key"

// keptFingerprint is nil if there has been no rotation.
func keptFingerprint(db *gorm.DB) ([]byte, error) {
	kept, err := markValue(db, fingerprintMark)
	if kept == "" {
		return nil, err
	}
	return hex.DecodeString(kept)
}

// settleKeys takes up what rotations have left, and completes or undoes one that was interrupted.
func (s *Store) settleKeys(ctx context.Context, opts Options) error {
	kept, err := keptFingerprint(s.read(ctx))
	if err != nil {
		return err
	}
	if opts.URL == "" && opts.SecretKey == "" {
		if err := s.settleKeyFile(folderKey{opts.Dir}, kept); err != nil {
			return fmt.Errorf("cannot finish the rotation of the secret key file: %w", err)
		}
	}
	if fingerprint, err := s.keys.open(kept, fingerprintMark); err == nil {
		s.keys.fingerprint = fingerprint
	}
	return nil
}

func (s *Store) settleKeyFile(file folderKey, kept []byte) error {
	proposed, err := os.ReadFile(file.proposal())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	next, err := deriveKeys(strings.TrimSpace(string(proposed)))
	if err != nil {
		return err
	}
	if _, err := next.open(kept, fingerprintMark); err != nil { // The rotation was never committed.
		return os.Remove(file.proposal())
	}
	s.keys = next
	_, err = file.retire()
	return err
}

// folderKey is a data folder's generated key.
type folderKey struct{ dir string }

func (f folderKey) path() string { return filepath.Join(f.dir, keyFile) }

func (f folderKey) proposal() string { return f.path() + ".next" }

func (f folderKey) propose(key string) error { return writeWhole(f.proposal(), []byte(key+"\n")) }

// retire puts the key aside, since earlier backups need it, and the proposed one in its place if there is one.
func (f folderKey) retire() (aside string, err error) {
	aside = f.path() + ".until-" + time.Now().UTC().Format("20060102T150405.000Z")
	old, err := os.ReadFile(f.path())
	if err == nil {
		err = writeWhole(aside, old)
	}
	if err != nil {
		return "", err
	}
	if err := os.Rename(f.proposal(), f.path()); !errors.Is(err, fs.ErrNotExist) {
		return aside, err
	}
	return aside, os.Remove(f.path())
}
