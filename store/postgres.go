package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

// With the one that listens, a process has up to 16 connections.
const postgresWriters, postgresCouriers, postgresReaders = 9, 1, 5

// ErrBadURL never quotes the URL, since no password can be found reliably in one that does not parse.
var ErrBadURL = errors.New("it must be a Postgres URL, such as postgres://user:password@host:5432/tenon, with any of @ / ? # % in the password percent-encoded")

func (s *Store) openPostgres(ctx context.Context, opts Options) error {
	config, err := postgresConfig(opts.URL)
	if err != nil {
		return err
	}
	if opts.SecretKey == "" {
		return ErrNoKey
	}
	if s.keys, err = deriveKeys(opts.SecretKey); err != nil {
		return err
	}
	if err := s.connectPostgres(ctx, config, opts.Log); err != nil {
		return fmt.Errorf("cannot open the database %s on %s: %w", config.Database, config.Host, err)
	}
	return nil
}

func postgresConfig(address string) (*pgx.ConnConfig, error) {
	u, err := url.Parse(address)
	// An @ in the path is the rest of a password with a slash in it, which messages would show as a database's name.
	if err != nil || u.Scheme != "postgres" && u.Scheme != "postgresql" || u.Opaque != "" || strings.Contains(u.Path+u.Fragment, "@") {
		return nil, ErrBadURL
	}
	config, err := pgx.ParseConfig(address)
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read a file that the database's URL names: %w", unreadable)
	}
	if err != nil {
		return nil, fmt.Errorf("%w, and only valid options", ErrBadURL)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	// A server that vanishes without a word is noticed in 20 seconds.
	config.DialFunc = (&net.Dialer{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 5 * time.Second, Interval: 5 * time.Second, Count: 3}}).DialContext
	for name, value := range map[string]string{
		"application_name": "tenon",
		// A process that freezes within a transaction must not keep its rows from the others.
		"idle_in_transaction_session_timeout": "5s",
		// An intent that a crash of the server took back would let its write be sent again.
		"synchronous_commit": "on",
	} {
		if _, given := config.RuntimeParams[name]; !given {
			config.RuntimeParams[name] = value
		}
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	return config, nil
}

func (s *Store) connectPostgres(ctx context.Context, config *pgx.ConnConfig, log *slog.Logger) error {
	db, pool, err := s.postgresPool(config, postgresWriters)
	if err != nil {
		return err
	}
	if err := s.migratePostgres(ctx, config, pool, log); err != nil {
		return err
	}
	if s.reader, _, err = s.postgresPool(config, postgresReaders); err != nil {
		return err
	}
	if err := s.joinPeers(ctx, config, pool); err != nil {
		return err
	}
	s.writes = pool
	s.startTransactor(db)
	return s.startCourier(config)
}

func (s *Store) postgresPool(config *pgx.ConnConfig, size int) (*gorm.DB, *sql.DB, error) {
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(_ context.Context, conn *pgx.Conn) error {
		conn.TypeMap().RegisterType(&pgtype.Type{Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC}})
		return nil
	}))
	s.closers = append(s.closers, pool.Close)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	db, err := openGorm(postgresDialect{postgres.Dialector{Config: &postgres.Config{Conn: pool}}})
	return db, pool, err
}

// migratePostgres lets one process at a time bring Tenon's tables and River's up to date.
func (s *Store) migratePostgres(ctx context.Context, config *pgx.ConnConfig, pool *sql.DB, log *slog.Logger) (err error) {
	guard, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, guard.Close(context.WithoutCancel(ctx))) }()
	// The lock is a transaction's, so that a process which freezes or vanishes here loses it.
	if _, err := guard.Exec(ctx, "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtextextended('tenon migrations', 0))"); err != nil {
		return err
	}
	defer keepBusy(ctx, guard)()
	if err := migrate(ctx, pool, goose.DialectPostgres, "postgres"); err != nil {
		return err
	}
	s.queue, err = openQueue(ctx, riverdatabasesql.New(pool), log)
	return err
}

// keepBusy keeps a connection's transaction from being ended as idle, until stop is called.
func keepBusy(ctx context.Context, conn *pgx.Conn) (stop func()) {
	stopping := make(chan struct{})
	var pinging sync.WaitGroup
	pinging.Go(func() {
		for conn.Ping(ctx) == nil {
			select {
			case <-stopping:
				return
			case <-time.After(500 * time.Millisecond):
			}
		}
	})
	return func() {
		close(stopping)
		pinging.Wait()
	}
}

// lock makes the writes that name one thing take turns, each until it commits. On SQLite all writes do.
func (t *tx) lock(name string) error {
	if !t.store.Shared() {
		return nil
	}
	return t.Exec("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", "tenon "+name).Error
}

// postgresDialect is gorm's, giving the store's errors.
type postgresDialect struct{ postgres.Dialector }

func (postgresDialect) Translate(err error) error {
	if errors.Is(err, ErrUnavailable) {
		return err
	}
	_, unreached := errors.AsType[*pgconn.ConnectError](err)
	_, broke := errors.AsType[net.Error](err)
	passing := unreached || broke || pgconn.SafeToRetry(err) || slices.ContainsFunc(
		[]error{io.EOF, io.ErrUnexpectedEOF, driver.ErrBadConn, pgconn.ErrConnClosed, sql.ErrConnDone, sql.ErrTxDone},
		func(cut error) bool { return errors.Is(err, cut) })
	if cause, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch cause.Code {
		case "23505": // unique_violation
			return ErrConflict
		case "22021", "22P05", "54000": // Not UTF-8, not in the database's encoding, too long for an index.
			return ErrBadText
		}
		// The classes of connections, transactions, resources, locks, shutdowns and I/O.
		passing = passing || slices.Contains([]string{"08", "25", "40", "53", "55", "57", "58"}, cause.Code[:2])
	}
	if passing {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return err
}
