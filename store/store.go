// Package store keeps everything durable: runs with their journals and inboxes,
// the job queue, graphs, accounts and connections. Only it knows SQL and River.
// It knows nothing else of Tenon: payloads are bytes, and times are UTC.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"gorm.io/gorm"
)

// The store's refusals. A refused write stores nothing.
var (
	ErrNotFound    = errors.New("not found")
	ErrConflict    = errors.New("conflict with what is stored")
	ErrFenced      = errors.New("the run is no longer held by this worker")
	ErrStopped     = errors.New("the run is stopped")
	ErrInboxUnread = errors.New("the run's inbox has unread messages")
)

// Options say where a store lives.
type Options struct {
	// Dir is the data folder. It is made if it is missing.
	Dir string
	// SecretKey encrypts connections. If it is empty, a key file in Dir is used, and made if need be.
	SecretKey string
	// Log gets the job queue's warnings. It may be nil.
	Log *slog.Logger
}

// Store is a database. It is safe for concurrent use.
type Store struct {
	reader *gorm.DB
	writer *writer
	queue  *queue // nil in memory
	keys   keys

	closeOnce sync.Once
	closers   []func() error
}

// Open locks a data folder for this process, and brings its database up to date.
func Open(ctx context.Context, opts Options) (*Store, error) {
	s := &Store{}
	if err := s.openFolder(ctx, opts); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) openFolder(ctx context.Context, opts Options) error {
	if opts.SecretKey != "" && tooShort(opts.SecretKey) {
		return ErrShortKey
	}
	dir, err := lockFolder(opts.Dir)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, dir.lock.Close)

	secret := opts.SecretKey
	if secret == "" {
		if secret, err = dir.secretKey(); err != nil {
			return err
		}
	}
	if s.keys, err = deriveKeys(secret); err != nil {
		return err
	}

	path, err := dir.database()
	if err != nil {
		return err
	}
	if err := s.openFile(ctx, path, opts.Log); err != nil {
		return fmt.Errorf("cannot open the database %s: %w", path, err)
	}
	return nil
}

func (s *Store) openFile(ctx context.Context, path string, log *slog.Logger) error {
	db, pool, err := s.connect(writerDSN(path), 1)
	if err != nil {
		return err
	}
	if err := migrate(ctx, pool); err != nil {
		return err
	}
	if s.queue, err = openQueue(ctx, pool, log); err != nil {
		return err
	}
	if s.reader, _, err = s.connect(readerDSN(path), readers()); err != nil {
		return err
	}
	s.writer = startWriter(db, s.queue)
	s.closers = append(s.closers, s.writer.close)
	return nil
}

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
	if err := migrate(ctx, pool); err != nil {
		return err
	}
	if s.keys, err = deriveKeys(rand.Text()); err != nil {
		return err
	}
	s.reader, s.writer = db, startWriter(db, nil)
	s.closers = append(s.closers, s.writer.close)
	return nil
}

// Close finishes the writes in flight and frees the folder. Work must have returned.
func (s *Store) Close() error {
	var err error
	s.closeOnce.Do(func() {
		for _, closer := range slices.Backward(s.closers) {
			err = errors.Join(err, closer())
		}
	})
	return err
}

// read starts a query. Queries are short, and interrupting one costs its
// connection, so ctx does not cancel it.
func (s *Store) read(ctx context.Context) *gorm.DB {
	return s.reader.WithContext(context.WithoutCancel(ctx))
}

// snapshot runs queries that all see the same commits.
func (s *Store) snapshot(ctx context.Context, queries func(db *gorm.DB) error) error {
	return s.read(ctx).Transaction(queries, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
}

// one returns the row that a query finds, or ErrNotFound.
func one[T any](query *gorm.DB) (T, error) {
	var row T
	err := affected(query.Limit(1).Find(&row), ErrNotFound)
	return row, err
}

// all returns the rows that a query finds.
func all[T any](query *gorm.DB) ([]T, error) {
	var rows []T
	err := query.Find(&rows).Error
	return rows, err
}

// affected returns the error of a statement, or none if it touched no row.
func affected(result *gorm.DB, none error) error {
	if result.Error == nil && result.RowsAffected == 0 {
		return none
	}
	return result.Error
}
