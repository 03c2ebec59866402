package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/pressly/goose/v3"
	gormsqlite "gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"modernc.org/sqlite"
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
	connector, err := sqlite.NewConnector(memoryDSN)
	if err != nil {
		return err
	}
	// The database lives in its one connection, which readers and the writer share.
	pool := sql.OpenDB(preparing{connector})
	pool.SetMaxOpenConns(1)
	s.closers = append(s.closers, pool.Close)
	if s.reader, err = openGorm(sqliteDialect{gormsqlite.Dialector{Conn: pool}}); err != nil {
		return err
	}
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

// keptStatements is more than the store has, but for those whose text grows with their rows.
const keptStatements = 256

// preparing makes connections that keep their statements. In memory, parsing SQL costs more than running it.
type preparing struct{ driver.Connector }

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
}

type statement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// prepared needs each query's rows to be closed before it is made again, as gorm's are.
type prepared struct {
	sqliteConn
	statements *lru.Cache[string, statement]
}

func (p preparing) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := p.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	statements, err := lru.NewWithEvict(keptStatements, func(_ string, s statement) { _ = s.Close() })
	return prepared{conn.(sqliteConn), statements}, err
}

func (c prepared) statement(query string) (statement, error) {
	if s, ok := c.statements.Get(query); ok {
		return s, nil
	}
	s, err := c.Prepare(query)
	if err != nil {
		return nil, err
	}
	c.statements.Add(query, s.(statement))
	return s.(statement), nil
}

func (c prepared) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	s, err := c.statement(query)
	if err != nil {
		return nil, err
	}
	return s.ExecContext(ctx, args)
}

func (c prepared) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	s, err := c.statement(query)
	if err != nil {
		return nil, err
	}
	return s.QueryContext(ctx, args)
}

func (c prepared) Close() error {
	c.statements.Purge()
	return c.sqliteConn.Close()
}
