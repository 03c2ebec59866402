package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gin-gonic/gin"

	"tenon/graph"
	"tenon/nodes"
	"tenon/runtime"
	"tenon/store"
)

// What follows serves the protocols in which a graph stands in for a model or a tool. They
// have one answer to a request, and no way to come back for a run that is waiting.

// shortPause is the longest wait node that such a request sits out.
const shortPause = 30 * time.Second

// An offering is a graph's latest version.
type offering struct {
	store.Graph
	plan *graph.Plan
}

// offerings lists the published graphs, less any that cannot run since a graph that it calls has changed or gone.
func (s *Server) offerings(ctx context.Context) (offered []offering, err error) {
	graphs, err := s.store.Graphs(ctx)
	if err != nil {
		return nil, err
	}
	for _, g := range graphs {
		if g.Version == 0 || !callerOf(ctx).reaches(g.Name) {
			continue
		}
		plan, err := s.engine.Compiled(ctx, g.Published)
		if _, broken := errors.AsType[*nodes.Error](err); broken {
			continue
		}
		if err != nil {
			return nil, err
		}
		offered = append(offered, offering{g, plan})
	}
	return offered, nil
}

// latest returns a graph's latest version, and its plan.
func (s *Server) latest(ctx context.Context, name string) (store.Version, *graph.Plan, error) {
	if !callerOf(ctx).reaches(name) {
		return store.Version{}, nil, store.ErrNotFound
	}
	v, err := s.store.Version(ctx, name, 0)
	if err != nil {
		return v, nil, err
	}
	plan, err := s.engine.Compiled(ctx, v.Document)
	return v, plan, err
}

// atRest reports whether a run has ended, or waits for longer than a request should.
func atRest(run *runtime.Run) bool {
	return run.Status.Ended() || run.Status == runtime.Waiting && (len(run.Pending) > 0 || run.WakesAt != nil && time.Until(*run.WakesAt) > shortPause)
}

// An attendant follows a run until it is at rest. Its functions return an error if the caller has gone.
type attendant struct {
	hear      func(runtime.PublicEvent) error
	keepAlive func() error

	public *runtime.Public
	run    *runtime.Run
}

// attend returns the run as last seen, which is not at rest if ctx ended first, or the server is stopping.
func (s *Server) attend(ctx context.Context, c *gin.Context, run *runtime.Run, a attendant) *runtime.Run {
	a.run, a.public = run, runtime.NewPublic(run.ID)
	_ = s.follow(ctx, c, run.ID, 0, &a) // It logs a fault, and the caller is told that the run goes on.
	return a.run
}

func (a *attendant) send(update runtime.Update) error {
	for _, event := range a.public.Apply(update) {
		if a.hear == nil {
			break
		}
		if err := a.hear(event); err != nil {
			return err
		}
	}
	if update.Run != nil {
		if a.run = update.Run; atRest(a.run) {
			return io.EOF
		}
	}
	return nil
}

func (a *attendant) ping() error {
	if a.keepAlive == nil {
		return nil
	}
	return a.keepAlive()
}

// unfinished says why a run has no outcome yet.
func unfinished(run *runtime.Run) string {
	switch {
	case run.Status == runtime.Waiting && len(run.Pending) > 0:
		return fmt.Sprintf("Run %s is waiting for a person's decision, and will go on by itself once it is made.", run.ID)
	case run.Status == runtime.Waiting && run.WakesAt != nil:
		return fmt.Sprintf("Run %s is waiting until %s, and will then go on by itself.", run.ID, run.WakesAt.UTC().Format(time.RFC3339))
	}
	return fmt.Sprintf("Run %s has not finished, and goes on by itself.", run.ID)
}

// outputText gives a run's output as it is if it is text, as JSON if it is other data, and as "" if it is null.
func outputText(run *runtime.Run) string {
	switch output, err := graph.ParseJSON(run.Output); output := output.(type) {
	case string:
		return output
	case nil:
		if err == nil {
			return ""
		}
	}
	return string(run.Output)
}
