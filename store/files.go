package store

import (
	"context"
	"time"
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
		return t.Clauses(renew("created_at")).Create(&file{digest, time.Now().UTC(), data}).Error
	})
}

// File returns a file's bytes, or ErrNotFound.
func (s *Store) File(ctx context.Context, digest string) ([]byte, error) {
	found, err := one[file](s.read(ctx).Where("digest = ?", digest))
	return found.Data, err
}
