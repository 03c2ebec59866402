package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"tenon/fixtures"
	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

// connectionsFlag is shared by the commands that reach the outside.
type connectionsFlag struct {
	Connections string `env:"TENON_CONNECTIONS" placeholder:"FILE" help:"A YAML file of connections."`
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
}

// openSystem keeps its data in a folder, or in memory if dir is empty.
func openSystem(ctx context.Context, dir, connectionsFile string) (*system, error) {
	var file []byte
	var err error
	if connectionsFile != "" {
		if file, err = readFile("the connections file", connectionsFile); err != nil {
			return nil, err
		}
	}
	s := &system{log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	if dir == "" {
		s.store, err = store.OpenMemory(ctx)
	} else {
		s.store, err = store.Open(ctx, store.Options{Dir: dir, SecretKey: os.Getenv("TENON_SECRET_KEY"), Log: s.log})
	}
	if errors.Is(err, store.ErrShortKey) {
		return nil, badUsage(fmt.Errorf("TENON_SECRET_KEY: %w", err))
	}
	if err != nil {
		return nil, err
	}
	connections, problems := runtime.NewConnections(s.store, file, os.LookupEnv)
	if problems != nil {
		return nil, badUsage(errors.Join(fmt.Errorf("the connections file has problems:\n%s", problems.In(connectionsFile)), s.store.Close()))
	}
	s.connections = connections
	s.engine = runtime.New(runtime.Config{
		Store: s.store, Types: builtin.Registry(), World: runtime.Live(connections), Scripted: fixtures.PlayWorld, Log: s.log,
	})
	return s, nil
}

// readFile reads a file that the command line names.
func readFile(what, path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, badUsage(fmt.Errorf("cannot read %s: %w", what, err))
	}
	return data, nil
}
