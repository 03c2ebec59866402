package store

import (
	"context"
	"crypto/rand"
	"errors"
)

// OpenBeside opens a database that a server may be using, for a change to its accounts. It takes no
// lock on a data folder, and needs no secret key, so it can neither work on runs nor read connections.
func OpenBeside(ctx context.Context, dir, url string) (*Store, error) {
	if url != "" {
		return Open(ctx, Options{URL: url, SecretKey: rand.Text() + rand.Text()})
	}
	path, err := existingDatabase(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{}
	if s.reader, _, err = s.connect(writerDSN(path), 1); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.startWriter(s.reader)
	return s, nil
}
