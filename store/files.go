package store

import (
	"context"
	"time"

	"gorm.io/gorm/clause"
)

type file struct {
	Digest    string
	CreatedAt time.Time
	Data      []byte
}

// PutFile stores bytes under their Digest, which it returns. The same bytes are stored once.
func (s *Store) PutFile(ctx context.Context, data []byte) (digest string, err error) {
	if digest = Digest(data); data == nil { // It would be NULL.
		data = []byte{}
	}
	return digest, s.write(ctx, func(t *tx) error {
		return t.Clauses(clause.OnConflict{DoNothing: true}).Create(&file{Digest: digest, Data: data}).Error
	})
}

// File returns a file's bytes, or ErrNotFound.
func (s *Store) File(ctx context.Context, digest string) ([]byte, error) {
	found, err := one[file](s.read(ctx).Where("digest = ?", digest))
	return found.Data, err
}
