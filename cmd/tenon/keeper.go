package main

import (
	"context"
	"errors"
	"os"

	"tenon/fixtures"
	"tenon/nodes"
	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
	"tenon/web"
)

// keptFlags are shared by the commands that act on a run which already exists.
type keptFlags struct {
	Server string `env:"TENON_SERVER" placeholder:"URL" help:"The server that has the run, asked with the key in TENON_API_KEY. With no --data, it is http://127.0.0.1:7300."`
	Data   string `env:"TENON_DATA" placeholder:"DIR" help:"The data folder that has the run, if no server is running on it."`
	connectionsFlag
	jsonFlag
}

// A keeper has runs: a server, or a data folder. All but get return a run once it has ended or is waiting.
type keeper interface {
	diagnose(ctx context.Context, id string) (runtime.Diagnosis, error)
	record(ctx context.Context, id string, beside bool) (fixtures.Recording, error)
	get(ctx context.Context, id string) (*runtime.Run, error)
	follow(ctx context.Context, id string) (*runtime.Run, error)
	decide(ctx context.Context, id string, d runtime.Decision) (*runtime.Run, error)
	// retry is given a graph's file only if the command line names one.
	retry(ctx context.Context, id string, request web.RetryRequest, file string) (*runtime.Run, error)
	erase(ctx context.Context, users []string) (web.Erasure, error)
	// flags are those that find it again.
	flags() string
}

// with calls act with the keeper that the flags name, and reports a refusal.
func (f keptFlags) with(ctx context.Context, act func(keeper) error) (err error) {
	// With both, the server is meant, unless it came from the environment and the folder from a flag.
	typedFolder := f.Data != os.Getenv("TENON_DATA") && f.Server == os.Getenv("TENON_SERVER")
	if f.Data == "" || f.Server != "" && !typedFolder {
		err = act(newRemote(f.Server))
	} else {
		err = f.inFolder(ctx, act)
	}
	if refusal, ok := errors.AsType[*nodes.Error](err); ok {
		return refuse(f.JSON, refusal)
	}
	return err
}

func (f keptFlags) inFolder(ctx context.Context, act func(keeper) error) error {
	if err := checkDataFolder(f.Data); err != nil {
		return err
	}
	sys, err := openSystem(ctx, f.Data, f.connectionsFlag)
	if err != nil {
		return err
	}
	return errors.Join(act(folder{sys.engine, sys.store, keptIn(f.Data, f.connectionsFlag)}), sys.store.Close())
}

// folder works on the one run in this process, and leaves the folder's others alone.
type folder struct {
	engine *runtime.Engine
	store  *store.Store
	found  string
}

func (f folder) flags() string { return f.found }

func (f folder) diagnose(ctx context.Context, id string) (runtime.Diagnosis, error) {
	return f.engine.Diagnose(ctx, id)
}

func (f folder) record(ctx context.Context, id string, beside bool) (fixtures.Recording, error) {
	return fixtures.Record(ctx, f.engine, builtin.Registry(), id, beside)
}

func (f folder) get(ctx context.Context, id string) (*runtime.Run, error) {
	return f.engine.Get(ctx, id, 0)
}

func (f folder) follow(ctx context.Context, id string) (*runtime.Run, error) {
	interrupt, stop := untilSignal(ctx, "Cancelling the run")
	defer stop()
	return newAttendant(f.engine, id, true).attend(ctx, interrupt)
}

func (f folder) decide(ctx context.Context, id string, d runtime.Decision) (*runtime.Run, error) {
	if err := f.engine.Decide(ctx, id, d, atTerminal); err != nil {
		return nil, err
	}
	return f.follow(ctx, id)
}

func (f folder) retry(ctx context.Context, id string, request web.RetryRequest, file string) (*runtime.Run, error) {
	if request.Draft || request.Version != 0 {
		return nil, badUsage(errors.New("--version and --draft are a server's; with --data, name the graph's file with --graph"))
	}
	retry := runtime.Retry{Input: request.Input, Evidence: request.Evidence, StartOver: request.StartOver, Secrets: request.Secrets}
	if file != "" {
		source, err := readFile("the graph", file)
		if err != nil {
			return nil, err
		}
		retry.Source, retry.Graphs = source, runtime.Beside(file)
	}
	run, err := f.engine.Retry(ctx, id, retry, 0)
	if err != nil {
		return nil, err
	}
	return f.follow(ctx, run.ID)
}
