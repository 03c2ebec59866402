package web

import (
	"context"
	"encoding/json"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/runtime"
	"tenon/store"
)

const noRun = "there is no run %q"

type listRunsInput struct {
	Graph        string    `query:"graph"`
	Status       string    `query:"status" enum:"queued,running,waiting,succeeded,failed,cancelled"`
	Version      int       `query:"version" default:"-1" minimum:"-1" doc:"0 for drafts and files, and -1 for all."`
	User         string    `query:"user"`
	Conversation string    `query:"conversation"`
	Since        time.Time `query:"since" doc:"Runs that were created at this time or later."`
	Until        time.Time `query:"until" doc:"Runs that were created before this time."`
	Search       string    `query:"search" maxLength:"200" doc:"Words that must all occur, in any case: in the id, graph, user or conversation, or in a value of the input, output or error."`
	Paging
}

type runInput struct {
	ID   string `path:"id"`
	Wait wait   `query:"wait"`
}

type decideInput struct {
	ID   string `path:"id"`
	Wait wait   `query:"wait"`
	Body runtime.Decision
}

func (s *Server) runRoutes(api huma.API) {
	handle(s, api, orLimited(byHandler, viewers(operation("listRuns", "GET /runs", "List runs"))), s.listRuns)
	handle(s, api, orLimited(ownRun, viewers(operation("getRun", "GET /runs/{id}", "Read a run"))), s.getRun)
	handle(s, api, viewers(operation("getRunDocument", "GET /runs/{id}/document", "Read the document that a run began with")), s.getRunDocument)
	handle(s, api, audited("run.cancelled", orLimited(ownRun, builders(operation("cancelRun", "POST /runs/{id}/cancel", "Cancel a run")))), s.cancelRun)

	decide := audited("run.decided", orLimited(ownDecision, approvers(operation("decide", "POST /runs/{id}/decisions", "Answer an entry of a run's pending"))))
	decide.MaxBodyBytes = largeBody
	handle(s, api, decide, s.decide)
}

func (s *Server) listRuns(ctx context.Context, in *listRunsInput) (*reply[runtime.RunPage], error) {
	filter := store.RunFilter{
		Graph: in.Graph, Status: in.Status, User: in.User, Conversation: in.Conversation, Since: in.Since, Until: in.Until,
		Within: callerOf(ctx).graphs, Cursor: in.Cursor, Limit: in.Limit,
	}
	if in.Version >= 0 {
		filter.Version = &in.Version
	}
	page, err := s.engine.Search(ctx, filter, in.Search)
	return &reply[runtime.RunPage]{page}, err
}

func (s *Server) getRun(ctx context.Context, in *runInput) (*reply[*runtime.Run], error) {
	ctx, patience, done := s.waiting(ctx, in.Wait)
	defer done()
	run, err := s.engine.Get(ctx, in.ID, patience)
	return &reply[*runtime.Run]{run}, err
}

func (s *Server) decide(ctx context.Context, in *decideInput) (*reply[*runtime.Run], error) {
	if err := s.mayGiveFiles(ctx, in.Body.Args); err != nil {
		return nil, err
	}
	if err := s.engine.Decide(ctx, in.ID, in.Body, callerOf(ctx).name()); err != nil {
		return nil, err
	}
	return s.getRun(ctx, &runInput{ID: in.ID, Wait: in.Wait})
}

func (s *Server) cancelRun(ctx context.Context, in *runInput) (*reply[*runtime.Run], error) {
	if err := s.engine.Cancel(ctx, in.ID, callerOf(ctx).name()); err != nil {
		return nil, err
	}
	return s.getRun(ctx, in)
}

func (s *Server) getRunDocument(ctx context.Context, in *idInput) (*reply[json.RawMessage], error) {
	run, err := s.store.Run(ctx, in.ID)
	if err != nil {
		return nil, missing(err, noRun, in.ID)
	}
	source, err := s.store.Document(ctx, run.Document)
	if err != nil {
		return nil, err
	}
	document, err := documentJSON(source)
	return &reply[json.RawMessage]{document}, err
}
