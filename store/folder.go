package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// folder is a data folder that this process has to itself.
type folder struct {
	path string
	lock *flock.Flock
}

func lockFolder(dir string) (folder, error) {
	path, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(path, 0o700)
	}
	if err != nil {
		return folder{}, fmt.Errorf("cannot make the data folder %s: %w", dir, err)
	}
	lock := flock.New(filepath.Join(path, "tenon.lock"), flock.SetPermissions(0o600))
	locked, err := lock.TryLock()
	if err != nil {
		return folder{}, fmt.Errorf("cannot lock the data folder %s: %w", dir, err)
	}
	if !locked {
		return folder{}, fmt.Errorf("the data folder %s is in use by another tenon process: stop that one, or use another folder", dir)
	}
	return folder{path: path, lock: lock}, nil
}

// database returns the path of the database. It makes the file first, since
// SQLite would let others read it, and gives its side files the same mode.
func (f folder) database() (string, error) {
	path := filepath.Join(f.path, databaseFile)
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return "", fmt.Errorf("cannot open the database: %w", err)
	}
	return path, file.Close()
}

// secretKey reads the key file, or makes it. It never replaces one.
func (f folder) secretKey() (string, error) {
	path := filepath.Join(f.path, keyFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte(newSecretKey() + "\n")
		err = writeWhole(path, data)
	}
	if err != nil {
		return "", fmt.Errorf("cannot use the secret key file: %w", err)
	}
	key := strings.TrimSpace(string(data))
	if tooShort(key) {
		return "", fmt.Errorf("the key in %s has fewer than %d characters: restore the file from a backup", path, minKeyLength)
	}
	return key, nil
}

// writeWhole writes a private file such that a crash leaves all of it or none.
func writeWhole(path string, data []byte) error {
	file, err := os.OpenFile(path+".new", os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	defer syncFolder(filepath.Dir(path))
	return os.Rename(file.Name(), path)
}

// syncFolder makes a new name in a folder last. Windows cannot, and has no need to.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = errors.Join(folder.Sync(), folder.Close())
	}
}
