package main

import (
	"context"
	"errors"
	"fmt"

	"tenon/store"
)

type copyCommand struct {
	dataFlag
	Database string `env:"TENON_DATABASE" required:"" placeholder:"URL" help:"An empty Postgres database."`
}

// Help is shown under the command's usage.
func (copyCommand) Help() string {
	return "Stop the server first. Unfinished runs and schedules go on when a server starts on Postgres."
}

// Run copies every table, or nothing.
func (c copyCommand) Run(ctx context.Context) error {
	if c.Database == "" {
		return badUsage(errors.New("--database (TENON_DATABASE) must name Postgres"))
	}
	copied, err := store.Copy(ctx, c.Data, c.Database)
	if errors.Is(err, store.ErrBadURL) {
		return badUsage(fmt.Errorf("--database (TENON_DATABASE): %w", err))
	}
	for _, table := range copied {
		stdout.printf("%10d %s\n", table.Rows, table.Table)
	}
	if err == nil {
		stderr.printf("Copied. Start Tenon on Postgres with TENON_SECRET_KEY set to %s. Do not serve %s again: its runs would go on twice.\n", c.keyPlace(), c.Data)
	}
	return err
}
