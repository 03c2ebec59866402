package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const databaseFile, keyFile = "tenon.db", "secret.key"

// Backup writes a data folder's database, as of one moment, to a new file. A server may be using the folder.
// The file does not hold the secret key.
func Backup(ctx context.Context, dir, target string) error {
	source, err := existingDatabase(dir)
	if err != nil {
		return err
	}
	return makeCopy(ctx, target, func(draft *os.File) error {
		return withFile(source, func(db *sql.DB) error {
			_, err := db.ExecContext(ctx, "VACUUM INTO ?", draft.Name())
			return err
		})
	})
}

// Restore makes a backup the database of a data folder that has none. hasKey says that the secret key comes from elsewhere.
func Restore(ctx context.Context, backup, dir string, hasKey bool) (err error) {
	source, err := os.Open(backup)
	if err != nil {
		return fmt.Errorf("cannot read the backup: %w", err)
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	if log, err := os.Stat(backup + "-wal"); err == nil && log.Size() > 0 {
		return fmt.Errorf("%s is not whole without %[1]s-wal: take a backup of its folder, and restore that", backup)
	}
	if _, err := os.Stat(filepath.Join(dir, keyFile)); err != nil && !hasKey {
		return fmt.Errorf("%w: put the old folder's %s in %s", ErrKeyMissing, keyFile, dir)
	}
	locked, err := lockFolder(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, locked.lock.Close()) }()
	target := filepath.Join(locked.path, databaseFile)
	// SQLite would apply the log of an earlier database to this one.
	if left, _ := os.Stat(target + "-wal"); left != nil {
		return fmt.Errorf("%s-wal is left of another database: move it away, or restore into a new folder", target)
	}
	return makeCopy(ctx, target, func(draft *os.File) error {
		_, err := io.Copy(draft, source)
		return err
	})
}

// ErrKeyMissing refuses a restore whose connections nothing could read.
var ErrKeyMissing = errors.New("a backup does not hold the secret key")

func existingDatabase(dir string) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, databaseFile))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return "", fmt.Errorf("%s is not a data folder: %w", dir, err)
	}
	return path, nil
}

// makeCopy has fill write a database, which it checks and marks as a copy. The target appears whole or not at all.
func makeCopy(ctx context.Context, target string, fill func(draft *os.File) error) (err error) {
	if target, err = filepath.Abs(target); err != nil {
		return err
	}
	if _, err := os.Lstat(target); !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(fmt.Errorf("%s exists, and is never replaced", target), err)
	}
	draft, err := os.CreateTemp(filepath.Dir(target), filepath.Base(target)+".*.partial") // Only its owner may read it.
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", target, err)
	}
	if err = fill(draft); err == nil {
		err = withFile(draft.Name(), func(db *sql.DB) error { return sealCopy(ctx, db) })
	}
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), target)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot make %s: %w", target, err), os.Remove(draft.Name()))
	}
	syncFolder(filepath.Dir(target))
	return nil
}

func sealCopy(ctx context.Context, db *sql.DB) error {
	var verdict string
	err := db.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict)
	if err == nil && verdict != "ok" {
		err = errors.New(verdict)
	}
	if err == nil {
		_, err = db.ExecContext(ctx, "INSERT INTO marks (name, value) VALUES (?, '') ON CONFLICT DO NOTHING", copyMark)
	}
	if err != nil {
		return fmt.Errorf("the data is not a whole database of Tenon's: %w", err)
	}
	return nil
}

// withFile opens a SQLite file as it is: with no lock on its folder, and no migration.
func withFile(path string, use func(*sql.DB) error) error {
	db, err := sql.Open("sqlite", fileDSN(path, "&mode=rw"))
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}
