package store

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"time"

	"gorm.io/gorm"
)

// writeTimeout ends a transaction whose server has stopped answering.
const writeTimeout = 30 * time.Second

// transactor makes the changes on Postgres that no courier takes, each in its own transaction, several at once.
// The server shares an fsync between those that commit together. Sharing a transaction, as on
// SQLite, would hold the rows of many runs in no order, and two processes would deadlock.
type transactor struct {
	db    *gorm.DB
	store *Store
	// line keeps writes in order of arrival, and leaves connections for River and for urgent ones.
	line chan struct{}

	open   sync.RWMutex
	closed bool
}

func (s *Store) startTransactor(db *gorm.DB) {
	w := &transactor{db: db, store: s, line: make(chan struct{}, postgresWriters-2)}
	s.writer, s.closers = w, append(s.closers, w.close)
}

func (w *transactor) close() error {
	w.open.Lock()
	defer w.open.Unlock()
	w.closed = true
	return nil
}

// inTurn calls do once it may have a connection, with a context that only writeTimeout ends.
func (w *transactor) inTurn(ctx context.Context, urgent bool, do func(context.Context) error) error {
	if !urgent {
		select {
		case w.line <- struct{}{}:
			defer func() { <-w.line }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	w.open.RLock()
	defer w.open.RUnlock()
	if w.closed {
		return ErrClosed
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	return do(ctx)
}

func (w *transactor) write(ctx context.Context, urgent bool, change func(*tx) error) error {
	return w.inTurn(ctx, urgent, func(ctx context.Context) error { return w.transact(ctx, change) })
}

func (w *transactor) transact(ctx context.Context, change func(*tx) error) error {
	t := &tx{DB: w.db.WithContext(ctx).Begin(&sql.TxOptions{Isolation: sql.LevelReadCommitted}), store: w.store}
	if t.Error != nil {
		return t.Error
	}
	if err := t.make(change); err != nil {
		t.Rollback()
		return err
	}
	if err := t.Statement.ConnPool.(*sql.Tx).Commit(); err != nil {
		return fmt.Errorf("%w: %w", ErrUnknownOutcome, err)
	}
	if len(t.jobs) > 0 {
		w.store.Tell(Notice{Kind: jobsNotice})
	}
	return nil
}
