package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// replaceFile changes a user's file in one step: through a link, and not over what someone has saved meanwhile.
// old is what it held when it was read, and nil if there was none.
func replaceFile(path string, old, updated []byte) error {
	current, err := os.ReadFile(path)
	absent := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !absent:
		return err
	case !bytes.Equal(current, old):
		return errors.New("it was changed meanwhile; run the command again")
	case absent:
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return os.WriteFile(path, updated, 0o666)
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(updated))
}
