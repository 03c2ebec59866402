package store

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"
)

// maxGroup bounds how long the first write of a group waits for its commit.
const maxGroup = 128

var errClosed = errors.New("the store is closed")

// tx is one write's share of a transaction.
type tx struct {
	*gorm.DB
	// jobs are inserted with the write, if it succeeds.
	jobs []Job
}

// write is a caller that waits for its change to be on disk.
type write struct {
	change func(*tx) error
	err    error
	done   chan struct{}
}

// writer makes every change. Writes that arrive together share a transaction
// and an fsync, each under a savepoint of its own.
type writer struct {
	db      *gorm.DB
	queue   *queue
	writes  chan *write
	closing chan struct{}
	closed  chan struct{}
}

func startWriter(db *gorm.DB, q *queue) *writer {
	w := &writer{db: db, queue: q, writes: make(chan *write), closing: make(chan struct{}), closed: make(chan struct{})}
	go w.loop()
	return w
}

func (w *writer) close() error {
	close(w.closing)
	<-w.closed
	return nil
}

// write stores all of a change or none, and returns which. ctx counts only until
// the writer takes the change up, so that an error always means none.
// The change may be run more than once, and must use no connection but its tx.
func (s *Store) write(ctx context.Context, change func(*tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	next := &write{change: change, done: make(chan struct{})}
	select {
	case s.writer.writes <- next:
		<-next.done
		return next.err
	case <-ctx.Done():
		return ctx.Err()
	case <-s.writer.closing:
		return errClosed
	}
}

func (w *writer) loop() {
	defer close(w.closed)
	for {
		select {
		case first := <-w.writes:
			for group := []*write{first}; len(group) > 0; {
				group = w.commit(group)
			}
		case <-w.closing:
			return
		}
	}
}

// commit runs a group, and the writes that arrive meanwhile, in one transaction.
// If one of them breaks the transaction, it returns the others, to be run again.
func (w *writer) commit(group []*write) (again []*write) {
	db := w.db.Begin()
	if db.Error != nil {
		fail(group, db.Error)
		return nil
	}
	queued := false
	for i := 0; i < len(group); i++ {
		t := &tx{DB: db}
		if broken := w.apply(t, group[i]); broken != nil {
			db.Rollback()
			fail(group[i:i+1], broken)
			return append(group[:i], group[i+1:]...)
		}
		queued = queued || len(t.jobs) > 0
		if i == len(group)-1 && len(group) < maxGroup {
			select {
			case next := <-w.writes:
				group = append(group, next)
			default:
			}
		}
	}
	// Refusals wait for the commit too: one may rest on an earlier write of the group.
	if err := db.Commit().Error; err != nil {
		fail(group, err)
		return nil
	}
	if queued && w.queue != nil {
		w.queue.bell.ring()
	}
	for _, each := range group {
		close(each.done)
	}
	return nil
}

// apply runs one write, and undoes it if it fails. It returns an error only if
// the transaction is lost, as when SQLite rolls back on a full disk.
func (w *writer) apply(t *tx, next *write) (broken error) {
	if err := t.Exec("SAVEPOINT change").Error; err != nil {
		return err
	}
	next.err = next.change(t)
	if next.err == nil && w.queue != nil {
		next.err = w.queue.insert(t)
	}
	if next.err != nil {
		if t.Exec("ROLLBACK TO SAVEPOINT change").Error != nil {
			return next.err
		}
		if errors.Is(next.err, gorm.ErrDuplicatedKey) {
			next.err = ErrConflict
		}
	}
	return t.Exec("RELEASE SAVEPOINT change").Error
}

func fail(group []*write, cause error) {
	for _, each := range group {
		each.err = fmt.Errorf("cannot write to the database: %w", cause)
		close(each.done)
	}
}
