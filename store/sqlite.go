package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pressly/goose/v3"
	gormsqlite "gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

//go:embed migrations
var migrations embed.FS

// Times are stored as text, which sorts correctly only within one zone.
const sharedOptions = "_time_format=sqlite&_timezone=UTC&_busy_timeout=10000&_foreign_keys=on"

const memoryDSN = ":memory:?" + sharedOptions

func writerDSN(path string) string {
	return fileDSN(path, "&_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_pragma=temp_store(memory)")
}

func readerDSN(path string) string { return fileDSN(path, "&_query_only=on") }

// fileDSN escapes the path, in which ?, # and % would otherwise have a meaning.
func fileDSN(path, options string) string {
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: sharedOptions + options}).String()
}

func readers() int { return min(max(4, runtime.GOMAXPROCS(0)), 16) }

// connect opens a pool of a fixed size, which closes with the store.
func (s *Store) connect(dsn string, size int) (*gorm.DB, *sql.DB, error) {
	pool, err := sql.Open("sqlite", dsn)
	if err != nil {
		return nil, nil, err
	}
	s.closers = append(s.closers, pool.Close)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	db, err := gorm.Open(dialect{gormsqlite.Dialector{Conn: pool}}, &gorm.Config{
		Logger:                 logger.Discard,
		SkipDefaultTransaction: true,
		TranslateError:         true,
	})
	return db, pool, err
}

// dialect is gorm's SQLite dialect, taught the errors of the driver without cgo.
type dialect struct{ gormsqlite.Dialector }

func (dialect) Translate(err error) error {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		switch cause.Code() {
		case codes.SQLITE_CONSTRAINT_PRIMARYKEY, codes.SQLITE_CONSTRAINT_UNIQUE:
			return gorm.ErrDuplicatedKey
		case codes.SQLITE_CONSTRAINT_FOREIGNKEY:
			return gorm.ErrForeignKeyViolated
		}
	}
	return err
}

func migrate(ctx context.Context, pool *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations/sqlite")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, pool, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return fmt.Errorf("it was written by a newer Tenon (schema %d, and this one knows up to %d): upgrade Tenon", current, known)
	}
	_, err = provider.Up(ctx)
	return err
}
