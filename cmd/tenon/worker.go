package main

import (
	"context"
	"errors"
)

type workerCommand struct {
	engineFlags
	connectionsFlag
}

// Help is shown under the command's usage.
func (workerCommand) Help() string {
	return "It needs --database, and the same TENON_SECRET_KEY, connections file and --graph-limit as the other processes."
}

// Validate refuses SQLite, whose one process is the server.
func (c workerCommand) Validate() error {
	if c.Database == "" {
		return errors.New("a worker needs --database (TENON_DATABASE) to name Postgres; on SQLite, tenon serve works on the runs")
	}
	return c.check()
}

// Run works on runs and schedules until a signal.
func (c workerCommand) Run(base context.Context) (err error) {
	sys, err := c.open(base, "", c.connectionsFlag)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sys.store.Close()) }()
	service, err := c.operate(base, sys)
	if err != nil {
		return err
	}
	ctx, stop := service.untilSignal(base)
	defer stop()
	if err := service.warnOfConnections(base); err != nil {
		return err
	}
	return service.work(ctx, "Tenon is working on runs\n")
}
