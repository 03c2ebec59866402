package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"tenon/store"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write. It must not exist."`
	dataFlag
}

// Run takes a backup, whether or not a server is using the folder.
func (c backupCommand) Run(ctx context.Context) error {
	if c.meansPostgres() {
		return badUsage(errors.New(`TENON_DATABASE names Postgres, which has its own tool: pg_dump --format=custom --file=FILE "$TENON_DATABASE"`))
	}
	ctx, stop := onSignal(ctx, func() {})
	defer stop()
	if err := store.Backup(ctx, c.Data, c.File); err != nil {
		return err
	}
	stderr.printf("Wrote %s. Its connections can be read only with %s, which it does not hold: keep a copy of that apart.\n", c.File, c.keyPlace())
	return nil
}

type restoreCommand struct {
	File    string `arg:"" optional:"" help:"A file that tenon backup wrote."`
	InPlace bool   `help:"With no file: say that the folder, or the Postgres in TENON_DATABASE, was set back from a snapshot. Stop every process first."`
	dataFlag
}

// Validate asks for one of the two ways.
func (c restoreCommand) Validate() error {
	if (c.File == "") != c.InPlace {
		return errors.New("give a backup's file, or --in-place")
	}
	return nil
}

// Run makes a backup the folder's database, or marks a database as restored.
func (c restoreCommand) Run(ctx context.Context) error {
	restore := c.fromFile
	if c.InPlace {
		restore = c.inPlace
	}
	if err := restore(ctx); err != nil {
		return err
	}
	stderr.printf("Restored. A run that the backup holds will ask a person before each write, since it may have sent that after the backup was taken.\n")
	return nil
}

func (c restoreCommand) fromFile(ctx context.Context) error {
	if c.meansPostgres() {
		return badUsage(errors.New("TENON_DATABASE names Postgres: restore a dump with pg_restore, or name a folder with --data"))
	}
	err := store.Restore(ctx, c.File, c.Data, os.Getenv("TENON_SECRET_KEY") != "")
	if errors.Is(err, store.ErrKeyMissing) {
		return badUsage(fmt.Errorf("%w, or set TENON_SECRET_KEY. If the key is lost, set a new one, and enter each connection again", err))
	}
	return err
}

func (c restoreCommand) inPlace(ctx context.Context) error {
	var flags engineFlags
	if c.meansPostgres() {
		flags.Database = os.Getenv("TENON_DATABASE")
	} else if err := checkDataFolder(c.Data); err != nil {
		return err
	}
	sys, err := flags.open(ctx, c.Data, connectionsFlag{})
	if err != nil {
		return err
	}
	return errors.Join(sys.store.MarkRestored(ctx), sys.store.Close())
}
