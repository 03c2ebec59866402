package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/fixtures/eval"
	"tenon/store"
)

// evalSetup is how an eval began. It is stored, so it only gains fields.
type evalSetup struct {
	File     string        `json:"file"`
	Settings eval.Settings `json:"settings"`
	Notes    []string      `json:"notes" doc:"What was assumed about the data set."`
}

type evalInfo struct {
	ID        string      `json:"id"`
	Graph     string      `json:"graph"`
	Status    string      `json:"status" enum:"running,finished,cancelled,interrupted" doc:"It is interrupted if its server stopped or failed first."`
	Stopping  bool        `json:"stopping,omitempty" doc:"It is cancelled, and its server has yet to stop it."`
	CreatedAt time.Time   `json:"created_at"`
	Setup     evalSetup   `json:"setup"`
	Summary   eval.Totals `json:"summary" doc:"Of the rows that have finished."`
}

type evalInput struct {
	Name string `path:"name"`
	ID   string `path:"id"`
}

type listEvalsInput struct {
	Name string `path:"name"`
	Paging
}

type evalList struct {
	Evals      []evalInfo `json:"evals" doc:"Newest first."`
	NextCursor string     `json:"next_cursor,omitempty" doc:"Absent on the last page."`
}

type evalRowsInput struct {
	Name  string `path:"name"`
	ID    string `path:"id"`
	After int    `query:"after" minimum:"0" doc:"How many rows the caller has."`
	Limit int    `query:"limit" default:"200" minimum:"1" maximum:"200"`
}

type evalRows struct {
	Rows []eval.RowResult `json:"rows" doc:"In the order that they finished."`
}

func (s *Server) evalRoutes(api huma.API) {
	start := builders(operation("startEval", "POST /graphs/{name}/evals", "Run a graph with live models over a data set, and send nothing"))
	start.MaxBodyBytes, start.DefaultStatus = eval.MaxDataSize/3*4+largeBody, http.StatusAccepted
	handle(s, api, start, s.startEval)
	handle(s, api, viewers(operation("listEvals", "GET /graphs/{name}/evals", "List a graph's evals")), s.listEvals)
	handle(s, api, viewers(operation("getEval", "GET /graphs/{name}/evals/{id}", "Read an eval's progress and summary")), s.getEval)
	handle(s, api, viewers(operation("listEvalRows", "GET /graphs/{name}/evals/{id}/rows", "Read an eval's finished rows")), s.listEvalRows)
	handle(s, api, builders(operation("cancelEval", "POST /graphs/{name}/evals/{id}/cancel", "Stop an eval, and keep the rows that have finished")), s.cancelEval)
	handle(s, api, builders(operation("deleteEval", "DELETE /graphs/{name}/evals/{id}", "Stop an eval, and delete it")), s.deleteEval)
}

func describeEval(e store.Eval) (evalInfo, error) {
	info := evalInfo{ID: e.ID, Graph: e.Graph, Status: e.Status, Stopping: e.Stopped && e.Status == store.EvalRunning, CreatedAt: e.CreatedAt}
	err := errors.Join(json.Unmarshal(e.Setup, &info.Setup), json.Unmarshal(e.Summary, &info.Summary))
	return info, err
}

func missingEval(err error, name, id string) error {
	return missing(err, "the graph %.80q has no eval %.80q", name, id)
}

func (s *Server) getEval(ctx context.Context, in *evalInput) (*reply[evalInfo], error) {
	stored, err := s.store.Eval(ctx, in.Name, in.ID)
	if err != nil {
		return nil, missingEval(err, in.Name, in.ID)
	}
	info, err := describeEval(stored)
	return &reply[evalInfo]{info}, err
}

func (s *Server) listEvals(ctx context.Context, in *listEvalsInput) (*reply[evalList], error) {
	if _, err := s.graph(ctx, in.Name); err != nil {
		return nil, err
	}
	stored, err := s.store.Evals(ctx, in.Name, in.Cursor, in.Limit+1)
	if err != nil {
		return nil, err
	}
	page := evalList{Evals: make([]evalInfo, min(len(stored), in.Limit))}
	for i := range page.Evals {
		if page.Evals[i], err = describeEval(stored[i]); err != nil {
			return nil, err
		}
	}
	if len(stored) > in.Limit {
		page.NextCursor = stored[in.Limit-1].ID
	}
	return &reply[evalList]{page}, nil
}

func (s *Server) listEvalRows(ctx context.Context, in *evalRowsInput) (*reply[evalRows], error) {
	if _, err := s.store.Eval(ctx, in.Name, in.ID); err != nil {
		return nil, missingEval(err, in.Name, in.ID)
	}
	stored, err := s.store.EvalRows(ctx, in.ID, in.After, in.Limit)
	rows := make([]eval.RowResult, len(stored))
	for i, data := range stored {
		err = errors.Join(err, json.Unmarshal(data, &rows[i]))
	}
	return &reply[evalRows]{evalRows{rows}}, err
}

func (s *Server) cancelEval(ctx context.Context, in *evalInput) (*reply[evalInfo], error) {
	if err := s.store.StopEval(ctx, in.Name, in.ID); err != nil {
		return nil, err
	}
	return s.getEval(ctx, in)
}

func (s *Server) deleteEval(ctx context.Context, in *evalInput) (*nothing, error) {
	return nil, missingEval(s.store.DeleteEval(ctx, in.Name, in.ID), in.Name, in.ID)
}
