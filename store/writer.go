package store

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"gorm.io/gorm"
)

// maxGroup bounds how long the first write of a group waits for its commit.
const maxGroup = 128

// tx is one write's share of a transaction.
type tx struct {
	*gorm.DB
	store *Store
	// jobs are inserted with the write, if it succeeds.
	jobs []Job
}

// make applies a change, and inserts its jobs.
func (t *tx) make(change func(*tx) error) (err error) {
	defer func() { // On SQLite this is the one writer's goroutine, which no caller can guard.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a write panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	err = change(t)
	if err == nil && t.store.queue != nil {
		err = t.store.queue.insert(t)
	}
	// River's errors, and those of gorm's Scan, come as the driver gave them.
	return translate(t.DB, err)
}

// A committer is a database's way to make writes. An urgent one does not wait in line behind others.
type committer interface {
	write(ctx context.Context, urgent bool, change func(*tx) error) error
}

// write stores all of a change or none. ctx counts only until the change is taken
// up, so that every error but ErrUnknownOutcome means none.
// The change may be run more than once, and must use no connection but its tx.
func (s *Store) write(ctx context.Context, change func(*tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.writeAudited(ctx, change)
}

// writeCounted is write, for a change that says how many rows it touched.
func (s *Store) writeCounted(ctx context.Context, change func(*tx) (int64, error)) (int, error) {
	var rows int64
	err := s.write(ctx, func(t *tx) (err error) {
		rows, err = change(t)
		return err
	})
	if err != nil {
		return 0, err
	}
	return int(rows), nil
}

func touched(result *gorm.DB) (int64, error) { return result.RowsAffected, result.Error }

// write is a caller that waits for its change to be on disk.
type write struct {
	change func(*tx) error
	err    error
	done   chan struct{}
}

// writer makes every change on SQLite. Writes that arrive together share a transaction
// and an fsync, each under a savepoint of its own.
type writer struct {
	db      *gorm.DB
	store   *Store
	writes  chan *write
	closing chan struct{}
	closed  chan struct{}
}

func (s *Store) startWriter(db *gorm.DB) {
	w := &writer{db: db, store: s, writes: make(chan *write), closing: make(chan struct{}), closed: make(chan struct{})}
	go w.loop()
	s.writer, s.closers = w, append(s.closers, w.close)
}

func (w *writer) close() error {
	close(w.closing)
	<-w.closed
	return nil
}

func (w *writer) write(ctx context.Context, _ bool, change func(*tx) error) error {
	next := &write{change: change, done: make(chan struct{})}
	select {
	case w.writes <- next:
		<-next.done
		return next.err
	case <-ctx.Done():
		return ctx.Err()
	case <-w.closing:
		return ErrClosed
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
		t := &tx{DB: db, store: w.store}
		if broken := w.apply(t, group[i]); broken != nil {
			db.Rollback()
			fail(group[i:i+1], broken)
			return append(group[:i], group[i+1:]...)
		}
		queued = queued || len(t.jobs) > 0
		if i == len(group)-1 && len(group) < maxGroup {
			if next := w.another(); next != nil {
				group = append(group, next)
			}
		}
	}
	// Refusals wait for the commit too: one may rest on an earlier write of the group.
	if err := db.Commit().Error; err != nil {
		fail(group, err)
		return nil
	}
	if queued && w.store.queue != nil {
		w.store.queue.bell.ring()
	}
	for _, each := range group {
		close(each.done)
	}
	return nil
}

// another returns a write that can join a group with no wait, or nil.
func (w *writer) another() *write {
	for yielded := false; ; yielded = true {
		select {
		case next := <-w.writes:
			return next
		default:
		}
		if yielded {
			return nil
		}
		runtime.Gosched() // Runs that are ready to go on may be about to write. If there are none, this takes no time.
	}
}

// apply runs one write, and undoes it if it fails. It returns an error only if
// the transaction is lost, as when SQLite rolls back on a full disk.
func (w *writer) apply(t *tx, next *write) (broken error) {
	if err := t.plainly("SAVEPOINT change"); err != nil {
		return err
	}
	if next.err = t.make(next.change); next.err != nil && t.plainly("ROLLBACK TO SAVEPOINT change") != nil {
		return next.err
	}
	return t.plainly("RELEASE SAVEPOINT change")
}

func fail(group []*write, cause error) {
	for _, each := range group {
		each.err = fmt.Errorf("cannot write to the database: %w", cause)
		close(each.done)
	}
}
