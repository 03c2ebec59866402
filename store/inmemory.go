package store

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"

	"github.com/pressly/goose/v3"
	"gorm.io/gorm"
)

// OpenMemory opens a database that ends with Close. It has no queue: jobs are dropped.
func OpenMemory(ctx context.Context) (*Store, error) {
	s := &Store{}
	if err := s.openMemory(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) openMemory(ctx context.Context) error {
	// The database lives in its one connection, which readers and the writer share.
	db, pool, err := s.connect(memoryDSN, 1)
	if err != nil {
		return err
	}
	s.reader = db
	if err := migrate(ctx, pool, goose.DialectSQLite3, "sqlite"); err != nil {
		return err
	}
	w := &memoryWriter{store: s}
	s.writer, s.closers = w, append(s.closers, w.close)
	s.keys, err = deriveKeys(rand.Text())
	return err
}

// memoryWriter makes each change in a transaction of its own, since there is no fsync to share.
type memoryWriter struct {
	store  *Store
	mu     sync.Mutex
	closed bool
}

func (w *memoryWriter) close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	return nil
}

func (w *memoryWriter) write(_ context.Context, _ bool, change func(*tx) error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return ErrClosed
	}
	return w.store.reader.Transaction(func(db *gorm.DB) error { return (&tx{DB: db, store: w.store}).make(change) })
}
