package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"

	"tenon/fixtures/eval"
	"tenon/graph"
	"tenon/runtime"
	"tenon/store"
)

const (
	evalLease = 15 * time.Second
	// evalPulse is how often progress is stored, which is also how a cancel on any server arrives.
	evalPulse       = 500 * time.Millisecond
	maxRunningEvals = 4
)

type evalVersion struct {
	Version int  `json:"version,omitempty" minimum:"0" doc:"Left out, the latest."`
	Draft   bool `json:"draft,omitempty" doc:"The draft instead of a version."`
}

type evalRequest struct {
	Data    []byte       `json:"data" doc:"The data set's file, CSV or JSON Lines, in base64."`
	File    string       `json:"file,omitempty" maxLength:"255" doc:"Its name."`
	Version int          `json:"version,omitempty" minimum:"0" doc:"Left out, the latest."`
	Draft   bool         `json:"draft,omitempty" doc:"The draft instead of a version."`
	Against *evalVersion `json:"against,omitempty" doc:"What to compare with."`
	eval.Settings
}

type startEvalInput struct {
	Name string `path:"name"`
	Body evalRequest
}

func (s *Server) startEval(ctx context.Context, in *startEvalInput) (*reply[evalInfo], error) {
	req := in.Body
	config := eval.Config{Types: s.types, Live: s.engine.World(), File: req.File, Data: req.Data, Settings: req.Settings}
	for _, asked := range []*evalVersion{{req.Version, req.Draft}, req.Against} {
		if asked == nil {
			continue
		}
		start := runtime.Start{Graph: in.Name}
		if err := s.chooseDocument(ctx, &runRequest{Version: asked.Version, Draft: asked.Draft}, &start); err != nil {
			return nil, err
		}
		name := "draft"
		if !asked.Draft {
			name = fmt.Sprint("version ", start.Version)
		}
		config.Versions = append(config.Versions, eval.Version{Name: name, Source: start.Source, Graphs: s.engine.Published(ctx)})
	}
	prepared, err := eval.Prepare(ctx, config)
	if err != nil {
		return nil, err
	}
	stored := store.Eval{
		ID: uuid.Must(uuid.NewV7()).String(), Graph: in.Name, Status: store.EvalRunning, CreatedAt: time.Now().UTC(),
		Setup: graph.JSON(evalSetup{File: req.File, Settings: req.Settings, Notes: prepared.Notes}), Summary: graph.JSON(prepared.Total(nil)),
	}
	err = s.store.CreateEval(ctx, stored, evalLease, maxRunningEvals)
	if errors.Is(err, store.ErrConflict) {
		return nil, refuse(http.StatusTooManyRequests, "too_many_evals", "the graph has %d evals running: wait for one, or cancel it", maxRunningEvals)
	}
	if err != nil {
		return nil, missing(err, noGraph, in.Name)
	}
	go s.runEval(stored.ID, prepared)
	info, err := describeEval(stored)
	return &reply[evalInfo]{info}, err
}

// runEval runs an eval and stores its progress, until it ends, is cancelled or deleted, or the server stops.
func (s *Server) runEval(id string, e *eval.Eval) {
	ctx, cancel := context.WithCancel(s.life)
	defer cancel()
	// The channel holds every row, so that a slow database holds no run up.
	total := e.Total(nil).Rows
	finished, ended := make(chan eval.RowResult, total), make(chan error, 1)
	go func() { ended <- e.Run(ctx, func(row eval.RowResult) { finished <- row }) }()
	pulse := time.NewTicker(evalPulse)
	defer pulse.Stop()

	var rows []eval.RowResult
	progress, cancelled := store.EvalProgress{Status: store.EvalRunning, Lease: evalLease}, false
	for heard := time.Now(); time.Since(heard) < evalLease; {
		over := false
		select {
		case <-pulse.C:
		case err := <-ended:
			if over = true; err != nil {
				s.log.Error("eval failed", "eval", id, "error", err)
			}
		}
		for len(finished) > 0 {
			row := <-finished
			rows, progress.Rows = append(rows, row), append(progress.Rows, graph.JSON(row))
		}
		switch {
		case !over:
		case len(rows) == total:
			progress.Status = "finished"
		case cancelled:
			progress.Status = "cancelled"
		default:
			progress.Status = store.EvalInterrupted
		}
		progress.Summary = graph.JSON(e.Total(rows))
		stopped, err := s.store.ReportEval(context.WithoutCancel(ctx), id, progress)
		switch {
		case errors.Is(err, store.ErrFenced), errors.Is(err, store.ErrClosed), err == nil && progress.Status != store.EvalRunning:
			return
		case err != nil:
			s.log.Warn("an eval's progress could not be stored", "eval", id, "error", err)
			continue
		case stopped:
			cancelled = true
			cancel()
		}
		heard, progress.After, progress.Rows = time.Now(), len(rows), nil
	}
}
