package runtime

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// plan compiles the document with this digest, which it reads only if it must.
func (e *Engine) plan(digest string, read func() ([]byte, error), graphs graph.Library) (*graph.Plan, error) {
	if plan, ok := e.plans.Get(digest); ok && callsSame(plan, graphs) {
		return plan, nil
	}
	source, err := read()
	if err != nil {
		return nil, fmt.Errorf("reading a run's graph: %w", err)
	}
	var outage error
	plan, report := graph.CompileStored(source, e.types, func(name string) ([]byte, error) {
		source, err := graphs(name)
		if passing(err) {
			outage = fmt.Errorf("reading the graph %s: %w", name, err)
		}
		return source, err
	})
	switch {
	case outage != nil:
		return nil, outage
	case plan == nil:
		problems := report.Problems
		return nil, &nodes.Error{Code: "invalid_graph", Message: "the graph has problems; the first is: " + problems.First().String(), Details: graph.JSON(problems)}
	}
	e.plans.Add(digest, plan)
	return plan, nil
}

// storedPlan is plan, for a document that a run has.
func (e *Engine) storedPlan(ctx context.Context, digest string, graphs graph.Library) (*graph.Plan, error) {
	return e.plan(digest, func() ([]byte, error) { return e.store.Document(ctx, digest) }, graphs)
}

func callsSame(plan *graph.Plan, graphs graph.Library) bool {
	for name, compiled := range plan.Called {
		if source, err := graphs(name); err != nil || !bytes.Equal(source, compiled) {
			return false
		}
	}
	return true
}

// Published is the library of each graph's latest version.
func (e *Engine) Published(ctx context.Context) graph.Library {
	return func(name string) ([]byte, error) {
		version, err := e.store.Version(ctx, name, 0)
		if !errors.Is(err, store.ErrNotFound) {
			return version.Source, err
		}
		if _, err := e.store.Graph(ctx, name); err == nil {
			return nil, fmt.Errorf("the graph %q has no version yet: publish it first", name)
		}
		return nil, fmt.Errorf("there is no graph %q", name)
	}
}

// Beside is the library of the graphs in the same folder as a file, each named after its own.
func Beside(path string) graph.Library {
	return func(name string) ([]byte, error) {
		stem := filepath.Join(filepath.Dir(path), name)
		for _, ending := range graph.FileEndings {
			if source, err := os.ReadFile(stem + ending); !errors.Is(err, fs.ErrNotExist) {
				return source, err
			}
		}
		return nil, fmt.Errorf("there is no graph %q: it would be the file %s.yaml", name, stem)
	}
}

// begunWith is the library that a run began with.
func (e *Engine) begunWith(ctx context.Context, started runStarted) graph.Library {
	return func(name string) ([]byte, error) {
		if started.Graphs[name] == "" {
			return nil, fmt.Errorf("there is no graph %q", name)
		}
		return e.store.Document(ctx, started.Graphs[name])
	}
}

// calledDocuments names the documents of the graphs that a plan calls.
func calledDocuments(plan *graph.Plan) map[string]string {
	digests := map[string]string{}
	for name, source := range plan.Called {
		digests[name] = store.Digest(source)
	}
	return digests
}

// either looks in second for what first lacks. If neither has it, first says why.
func either(first, second graph.Library) graph.Library {
	return func(name string) ([]byte, error) {
		source, err := first(name)
		if err == nil || passing(err) {
			return source, err
		}
		if source, missing := second(name); missing == nil || passing(missing) {
			return source, missing
		}
		return nil, err
	}
}
