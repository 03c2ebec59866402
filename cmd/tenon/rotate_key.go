package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tenon/store"
)

type rotateKeyCommand struct {
	Data     string `env:"TENON_DATA" default:"./tenon-data" help:"The data folder. It is not used with --database."`
	Database string `env:"TENON_DATABASE" placeholder:"URL" help:"The Postgres database."`
}

// Help is shown under the command's usage.
func (rotateKeyCommand) Help() string {
	return "Stop every Tenon process on the database first. TENON_SECRET_KEY is the current key, and TENON_NEW_SECRET_KEY the new one. " +
		"With neither, a data folder's secret.key is replaced by a new one. If it is interrupted, run it again."
}

// Run encrypts all that is stored with the new key.
func (c rotateKeyCommand) Run(ctx context.Context) error {
	options, next := store.Options{Dir: c.Data, URL: c.Database, SecretKey: os.Getenv("TENON_SECRET_KEY")}, os.Getenv("TENON_NEW_SECRET_KEY")
	if err := checkDataFolder(c.Data); c.Database == "" && err != nil {
		return err
	}
	_, noKey := os.Stat(filepath.Join(c.Data, "secret.key"))
	if options.SecretKey == "" && (c.Database != "" || noKey != nil) {
		return badUsage(errors.New("set TENON_SECRET_KEY to the current key"))
	}
	done, err := store.RotateKey(ctx, options, next)
	switch {
	case errors.Is(err, store.ErrNoNewKey), errors.Is(err, store.ErrSameKey), errors.Is(err, store.ErrShortKey):
		return badUsage(fmt.Errorf("%w: set TENON_NEW_SECRET_KEY to 32 new random characters or more", err))
	case errors.Is(err, store.ErrBadURL):
		return badUsage(fmt.Errorf("--database (TENON_DATABASE): %w", err))
	case errors.Is(err, store.ErrWrongKey):
		return errors.New("nothing was changed: the current secret key opens nothing in this database")
	case errors.Is(err, store.ErrInUse):
		return fmt.Errorf("nothing was changed: %w; stop every server and worker first", err)
	case err != nil:
		return err
	}
	stdout.printf("Secrets under the new key: %d.\n", done.Moved+done.Done)
	if done.Unreadable > 0 {
		stderr.printf("warning: secrets that neither key opens were left as they are: %d. tenon serve names such connections.\n", done.Unreadable)
	}
	if done.OldKeyFile != "" {
		stdout.printf("Earlier backups need the old key, which is now %s. Move it out of the folder.\n", done.OldKeyFile)
	}
	if next != "" {
		stdout.printf("Start every process with the new key in TENON_SECRET_KEY.\n")
	}
	return nil
}
