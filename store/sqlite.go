package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	gormsqlite "gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// Times are stored as text, which sorts correctly only within one zone.
const sharedOptions = "_time_format=sqlite&_timezone=UTC&_busy_timeout=10000&_foreign_keys=on"

const memoryDSN = ":memory:?" + sharedOptions

// A commit waits for its data, and not for the file's times too, as in SQLite's own builds. Where there is no such call, it keeps fsync.
func init() { _, _ = sqlite.Fdatasync(true) }

func writerDSN(path string) string {
	return fileDSN(path, "&_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_pragma=temp_store(memory)")
}

func readerDSN(path string) string { return fileDSN(path, "&_query_only=on") }

// fileDSN escapes the path, in which ?, # and % would otherwise have a meaning.
func fileDSN(path, options string) string {
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: sharedOptions + options}).String()
}

// dueJobsIndex keeps River's scheduler from reading the job of every waiting run, every five seconds. Its table is made after Tenon's migrations.
const dueJobsIndex = "CREATE INDEX IF NOT EXISTS river_job_due ON river_job (state, scheduled_at) WHERE state IN ('retryable', 'scheduled')"

func readers() int { return min(max(4, runtime.GOMAXPROCS(0)), 16) }

// connect opens a pool of a fixed size, which closes with the store.
func (s *Store) connect(dsn string, size int) (*gorm.DB, *sql.DB, error) {
	connector, err := sqlite.NewConnector(dsn)
	if err != nil {
		return nil, nil, err
	}
	pool := sql.OpenDB(preparing{connector})
	s.closers = append(s.closers, pool.Close)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	db, err := openGorm(sqliteDialect{gormsqlite.Dialector{Conn: pool}})
	return db, pool, err
}

// sqliteDialect is gorm's, taught the errors of the driver without cgo.
type sqliteDialect struct{ gormsqlite.Dialector }

func (sqliteDialect) Translate(err error) error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok || errors.Is(err, ErrUnavailable) {
		return err
	}
	switch cause.Code() {
	case codes.SQLITE_CONSTRAINT_PRIMARYKEY, codes.SQLITE_CONSTRAINT_UNIQUE:
		return ErrConflict
	case codes.SQLITE_IOERR_FSYNC, codes.SQLITE_IOERR_SHMSIZE, codes.SQLITE_IOERR_SHMMAP: // The commit may be in the log by then.
		return fmt.Errorf("%w: %w", ErrUnknownOutcome, err)
	}
	switch cause.Code() & 0xff {
	case codes.SQLITE_FULL, codes.SQLITE_IOERR, codes.SQLITE_BUSY, codes.SQLITE_CANTOPEN, codes.SQLITE_NOMEM:
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return err
}
