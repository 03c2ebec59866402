package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/gorm"
)

// Copied is how many rows a table had.
type Copied struct {
	Table string
	Rows  int64
}

// Copy puts all of a data folder into an empty Postgres database, or nothing. No process may be using either.
// What is encrypted stays as it is, so Postgres needs the folder's secret key afterwards.
// The folder then counts as a backup, since its runs go on elsewhere.
func Copy(ctx context.Context, dir, url string) (copied []Copied, err error) {
	if _, err := existingDatabase(dir); err != nil {
		return nil, err
	}
	unused := rand.Text() + rand.Text()
	from, err := Open(ctx, Options{Dir: dir, SecretKey: unused})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	to, err := Open(ctx, Options{URL: url, SecretKey: unused})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, to.Close()) }()

	// No process holds these runs, so none need wait for its lease.
	if err := from.TakeBack(ctx); err != nil {
		return nil, err
	}
	// Other jobs are hints, for which sweeps make up.
	unsent, err := from.queue.unsent(ctx)
	if err != nil {
		return nil, err
	}
	if copied, err = to.fill(ctx, from.read(ctx)); err != nil {
		return nil, fmt.Errorf("nothing was copied: %w", err)
	}
	ctx = context.WithoutCancel(ctx)
	return copied, errors.Join(
		from.write(ctx, func(t *tx) error { return t.setMark(copyMark, "") }),
		to.write(ctx, func(t *tx) error {
			t.jobs = append(t.jobs, unsent...)
			return nil
		}))
}

// fill copies every table of a SQLite database, in one transaction.
func (s *Store) fill(ctx context.Context, source *gorm.DB) (copied []Copied, err error) {
	tables, err := tablesOf(source)
	if err != nil {
		return nil, err
	}
	conn, err := s.writes.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	err = conn.Raw(func(driver any) error {
		return pgx.BeginFunc(ctx, driver.(*stdlib.Conn).Conn(), func(target pgx.Tx) error {
			if _, err := target.Exec(ctx, "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0"); err != nil {
				return err
			}
			for _, t := range tables {
				if err := t.claimEmpty(ctx, target); err != nil {
					return err
				}
			}
			for _, t := range tables {
				rows, err := t.copy(ctx, source, target)
				if err != nil {
					return fmt.Errorf("the table %s: %w", t.name, err)
				}
				copied = append(copied, Copied{t.name, rows})
			}
			return nil
		})
	})
	return copied, err
}

func (t table) claimEmpty(ctx context.Context, target pgx.Tx) error {
	name := pgx.Identifier{t.name}.Sanitize()
	if _, err := target.Exec(ctx, "LOCK TABLE "+name); err != nil {
		return err
	}
	if t.name == "marks" { // Opening the database has left this one.
		name += " WHERE name <> '" + homeMark + "'"
	}
	var used bool
	if err := target.QueryRow(ctx, "SELECT EXISTS (SELECT 1 FROM "+name+")").Scan(&used); err != nil || !used {
		return err
	}
	return fmt.Errorf("the Postgres database is not empty (it has %s): create a new one, and start no server on it before the copy", t.name)
}

func (t table) copy(ctx context.Context, source *gorm.DB, target pgx.Tx) (n int64, err error) {
	rows, err := source.Raw(t.selectAll()).Rows()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	values, targets := make([]any, len(t.columns)), make([]any, len(t.columns))
	for i := range values {
		targets[i] = &values[i]
	}
	n, err = target.CopyFrom(ctx, pgx.Identifier{t.name}, t.columnNames(), pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		err := rows.Scan(targets...)
		for i, c := range t.columns {
			values[i] = c.forPostgres(values[i])
		}
		return values, err
	}))
	if err != nil {
		return 0, err
	}
	for _, c := range t.columns {
		if c.Type != "INTEGER" {
			continue
		}
		// A column with no sequence makes this setval(NULL, …), which does nothing.
		last := fmt.Sprintf("(SELECT max(%s) FROM %s)", pgx.Identifier{c.Name}.Sanitize(), pgx.Identifier{t.name}.Sanitize())
		if _, err := target.Exec(ctx, "SELECT setval(pg_get_serial_sequence($1, $2), "+last+")", t.name, c.Name); err != nil {
			return 0, err
		}
	}
	return n, nil
}

// forPostgres gives a value the type that its column declares, which SQLite does not hold it to.
func (c column) forPostgres(value any) any {
	switch v := value.(type) {
	case int64:
		if c.Type == "BOOLEAN" {
			return v != 0
		}
	case string:
		if c.Type == "BLOB" {
			return []byte(v)
		}
	case []byte:
		if c.Type == "TEXT" {
			return string(v)
		}
		if v == nil { // It is empty, and would be taken for NULL.
			return []byte{}
		}
	}
	return value
}
