package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"gorm.io/gorm/clause"
)

type document struct {
	Digest string
	Source []byte
	KeptAt *time.Time
}

// Digest names a stored document by its bytes.
func Digest(source []byte) string {
	sum := sha256.Sum256(source)
	return hex.EncodeToString(sum[:])
}

// Document returns the source of a run or a version, or ErrNotFound. It outlives its graph.
func (s *Store) Document(ctx context.Context, digest string) ([]byte, error) {
	found, err := one[document](s.read(ctx).Where("digest = ?", digest))
	return found.Source, err
}

func (t *tx) keepDocument(digest string, source []byte) error {
	return t.Clauses(renew("kept_at")).Create(&document{digest, source, new(time.Now().UTC())}).Error
}

// renew makes storing the same bytes again set only their time, which keeps DeleteUnnamed from them.
func renew(column string) clause.OnConflict {
	return clause.OnConflict{Columns: []clause.Column{{Name: "digest"}}, DoUpdates: clause.AssignmentColumns([]string{column})}
}

// KeepDocument stores a source under its Digest, unless it is stored.
func (s *Store) KeepDocument(ctx context.Context, source []byte) error {
	return s.write(ctx, func(t *tx) error { return t.keepDocument(Digest(source), source) })
}
