package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"gorm.io/gorm"
)

// maxParcel is how many bytes of events one write may add to a group.
const maxParcel = 256 << 10

// courier is the quick way to Postgres for the two writes that every run makes: its start, and a commit that
// touches nothing but the run. Those that arrive together share one statement, which waits for no run's row.
// A write that it does not store is left to a transaction of its own, which can wait, and can say why not.
type courier struct {
	db *gorm.DB
	// turn is held by the caller that is sending a group.
	turn chan struct{}

	mu      sync.Mutex
	waiting []*parcel
}

// A parcel is a new run or a commit, with its events.
type parcel struct {
	run    *Run
	commit *Commit
	events []Event

	stored bool
	err    error
	done   chan struct{}
}

func (s *Store) startCourier(config *pgx.ConnConfig) error {
	config = config.Copy()
	// Its one statement is planned once, and must stay quick when a table that was empty then has grown.
	// A pooler would refuse these as parameters of the connection.
	config.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		return conn.Exec(ctx, "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off").Close()
	}
	db, _, err := s.postgresPool(config, postgresCouriers)
	s.courier = &courier{db: db, turn: make(chan struct{}, postgresCouriers)}
	return err
}

// ship reports whether a courier has stored a parcel. With neither that nor an error, nothing has happened.
func (s *Store) ship(ctx context.Context, p parcel) (stored bool, err error) {
	c, size := s.courier, 0
	for _, e := range p.events {
		size += len(e.Data)
	}
	if c == nil || size > maxParcel || ctx.Err() != nil || s.Audit(ctx) != nil {
		return false, nil
	}
	p.done = make(chan struct{})
	c.mu.Lock()
	c.waiting = append(c.waiting, &p)
	c.mu.Unlock()
	for {
		select {
		case <-p.done:
			return p.stored, p.err
		case c.turn <- struct{}{}:
			s.sendGroup(c.take())
			<-c.turn
		}
	}
}

func (c *courier) take() (group []*parcel) {
	c.mu.Lock()
	defer c.mu.Unlock()
	n := min(len(c.waiting), maxGroup)
	group, c.waiting = c.waiting[:n:n], c.waiting[n:]
	return group
}

func (s *Store) sendGroup(group []*parcel) {
	if len(group) == 0 {
		return
	}
	err := s.writer.(*transactor).inTurn(context.Background(), true, func(ctx context.Context) error {
		conn, err := s.courier.db.ConnPool.(*sql.DB).Conn(ctx)
		if err != nil { // The server may be full, and the writers may still have theirs.
			return nil
		}
		defer func() { _ = conn.Close() }()
		stored, err := s.storeGroup(ctx, conn, group)
		// Only the server's refusal, or a statement that never left, shows that nothing was committed.
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.SeverityUnlocalized == "ERROR" || errors.Is(err, driver.ErrBadConn) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%w: %w", ErrUnknownOutcome, err)
		}
		for _, place := range stored {
			group[place].stored = true
		}
		return nil
	})
	for _, p := range group {
		p.err = err
		close(p.done)
	}
}
