// Package store keeps everything durable: runs with their journals and inboxes,
// the job queue, graphs, accounts and connections. Only it knows SQL and River.
// It knows nothing else of Tenon: payloads are bytes, and times are UTC.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// The store's refusals. A refused write stores nothing.
var (
	ErrNotFound    = errors.New("not found")
	ErrConflict    = errors.New("conflict with what is stored")
	ErrFenced      = errors.New("the run is no longer held by this worker")
	ErrStopped     = errors.New("the run is stopped")
	ErrInboxUnread = errors.New("the run's inbox has unread messages")
)

// The faults of a database, as opposed to its refusals.
var (
	// ErrUnavailable may pass: the database is down, out of reach or full.
	ErrUnavailable = errors.New("the database is not available")
	// ErrUnknownOutcome is the one error after which a write may be stored. It is ErrUnavailable too.
	ErrUnknownOutcome = fmt.Errorf("%w, and it is not known whether it stored the change", ErrUnavailable)
	// ErrClosed is a write after Close.
	ErrClosed = errors.New("the store is closed")
	// ErrBadText is a name or a filter that Postgres cannot hold. Payloads are bytes, and never cause it.
	ErrBadText = errors.New("a name, an id or a filter has a NUL or broken UTF-8 in it, or is too long")
)

// Options say where a store lives.
type Options struct {
	// Dir is the data folder. It is made if it is missing.
	Dir string
	// URL names a Postgres database, which is then used in place of Dir.
	URL string
	// SecretKey encrypts connections. Postgres needs it. On SQLite it defaults to a key file in Dir, made if need be.
	SecretKey string
	// GraphLimits is the most runs that may be running at once, for the graphs that have such a limit.
	GraphLimits map[string]int
	// Log gets the job queue's warnings. It may be nil.
	Log *slog.Logger
}

// Store is a database. It is safe for concurrent use.
type Store struct {
	reader  *gorm.DB
	writer  committer
	queue   *queue   // nil in memory
	courier *courier // nil on SQLite
	peers   *peers   // nil on SQLite
	keys    keys
	limits  map[string]int
	// writes is the writer's connections, for what cannot be done in one of its transactions. It is nil in memory.
	writes     *sql.DB
	restoredAt time.Time

	revocations revocations

	closeOnce sync.Once
	closers   []func() error
}

// Open connects to Postgres, or locks a data folder for this process, and brings the database up to date.
func Open(ctx context.Context, opts Options) (*Store, error) {
	if opts.SecretKey != "" && tooShort(opts.SecretKey) {
		return nil, ErrShortKey
	}
	s := &Store{limits: opts.GraphLimits}
	open := s.openFolder
	if opts.URL != "" {
		open = s.openPostgres
	}
	err := open(ctx, opts)
	if err == nil {
		err = s.noticeRestore(ctx)
	}
	if err == nil {
		err = s.settleKeys(ctx, opts)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Shared reports whether other processes may be using the database too.
func (s *Store) Shared() bool { return s.peers != nil }

// Ping returns an error unless the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.read(ctx).Exec("SELECT 1").Error }

func (s *Store) openFolder(ctx context.Context, opts Options) error {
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
	if err := migrate(ctx, pool, goose.DialectSQLite3, "sqlite"); err != nil {
		return err
	}
	if s.queue, err = openQueue(ctx, riversqlite.New(pool), log); err != nil {
		return err
	}
	if _, err := pool.ExecContext(ctx, dueJobsIndex); err != nil {
		return err
	}
	// The folder is ours, so any leader on record is dead. Nothing scheduled would fire until its term ran out.
	if _, err := pool.ExecContext(ctx, "DELETE FROM river_leader"); err != nil {
		return err
	}
	// Nor is anyone sending a notification.
	if _, err := pool.ExecContext(ctx, "UPDATE river_job SET state = 'available' WHERE state = 'running' AND queue = ?", Notifications); err != nil {
		return err
	}
	s.writes = pool
	if s.reader, _, err = s.connect(readerDSN(path), readers()); err != nil {
		return err
	}
	s.startWriter(db)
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

func openGorm(dialect gorm.Dialector) (*gorm.DB, error) {
	return gorm.Open(dialect, &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true, TranslateError: true})
}
