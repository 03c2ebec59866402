package store

import (
	"context"
	"database/sql/driver"

	lru "github.com/hashicorp/golang-lru/v2"
)

// keptStatements is more than the store has, but for those whose text grows with their rows.
const keptStatements = 256

// preparing makes connections that keep their statements. On SQLite, parsing one costs more than running it.
type preparing struct{ driver.Connector }

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.SessionResetter
	driver.Validator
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
