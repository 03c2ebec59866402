package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"tenon/fixtures"
	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

// engineFlags are shared by the commands that work the queue.
type engineFlags struct {
	Database   string         `env:"TENON_DATABASE" placeholder:"URL" help:"A Postgres database, which any number of processes can share. It needs TENON_SECRET_KEY."`
	MaxRunning int            `env:"TENON_MAX_RUNNING" default:"5000" help:"The most runs that this process works on at once. The rest queue."`
	MaxQueued  int            `env:"TENON_MAX_QUEUED" default:"10000" help:"The most queued runs of one graph. Past it, a start is refused."`
	GraphLimit map[string]int `env:"TENON_GRAPH_LIMIT" mapsep:"," placeholder:"GRAPH=N" help:"The most runs of a graph that run at once, in all processes together. Give each process the same."`
	Lease      time.Duration  `env:"TENON_LEASE" default:"15s" hidden:""`
	operatorFlags
}

func (f engineFlags) check() error {
	for graph, limit := range f.GraphLimit {
		if limit < 1 {
			return fmt.Errorf("--graph-limit (TENON_GRAPH_LIMIT) for %q must be 1 or more", graph)
		}
	}
	switch {
	case f.MaxRunning < 1:
		return errors.New("--max-running (TENON_MAX_RUNNING) must be 1 or more")
	case f.MaxQueued < 1:
		return errors.New("--max-queued (TENON_MAX_QUEUED) must be 1 or more")
	case f.Lease < 100*time.Millisecond:
		return errors.New("--lease (TENON_LEASE) must be 100ms or more")
	}
	return f.operatorFlags.check()
}

// jsonFlag is shared by the commands that scripts read.
type jsonFlag struct {
	JSON bool `env:"TENON_JSON" help:"Print the result as JSON."`
}

// system is an engine on the real world. Its owner closes the store.
type system struct {
	store       *store.Store
	connections *runtime.Connections
	engine      *runtime.Engine
	log         *slog.Logger
	observers   []runtime.Observer
}

// openSystem keeps its data in a folder, or in memory if dir is empty.
func openSystem(ctx context.Context, dir string, outside connectionsFlag) (*system, error) {
	s, err := engineFlags{}.open(ctx, dir, outside)
	if err != nil {
		return nil, err
	}
	// The folder's lock shows that whoever was running a run there is gone.
	if err := s.store.TakeBack(ctx); err != nil {
		return nil, errors.Join(err, s.store.Close())
	}
	return s, nil
}

// open is openSystem with these limits, and on Postgres if the flags name it.
func (f engineFlags) open(ctx context.Context, dir string, outside connectionsFlag) (*system, error) {
	var file []byte
	var err error
	if outside.Connections != "" {
		if file, err = readFile("the connections file", outside.Connections); err != nil {
			return nil, err
		}
	}
	notifier, err := f.notifier()
	if err != nil {
		return nil, badUsage(err)
	}
	s := &system{log: f.logger()}
	if dir == "" && f.Database == "" {
		s.store, err = store.OpenMemory(ctx)
	} else {
		s.store, err = store.Open(ctx, store.Options{
			Dir: dir, URL: f.Database, SecretKey: os.Getenv("TENON_SECRET_KEY"), GraphLimits: f.GraphLimit, Log: s.log,
		})
	}
	switch {
	case errors.Is(err, store.ErrShortKey):
		return nil, badUsage(fmt.Errorf("TENON_SECRET_KEY: %w", err))
	case errors.Is(err, store.ErrNoKey):
		return nil, badUsage(fmt.Errorf("%w: set TENON_SECRET_KEY to 32 random characters or more, the same in every process", err))
	case errors.Is(err, store.ErrBadURL):
		return nil, badUsage(fmt.Errorf("--database (TENON_DATABASE): %w", err))
	case err != nil:
		return nil, err
	}
	connections, problems := runtime.NewConnections(s.store, file, os.LookupEnv)
	if problems != nil {
		return nil, badUsage(errors.Join(fmt.Errorf("the connections file has problems:\n%s", problems.In(outside.Connections)), s.store.Close()))
	}
	s.connections = connections
	s.engine = runtime.New(runtime.Config{
		Store: s.store, Types: builtin.Registry(), World: runtime.Live(connections, outside.allowed()...), Scripted: fixtures.PlayWorld, Log: s.log,
		Lease: f.Lease, MaxRunning: f.MaxRunning, MaxQueued: f.MaxQueued, Observe: s.observe, Notifier: notifier,
	})
	return s, nil
}

func (s *system) observe(run store.Run, c store.Commit) {
	for _, observe := range s.observers {
		observe(run, c)
	}
}
